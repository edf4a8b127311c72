"""How kernels are compiled: once per install, and without the GIL, so that plain threads use every core."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from phanloai.cache import announce_preparation, cache_folder

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = numba.njit
_config: Any = numba.config

unsigned: Any = np.uint64
"""Marks an index as not negative, which spares numba's wrap-around test in the hottest loops."""


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It may allocate."""
    users_folder, _config.CACHE_DIR = _config.CACHE_DIR, str(cache_folder())
    try:
        compiled = _njit(function, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=True)
        return cast(Function, compiled)
    finally:
        _config.CACHE_DIR = users_folder


def step(function: Function) -> Function:
    """A part of a kernel. It allocates nothing, so it counts no references, and only kernels can call it."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, _njit(function, **options))


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("phanloai."):
            announce_preparation()

    def on_end(self, ended: event.Event) -> None:
        """Nothing to add."""


event.register("numba:compile", _Announcer())
