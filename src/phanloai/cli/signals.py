"""Ending on SIGTERM and SIGHUP without leaving temporary files behind."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """Either signal raises KeyboardInterrupt in the block, so that it cleans up. Then the signal ends the process.

    A signal that is ignored, as under `nohup`, or that the calling program handles, is left alone.
    """
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    handled = [one for one in _ENDINGS if is_main and signal.getsignal(one) == signal.SIG_DFL]
    try:
        for one in handled:
            signal.signal(one, interrupt)
        yield
    finally:
        for one in handled:
            signal.signal(one, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
