"""Keeping what happens once, on first use, out of a setting's times: compiling, loading kernels, and imports."""

import sys
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

from numba.core import event

Result = TypeVar("Result")

_NEGLIGIBLE = 0.02
"""A share of a job's time that is not worth doing the job again for."""


class _CompilerClock(event.Listener):
    """The seconds that all threads have spent compiling or loading kernels, or waiting for that."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._starts: dict[int, list[float]] = {}

    def on_start(self, event: Any) -> None:
        self._starts.setdefault(threading.get_ident(), []).append(perf_counter())

    def on_end(self, event: Any) -> None:
        if starts := self._starts.get(threading.get_ident()):
            started = starts.pop()
            self.seconds += 0 if starts else perf_counter() - started  # a kernel's callees compile inside it


_compiler = _CompilerClock()
event.register("numba:compiler_lock", _compiler)


def when_warm(job: Callable[[], Result]) -> Result:
    """The result of a job that times itself. If it had to compile or import something, it is done again."""
    started, compiling, modules = perf_counter(), _compiler.seconds, len(sys.modules)
    result = job()
    has_compiled = _compiler.seconds - compiling > _NEGLIGIBLE * (perf_counter() - started)
    return job() if has_compiled or len(sys.modules) > modules else result
