"""Sending with Apprise, within a time limit. Its log and its errors may hold secrets, so they are never shown."""

import logging
import queue
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from phanloai.briefing.content import Briefing
from phanloai.briefing.destinations import Destination, destinations_of

_LOGGERS = ("apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager", "urllib3.util.retry")
_CAUSES = {
    r"\((53[045]), b['\"]": r"SMTP \1 (the login was refused, or is needed)",
    r"\(([45]\d\d), b['\"]": r"SMTP \1",
    r"(?:error|status|code)[=: ]+([345]\d\d)\b": r"HTTP \1",
    r"CERTIFICATE_VERIFY_FAILED": "bad certificate",
    r"STARTTLS extension not|\[SSL": "no TLS (check the port, and mode=ssl or mode=starttls)",
    r"AUTH extension not": "the server takes no login (try mailtos://)",
    r"timed out": "timed out",
    r"Failed to resolve|not known|name resolution|getaddrinfo": "unknown host",
    r"(?i)no \w+ recipients|not? .{0,20}(?:chat_ids|targets)": "the address names no recipient",
    r"(?i)connection": "no connection",
}
"""What to report for each thing that Apprise may log, the most exact first."""

_captured: ContextVar[list[str] | None] = ContextVar("captured", default=None)


class Parcel(NamedTuple):
    destination: Destination
    briefing: Briefing


def read_addresses(urls: Sequence[str], timeout: float) -> list[list[Destination]]:
    """Each address's destinations, without those that an earlier address already has."""
    seen: dict[str, Destination] = {}
    with _capturing_logs():
        found = [destinations_of(url, number, timeout) for number, url in enumerate(urls, 1)]
    return [[one for one in group if seen.setdefault(one.key, one) is one] for group in found]


def send_all(groups: Sequence[Sequence[Parcel]], timeout: float) -> Iterator[tuple[Parcel, str | None]]:
    """Yield each parcel with its error, or None. Groups are sent in parallel, and a group's parcels in order."""
    done: queue.Queue[tuple[Parcel, str | None]] = queue.Queue()

    def work_through(parcels: Sequence[Parcel]) -> None:
        error = None
        for parcel in parcels:
            if error != "timed out":  # one wait for a server is enough
                error = parcel.destination.problem or _send_within(parcel, timeout)
            done.put((parcel, error))

    logger = logging.getLogger("apprise")
    level = logger.level
    logger.setLevel(logging.DEBUG)  # at which it gives the cause of a failure
    try:
        for group in groups:
            threading.Thread(target=work_through, args=(group,), daemon=True).start()
        for _ in range(sum(map(len, groups))):
            yield done.get()
    finally:
        logger.setLevel(level)


def _send_within(parcel: Parcel, timeout: float) -> str | None:
    """On a daemon thread, as a server that answers a byte at a time never triggers the socket's timeout."""
    outcome: queue.Queue[str | None] = queue.Queue()
    threading.Thread(target=lambda: outcome.put(_send(parcel)), daemon=True).start()
    try:
        return outcome.get(timeout=timeout)
    except queue.Empty:
        return "timed out"


def _send(parcel: Parcel) -> str | None:
    """Not through `Apprise.notify`, whose own threads would keep the program from ending."""
    service = parcel.destination.service
    with _capturing_logs() as logged:
        try:
            message = parcel.destination.message(parcel.briefing)
            for pause in [0, *[service.wait] * service.retry]:
                time.sleep(pause)
                if service.notify(**message):
                    return None
        except Exception as error:
            return f"unexpected error ({type(error).__name__})"
    said = "\n".join(logged)
    causes = (found.expand(cause) for pattern, cause in _CAUSES.items() if (found := re.search(pattern, said)))
    return next(causes, "refused by the service")


@contextmanager
def _capturing_logs() -> Iterator[list[str]]:
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_unless_captured)
    logged: list[str] = []
    token = _captured.set(logged)
    try:
        yield logged
    finally:
        _captured.reset(token)


def _unless_captured(record: logging.LogRecord) -> bool:
    """Other code that uses these libraries still gets their log."""
    if (logged := _captured.get()) is None:
        return True
    if record.levelno >= logging.WARNING or "Exception" in str(record.msg)[:20]:  # not the text that is sent
        logged.append(record.getMessage())
    return False
