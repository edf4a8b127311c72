"""Listening, with waitress."""

import logging
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, cast

from waitress.server import create_server

from phanloai.errors import PhanloaiError, SettingsError
from phanloai.limits import CONNECTIONS, REQUEST_BYTES
from phanloai.model.stages import stages
from phanloai.query import parse_query
from phanloai.store.archive import Location, open_archive
from phanloai.store.search import matching, searching
from phanloai.store.subjects import last_unscored
from phanloai.web.app import create_app
from phanloai.web.connection import Connection
from phanloai.web.context import Context
from phanloai.web.guard import Guard

_THREADS = 8


class Server:
    """Bound and ready once it is made, so that `url` can be shown before `run`."""

    def __init__(
        self,
        db: Location = None,
        model: Location = None,
        *,
        host: str = "127.0.0.1",
        port: int = 8000,
        password: str | None = None,
        names: Iterable[str] = (),
    ) -> None:
        try:
            family, *_, address = min(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            raise SettingsError(f"{host!r} is not an address. Give --host one such as 127.0.0.1.") from error
        guard = Guard(str(address[0]), password, names, host)
        self._context = Context(db, model)
        self.archive = self._context.archive
        try:
            listener = socket.create_server(address, family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (")[0]
            raise SettingsError(f"Cannot listen on {host}:{port}: {cause}. Give another --port or --host.") from error
        self.url = f"http://{guard.own_name}:{listener.getsockname()[1]}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it would warn of every queued request
        self._server = create_server(
            create_app(self._context, guard),
            sockets=[listener],
            threads=_THREADS,
            ident="phanloai",
            max_request_body_size=REQUEST_BYTES + 1,
            connection_limit=CONNECTIONS,
            inbuf_overflow=REQUEST_BYTES // 4,
            recv_bytes=1 << 18,
        )
        cast(Any, self._server).channel_class = Connection

    def run(self) -> None:
        """Answer until interrupted."""
        threading.Thread(target=self._warm_up, daemon=True).start()
        self._server.run()

    def _warm_up(self) -> None:
        """Load the compiled code, so that the first article or search does not wait. Errors are left to the pages.

        Then finish applying any subject that an earlier server left half done.
        """
        with suppress(PhanloaiError), open_archive(self.archive) as database:
            stages(self._context.model(database), "Giá vàng tăng mạnh")
            with searching(database):
                matching(database, parse_query("giá vàng"))
            if last_unscored(database):
                self._context.apply_subjects()
