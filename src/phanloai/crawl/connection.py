"""One HTTP request, within a total time and a size, to an address that the guard has passed."""

import re
import ssl
import time
import urllib.request
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import httpcore

from phanloai.crawl import addresses
from phanloai.crawl.failure import Failure, Timeout, cut_short
from phanloai.errors import SettingsError
from phanloai.limits import MEGABYTE

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_GZIP = b"\x1f\x8b"


class Response(NamedTuple):
    """Header names are in lower case. Only a 2xx response has a body, which is decompressed."""

    url: str
    status: int
    headers: dict[str, str]
    body: bytes = b""

    @property
    def charset(self) -> str | None:
        found = _CHARSET.search(self.headers.get("content-type", ""))
        return found[1] if found else None


def read_proxies(user_agent: str) -> dict[str, httpcore.Proxy]:
    """The proxy of each scheme, from HTTP_PROXY, HTTPS_PROXY and ALL_PROXY."""
    named = urllib.request.getproxies()
    urls = {scheme: named.get(scheme) or named.get("all") for scheme in ("http", "https")}
    return {scheme: _proxy(url, user_agent) for scheme, url in urls.items() if url}


def _proxy(url: str, user_agent: str) -> httpcore.Proxy:
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https", "socks5", "socks5h") or not parts.hostname:
            raise ValueError(parts.scheme)
        address = httpcore.URL(scheme=parts.scheme, host=parts.hostname, port=parts.port, target="/")
    except (ValueError, TypeError) as error:
        raise SettingsError("A proxy variable is not an address. Write it as http://proxy.example:3128.") from error
    if parts.scheme.startswith("socks") and not find_spec("socksio"):
        raise SettingsError("A SOCKS proxy needs the socksio package. Install it, or name an HTTP proxy.")
    auth = (unquote(parts.username).encode(), unquote(parts.password or "").encode()) if parts.username else None
    return httpcore.Proxy(address, auth, [("User-Agent", user_agent)])


@cache
def _certificates() -> ssl.SSLContext:
    return httpcore.default_ssl_context()


class Connection(httpcore.NetworkBackend):
    """A kept-alive connection to one origin, for one thread at a time.

    With `pinned`, the addresses of a local feed that the user listed, it connects to those; else to public ones only.
    """

    def __init__(self, url: str, pinned: list[str], proxies: dict[str, httpcore.Proxy], timeout: float) -> None:
        parts = urlsplit(url)
        self._host, self._pinned, self._timeout, self._deadline = parts.hostname or "", pinned, timeout, 0.0
        self._proxy = None if not proxies or urllib.request.proxy_bypass(parts.netloc) else proxies.get(parts.scheme)
        context = _certificates() if parts.scheme == "https" else None
        self._pool = httpcore.ConnectionPool(context, proxy=self._proxy, keepalive_expiry=30, network_backend=self)

    def get(self, url: str, headers: dict[str, str], limit: int) -> Response:
        """Raises Failure, but not for the response's status."""
        self._deadline = time.monotonic() + self._timeout
        if self._proxy and not self._pinned:
            addresses.check_for_proxy(self._host)
        parts = urlsplit(url)
        target = f"{parts.path}?{parts.query}" if parts.query else parts.path
        host = f"[{self._host}]" if self._proxy and ":" in self._host else self._host
        address = httpcore.URL(scheme=parts.scheme, host=host, port=parts.port, target=target)
        sent = [(name.encode(), value.encode("latin-1")) for name, value in {"Host": parts.netloc, **headers}.items()]
        try:
            with self._pool.stream("GET", address, headers=sent) as answer:
                received = {name.decode().lower(): value.decode("latin-1") for name, value in answer.headers}
                wanted = answer.status < 300 or answer.status == 304  # an unread response closes the connection
                body = _read(answer.iter_stream(), limit) if wanted else b""
                return Response(url, answer.status, received, _decompress(body, received, limit))
        except httpcore.TimeoutException as error:
            raise Timeout(self._timeout) from error
        except httpcore.ProxyError as error:
            raise Failure("proxy refused", str(error), transient=True) from error
        except httpcore.ConnectError as error:
            raise Failure("no connection", str(error), transient=True) from error
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            raise cut_short(str(error)) from error

    def close(self) -> None:
        self._pool.close()

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        """httpcore calls this for every new socket: here the guard holds, whatever DNS answered before."""
        *earlier, last = [host] if self._proxy else self._pinned or addresses.public_addresses(self._host)
        for address in earlier:
            try:
                return self._open(address, port, self._time_left() / 3)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._open(last, port, self._time_left())

    def _open(self, address: str, port: int, seconds: float) -> httpcore.NetworkStream:
        return _TimedStream(httpcore.SyncBackend().connect_tcp(address, port, seconds), self._time_left)

    def _time_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise httpcore.ReadTimeout
        return seconds


class _TimedStream(httpcore.NetworkStream):
    """Gives each read only the time that the whole response has left, so that dripping headers end too."""

    def __init__(self, stream: httpcore.NetworkStream, time_left: Callable[[], float]) -> None:
        self._stream, self._time_left = stream, time_left

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._time_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        name = server_hostname and server_hostname.strip("[]")
        return _TimedStream(self._stream.start_tls(ssl_context, name, self._time_left()), self._time_left)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _read(chunks: Iterable[bytes], limit: int) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > limit:
            raise Failure("too large", f"more than {limit // MEGABYTE} MB")
    return bytes(body)


def _decompress(body: bytes, headers: dict[str, str], limit: int) -> bytes:
    """Gzip is known by its first bytes, as some outlets send it unannounced, and some twice over."""
    if body and headers.get("content-encoding", "").lower() == "deflate" and not body.startswith(_GZIP):
        body = _read(_inflate(body, zlib.MAX_WBITS if body[0] == 0x78 else -zlib.MAX_WBITS), limit)
    for _ in range(2):
        if body.startswith(_GZIP):
            body = _read(_inflate(body, 16 + zlib.MAX_WBITS), limit)
    return body


def _inflate(data: bytes, window: int) -> Iterator[bytes]:
    inflater = zlib.decompressobj(window)
    while not inflater.eof:
        try:
            chunk = inflater.decompress(data, MEGABYTE)
        except zlib.error as error:
            raise cut_short("the compressed data is damaged") from error
        if not (chunk or inflater.eof):
            raise cut_short("the compressed data has no end")
        data = inflater.unconsumed_tail
        yield chunk
