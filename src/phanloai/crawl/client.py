"""Polite fetching: robots.txt, a delay per host, `Retry-After`, cookies, bounded retries and redirects."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from urllib.parse import urlsplit

from protego import Protego

from phanloai.crawl import addresses, politeness
from phanloai.crawl.config import CrawlSettings
from phanloai.crawl.connection import Connection, Response
from phanloai.crawl.cookies import Cookies
from phanloai.crawl.dates import parse_date
from phanloai.crawl.failure import Failure, Postponed, Timeout
from phanloai.crawl.proxies import proxy_for
from phanloai.crawl.urls import clean_url, host_of
from phanloai.limits import MEGABYTE, REDIRECTS, ROBOTS_BYTES
from phanloai.masking import fingerprint
from phanloai.sources.decoding import decode

ROBOT = "phanloai"
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_TRANSIENT_STATUSES = frozenset({407, 408, 425, 429, *range(500, 600)})
_FIRST_BACKOFF = 0.5
_ROBOTS_GROUP = re.compile(r"^[ \t]*user-agent[ \t]*:", re.IGNORECASE | re.MULTILINE)


@dataclass
class _Host:
    """What a run knows of one host and port. `turn` is held for each request, `asking` while robots.txt is read."""

    delay: float
    turn: threading.Lock = field(default_factory=threading.Lock)
    asking: threading.Lock = field(default_factory=threading.Lock)
    answered: float = float("-inf")
    wait_until: float = float("-inf")
    asked_for_long_wait: bool = False
    # Both by (scheme, local), so that a public feed's link never reuses a connection opened for a local feed.
    connections: dict[tuple[str, bool], Connection] = field(default_factory=dict)
    robots: dict[tuple[str, bool], Protego | Failure] = field(default_factory=dict)


class Client:
    """Fetches for one run, from any number of threads, one request at a time to each host.

    `pauses` maps a host, or an address's fingerprint, to the Unix time at which its pause ends. The client adds to it.
    `robots` maps the address of a robots.txt to its last good text, "" for a missing one. The client updates it.
    """

    def __init__(
        self, settings: CrawlSettings, pauses: dict[str, float] | None = None, robots: dict[str, str] | None = None
    ) -> None:
        self.settings, self.pauses, self.robots = settings, dict(pauses or {}), dict(robots or {})
        self._hosts: dict[str, _Host] = {}
        self._local: dict[str, list[str]] = {}
        self._closed = threading.Event()
        contact = f"; +{settings.contact}" if settings.contact else ""
        self._headers = {
            "User-Agent": f"{ROBOT}/{version('phanloai')} (news feed reader{contact})",
            "Accept": "text/html, application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.8",
            "Accept-Language": "vi, en;q=0.5",
            "Accept-Encoding": "gzip",
        }
        self._cookies = Cookies()

    def get(self, url: str, limit: int, *, trusted: bool = False, headers: dict[str, str] | None = None) -> Response:
        """A 2xx or 304 response, or Failure. Only a `trusted` address may be private, and only on its own host."""
        response = self._follow(url, limit, trusted, headers or {})
        if response.truncated:
            raise Failure("too large", f"more than {limit // MEGABYTE} MB")
        return response

    def is_local(self, url: str) -> bool:
        """Whether a host that the user listed is private or local. The first answer holds for the whole run."""
        host = host_of(url)
        if host not in self._local:
            self._local.setdefault(host, addresses.local_addresses(host))
        return bool(self._local[host])

    def sitemaps(self, url: str, trusted: bool) -> list[str]:
        """The addresses of the sitemaps that the host's robots.txt names. Raises Failure if that is unreachable."""
        found = []
        for link in self._rules(url, trusted and self.is_local(url)).sitemaps:
            with suppress(Failure):
                found.append(clean_url(link, url))
        return found

    def delay(self, url: str) -> float:
        """The seconds between requests to a host: the list's, or what its robots.txt asks for."""
        return self._host(url).delay

    def disconnect(self, url: str) -> None:
        """Close the connections to a host."""
        host = self._host(url)
        with host.turn:
            while host.connections:
                host.connections.popitem()[1].close()

    def close(self) -> None:
        """Send no further request, and wake the threads that wait for their turn."""
        self._closed.set()

    def _follow(
        self, url: str, limit: int, trusted: bool, headers: dict[str, str], *, is_robots: bool = False
    ) -> Response:
        first, local = url, trusted and self.is_local(url)
        for _ in range(REDIRECTS + 1):
            local = local and host_of(url) == host_of(first)
            try:
                if not is_robots:
                    self._check_robots(url, local)
                response = self._with_retries(url, limit, local, headers, retry_timeouts=is_robots)
            finally:
                if self._host(url) is not self._host(first):
                    self.disconnect(url)
            if response.status not in _REDIRECTS:
                return response
            location = response.headers["location"].encode("latin-1").decode(errors="replace")
            url = clean_url(location, url)
            if not _may_have_login(url, first):
                headers = {name: value for name, value in headers.items() if name != "Authorization"}
        raise Failure("redirect loop", f"more than {REDIRECTS} redirects")

    def _check_robots(self, url: str, local: bool) -> None:
        if not self._rules(url, local).can_fetch(url, ROBOT):
            raise Failure("forbidden by robots.txt")

    def _rules(self, url: str, local: bool) -> Protego:
        host, parts = self._host(url), urlsplit(url)
        with host.asking:
            if (parts.scheme, local) not in host.robots:
                host.robots[parts.scheme, local] = self._read_robots(
                    f"{parts.scheme}://{parts.netloc}/robots.txt", local
                )
        rules = host.robots[parts.scheme, local]
        if isinstance(rules, Postponed):
            raise Postponed(rules.detail)
        if isinstance(rules, Failure):
            raise Failure(rules.cause, f"robots.txt: {rules.detail}".rstrip(": "), transient=True)
        return rules

    def _read_robots(self, url: str, local: bool) -> Protego | Failure:
        """As RFC 9309 says, a missing file allows everything, and an unreachable one nothing, unless a copy is kept.

        A refusal, such as 403, says nothing about the file. It allows everything only where no copy is kept, and only
        in this run.
        """
        try:
            self.robots[url] = _robots_text(self._follow(url, ROBOTS_BYTES, local, {}, is_robots=True))
        except Failure as failure:
            if failure.cause in politeness.NOT_FOUND_CAUSES:
                self.robots[url] = ""
            elif failure.transient and url not in self.robots:
                return failure
        rules, host = Protego.parse(self.robots.get(url, "")), self._host(url)
        host.delay = max(host.delay, rules.crawl_delay(ROBOT) or 0)
        return rules

    def _with_retries(
        self, url: str, limit: int, local: bool, headers: dict[str, str], *, retry_timeouts: bool
    ) -> Response:
        """A timeout is retried only for robots.txt, on which all of a host's feeds and pages depend."""
        host, final = self._host(url), Postponed if retry_timeouts else (Postponed, Timeout)
        with host.turn:
            connection = self._connection(host, url, local)
            for attempt in range(self.settings.retries):
                try:
                    return self._request(host, connection, url, limit, headers)
                except Failure as failure:
                    if not failure.transient or isinstance(failure, final) or self._is_paused(url):
                        raise
                    backoff = min(_FIRST_BACKOFF * 2**attempt, politeness.LONGEST_WAIT)
                    host.wait_until = max(host.wait_until, time.monotonic() + backoff)
            return self._request(host, connection, url, limit, headers)

    def _connection(self, host: _Host, url: str, local: bool) -> Connection:
        key = (urlsplit(url).scheme, local)
        if key not in host.connections:
            pinned, proxy = self._local[host_of(url)] if local else [], proxy_for(url, self._headers["User-Agent"])
            host.connections[key] = Connection(url, pinned, proxy, self.settings.timeout)
        return host.connections[key]

    def _request(self, host: _Host, connection: Connection, url: str, limit: int, headers: dict[str, str]) -> Response:
        self._wait(host, url)
        try:
            response = connection.get(url, self._headers | self._cookies.header(url) | headers, limit)
        finally:
            host.answered = time.monotonic()
        self._cookies.keep(url, response.cookies)
        self._obey_retry_after(host, response)
        status = response.status
        if status < 300 or (status == 304 and headers) or (status in _REDIRECTS and "location" in response.headers):
            return response
        raise Failure(f"HTTP {status}", transient=status in _TRANSIENT_STATUSES)

    def _wait(self, host: _Host, url: str) -> None:
        if self._is_paused(url):
            raise Postponed("the host sent Retry-After")
        if host.delay > max(politeness.LONGEST_WAIT, self.settings.delay):
            raise Failure("forbidden by robots.txt", f"it asks for {host.delay:g} s between requests")
        if self._closed.wait(max(0, max(host.answered + host.delay, host.wait_until) - time.monotonic())):
            raise Postponed("the run was stopped")

    def _obey_retry_after(self, host: _Host, response: Response) -> None:
        """A short wait happens in this run. A long one pauses the address; two in a row pause the whole host."""
        seconds = _retry_after(response.headers) if response.status in _TRANSIENT_STATUSES else 0
        if seconds > politeness.LONGEST_WAIT:
            paused = urlsplit(response.url).netloc if host.asked_for_long_wait else fingerprint(response.url)
            self.pauses[paused] = time.time() + min(seconds, politeness.LONGEST_PAUSE)
        else:
            host.wait_until = time.monotonic() + seconds
        host.asked_for_long_wait = seconds > politeness.LONGEST_WAIT

    def _is_paused(self, url: str) -> bool:
        return max(self.pauses.get(fingerprint(url), 0), self.pauses.get(urlsplit(url).netloc, 0)) > time.time()

    def _host(self, url: str) -> _Host:
        name = urlsplit(url).netloc
        return self._hosts.get(name) or self._hosts.setdefault(name, _Host(self.settings.delay))


def _may_have_login(url: str, first: str) -> bool:
    """A redirect takes the login along only to the same host and port, and never from https to http."""
    here, there = urlsplit(first), urlsplit(url)
    return here.netloc == there.netloc and there.scheme in (here.scheme, "https")


def _robots_text(response: Response) -> str:
    """A line cut by the size limit is dropped, as half an `Allow` allows too much. A web page counts as a refusal."""
    text = decode(response.body, "utf-8")
    if text.lstrip().startswith("<") and not _ROBOTS_GROUP.search(text):
        raise Failure("not a robots.txt")
    return "".join(text.splitlines(keepends=True)[:-1]) if response.truncated else text


def _retry_after(headers: dict[str, str]) -> float:
    """In seconds. A date is counted from the host's own `Date`, as the two clocks may differ."""
    written = headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", written):
        return float(written)
    return max(0, (_http_time(written) or 0) - (_http_time(headers.get("date", "")) or time.time()))


def _http_time(written: str) -> float | None:
    """An HTTP date that names no zone, as the asctime form does not, is in GMT."""
    moment = parse_date(f"{written} GMT")
    return moment.timestamp() if moment else None
