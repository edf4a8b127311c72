"""One HTTP request, within a total time and a size, to an address that `addresses.py` allows."""

import re
import ssl
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpcore

from phanloai.crawl import addresses
from phanloai.crawl.body import Body, read_body
from phanloai.crawl.certificates import bad_certificate, tls_context
from phanloai.crawl.failure import Failure, Timeout, cut_short
from phanloai.crawl.head import read_head

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class Response(NamedTuple):
    """Header names are in lower case. Only a 2xx response has a body, which is decompressed.

    A `truncated` body is the start of one that passed the limit. `cookies` are the values of `Set-Cookie`.
    """

    url: str
    status: int
    headers: dict[str, str]
    body: bytes = b""
    truncated: bool = False
    cookies: tuple[str, ...] = ()

    @property
    def charset(self) -> str | None:
        found = _CHARSET.search(self.headers.get("content-type", ""))
        return found[1] if found else None


class Connection(httpcore.NetworkBackend):
    """A kept-alive connection to one origin, for one thread at a time.

    With `pinned`, the addresses of a local feed that the user listed, it connects to those; else to public ones only.
    """

    def __init__(self, url: str, pinned: list[str], proxy: httpcore.Proxy | None, timeout: float) -> None:
        parts = urlsplit(url)
        self._host, self._pinned, self._timeout, self._deadline = parts.hostname or "", pinned, timeout, 0.0
        self._proxy = proxy
        context = tls_context() if parts.scheme == "https" else None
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
                return _read_response(url, answer, limit)
        except httpcore.TimeoutException as error:
            raise Timeout(self._timeout) from error
        except httpcore.ProxyError as error:
            raise Failure("proxy refused", str(error), transient=True) from error
        except httpcore.ConnectError as error:
            if error.args and isinstance(error.args[0], ssl.SSLCertVerificationError):
                raise bad_certificate(error.args[0]) from error
            raise Failure("no connection", str(error), transient=True) from error
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            raise cut_short(str(error)) from error

    def close(self) -> None:
        self._pool.close()

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        """httpcore calls this for every new socket, so addresses are checked here, whatever DNS answered before."""
        *earlier, last = [host] if self._proxy else self._pinned or addresses.public_addresses(self._host)
        for address in earlier:
            try:
                return self._open(address, port, self._time_left() / 3)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._open(last, port, self._time_left())

    def _open(self, address: str, port: int, seconds: float) -> httpcore.NetworkStream:
        return _Stream(httpcore.SyncBackend().connect_tcp(address, port, seconds), self._time_left)

    def _time_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise httpcore.ReadTimeout
        return seconds


class _Stream(httpcore.NetworkStream):
    """Gives each read only the time that the whole response has left, so that very slow headers time out too.

    The first read after a request gives the response's whole head, repaired.
    """

    def __init__(self, stream: httpcore.NetworkStream, time_left: Callable[[], float]) -> None:
        self._stream, self._time_left = stream, time_left
        self._awaits_head = False

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        def receive() -> bytes:
            return self._stream.read(max_bytes, self._time_left())

        awaits_head, self._awaits_head = self._awaits_head, False
        return read_head(receive) if awaits_head else receive()

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._awaits_head |= buffer.startswith((b"GET ", b"CONNECT "))  # not for a SOCKS handshake
        self._stream.write(buffer, self._time_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        name = server_hostname and server_hostname.strip("[]")
        return _Stream(self._stream.start_tls(ssl_context, name, self._time_left()), self._time_left)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _read_response(url: str, answer: httpcore.Response, limit: int) -> Response:
    fields = [(name.decode().lower(), value.decode("latin-1")) for name, value in answer.headers]
    codings = ",".join(value for name, value in fields if name == "content-encoding")
    wanted = answer.status < 300 or answer.status == 304  # an unread response closes the connection
    body = read_body(answer.iter_stream(), codings, limit) if wanted else Body(b"")
    cookies = tuple(value for name, value in fields if name == "set-cookie")
    return Response(url, answer.status, dict(fields), body.data, body.truncated, cookies)
