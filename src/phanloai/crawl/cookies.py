"""The cookies of one run. Some outlets redirect a page to itself until its cookie is sent back."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from email.message import Message
from http.cookiejar import CookieJar, DefaultCookiePolicy
from itertools import accumulate
from types import SimpleNamespace
from typing import Any
from urllib.request import Request

from phanloai.crawl.urls import outlet_of
from phanloai.limits import COOKIE_BYTES, COOKIES


class Cookies:
    """A cookie goes back to the host that set it, or to the hosts of its `Domain`, and never to another outlet."""

    def __init__(self) -> None:
        self._jars: dict[str, CookieJar] = defaultdict(_new_jar)
        self._lock = threading.Lock()

    def header(self, url: str) -> dict[str, str]:
        """The `Cookie` header of a request, if it needs one."""
        request = Request(url)
        with self._lock:
            self._jars[outlet_of(url)].add_cookie_header(request)
        return dict(request.header_items())

    def keep(self, url: str, set_cookies: Sequence[str]) -> None:
        """Store a response's cookies. Where the outlet then has too many, they replace its earlier ones."""
        if not set_cookies:
            return
        request, response = Request(url), _as_response(set_cookies)
        with self._lock:
            jar = self._jars[outlet_of(url)]
            jar.extract_cookies(response, request)
            if len(jar) > COOKIES or sum(len(f"{cookie.name}={cookie.value}; ") for cookie in jar) > COOKIE_BYTES:
                jar.clear()
                jar.extract_cookies(response, request)


def _new_jar() -> CookieJar:
    """As in a browser, `Domain=com.vn` is refused, and a cookie without a `Domain` skips the host's subdomains."""
    policy = DefaultCookiePolicy(strict_domain=True, strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
    return CookieJar(policy)


def _as_response(set_cookies: Sequence[str]) -> Any:
    """As many of the cookies as fit the limits, shortest first, in the shape that `CookieJar` reads."""
    shortest = sorted(set_cookies, key=len)[:COOKIES]
    sizes = accumulate(len(cookie) + 2 for cookie in shortest)
    fitting = {cookie for cookie, size in zip(shortest, sizes, strict=True) if size <= COOKIE_BYTES}
    headers = Message()
    for cookie in dict.fromkeys(filter(fitting.__contains__, set_cookies)):
        headers["Set-Cookie"] = cookie
    return SimpleNamespace(info=lambda: headers)
