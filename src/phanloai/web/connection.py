"""waitress's connections, changed so that a client whose request is too large gets to read the 413."""

import socket
import time
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel
from waitress.wasyncore import dispatcher

LINGER_SECONDS = 5


class Connection(HTTPChannel):
    """waitress would ask for the body of a request that it has refused, and hang up on a client that is sending it."""

    _is_refused = False

    def send_continue(self) -> None:
        if self.request is None or self.request.error is None:
            super().send_continue()

    def service(self) -> None:
        self._is_refused = self.requests[0].error is not None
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
