"""waitress's connections, changed so that stalled clients cannot block others, and a 413 reaches its client."""

import math
import socket
import time
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel
from waitress.utilities import RequestEntityTooLarge
from waitress.wasyncore import dispatcher

from phanloai.limits import MEGABYTE, REQUEST_BYTES
from phanloai.messages import Message

LINGER_SECONDS = 5
STALL_SECONDS = 2
LEAST_BYTES_PER_SECOND = 1000
"""A client has stalled once it is `STALL_SECONDS` behind this rate, so a trickle of bytes does not keep its place."""

TOO_LARGE = Message(
    f"The request is too large. Send at most {REQUEST_BYTES // MEGABYTE} MB at once.",
    f"Dữ liệu gửi lên quá lớn. Mỗi lần hãy gửi tối đa {REQUEST_BYTES // MEGABYTE} MB.",
)


class Connection(HTTPChannel):
    """When the server is full, it disconnects a stalled client. waitress alone would wait for minutes, or for ever.

    After refusing a request, it sends no `100 Continue`, and lets a client that is still sending read the refusal.
    """

    _is_refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._stalls_at = time.monotonic() + STALL_SECONDS
        super().__init__(*args, **kwargs)

    def readable(self) -> bool:
        own: Any = self
        if own.server.in_connection_overflow and not self.requests and time.monotonic() > self._stalls_at:
            self.will_close = True
            with suppress(OSError):  # waitress closes only a writable socket, and this makes it one
                own.socket.shutdown(socket.SHUT_RDWR)
        return super().readable()

    def received(self, data: bytes) -> bool:
        self._count(len(data))
        return super().received(data)

    def send(self, data: bytes, do_close: bool = True) -> int:
        self._count(sent := super().send(data, do_close))
        return sent

    def _count(self, size: int) -> None:
        now = time.monotonic()
        earned = max(self._stalls_at, now - STALL_SECONDS) + size / LEAST_BYTES_PER_SECOND
        self._stalls_at = min(earned, now + STALL_SECONDS)

    def send_continue(self) -> None:
        if self.request is None or self.request.error is None:
            super().send_continue()

    def service(self) -> None:
        self._is_refused = self.requests[0].error is not None
        if isinstance(error := self.requests[0].error, RequestEntityTooLarge):  # no page is made, so it has no language
            error.body = f"{TOO_LARGE.vietnamese}\n{TOO_LARGE}"
        self._stalls_at = math.inf  # the client waits for the server. The first bytes of the answer restart its time
        super().service()

    def handle_close(self) -> None:
        own: Any = self
        if self._is_refused and own.socket is not None:
            with suppress(OSError):
                own.socket.shutdown(socket.SHUT_WR)
                _Lingering(own.socket.dup(), own._map)
        super().handle_close()


class _Lingering(dispatcher):
    """Discards what still arrives, for a while: closing with unread data would reset the connection."""

    def __init__(self, connection: socket.socket, connections: Any) -> None:
        self._until = time.monotonic() + LINGER_SECONDS
        super().__init__(connection, connections)

    def handle_read(self) -> None:
        self.recv(1 << 18)

    def writable(self) -> bool:
        return time.monotonic() > self._until

    def handle_write(self) -> None:
        self.close()

    def handle_close(self) -> None:
        self.close()
