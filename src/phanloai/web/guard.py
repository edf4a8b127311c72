"""Access control: the Host header, the password, and cross-site request forgery."""

import hmac
import ipaddress
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from flask import Response, abort, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

from phanloai.errors import SettingsError
from phanloai.web.language import say

SHORTEST_PASSWORD = 8
WRONG_PASSWORDS = 20
"""From one address in one minute."""

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """For a server that listens on `address`, which the user gave as `host`, and that others call by `names`."""

    def __init__(
        self, address: str = "127.0.0.1", password: str | None = None, names: Iterable[str] = (), host: str = ""
    ) -> None:
        listening, others = ipaddress.ip_address(address), {_host_name(name.split("://")[-1]) for name in names}
        if not password and (others or not listening.is_loopback):
            raise SettingsError("Other machines could reach this server. Set PHANLOAI_PASSWORD, or give --password.")
        if password and len(password) < SHORTEST_PASSWORD:
            raise SettingsError(f"The password is too short. Give one of at least {SHORTEST_PASSWORD} characters.")
        self._password, self._any_address = password, listening.is_unspecified
        self.own_name = "localhost" if self._any_address else f"[{address}]" if listening.version == 6 else address
        self._names = {"localhost", "127.0.0.1", "::1", address, host.lower(), *others} - {""}
        if not listening.is_loopback:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        self._lock, self._minute, self._wrong = threading.Lock(), 0, Counter[str | None]()

    def check(self) -> None:
        """Abort the request unless it may go on."""
        name = _host_name(request.headers.get("Host", ""))
        if name not in self._names and not (self._any_address and _is_address(name)):
            abort(400, say("Máy chủ không mang tên này. Hãy dùng --allow-host.", "Unknown Host. See --allow-host."))
        if request.method not in ("GET", "HEAD", "OPTIONS") and _is_cross_site():
            abort(403, say("Yêu cầu này đến từ một trang web khác.", "This request came from another site."))
        if self._password and request.path != "/health":
            self._check_password(self._password)

    def _check_password(self, password: str) -> None:
        secret = _given_secret()
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._wrong = minute, Counter()
            if self._wrong[request.remote_addr] >= WRONG_PASSWORDS:
                message = say("Sai mật khẩu quá nhiều. Hãy đợi một phút.", "Too many wrong passwords. Wait a minute.")
                raise TooManyRequests(message, retry_after=60)
            if secret and hmac.compare_digest(secret, password.encode(errors="replace")):
                return
            self._wrong[request.remote_addr] += bool(secret)
        message = say("Cần mật khẩu. Tên đăng nhập nào cũng được.", "Give the password, under any user name.")
        challenge = WWWAuthenticate("basic", {"realm": "phanloai", "charset": "UTF-8"})
        raise Unauthorized(message, www_authenticate=challenge)


def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _given_secret() -> bytes:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip().encode("latin-1")
    return (request.authorization.password or "").encode() if request.authorization else b""


def _is_cross_site() -> bool:
    """Browsers say where a write comes from, and a page cannot make them lie. Other clients say nothing."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    source = request.headers.get("Origin") or request.headers.get("Referer")
    return source is not None and source.lower().split("/")[2:3] != [request.headers["Host"].lower()]


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    """Whether it is an IP address. Those are safe from DNS rebinding, which needs a host name."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
