"""How kernels are compiled: once per install, and without the GIL, so that plain threads use every core."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import nrt
from numpy.typing import NDArray

from phanloai.cache import announce_preparation, cache_folder, is_intact, storing
from phanloai.errors import OutputError

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_numba: Any = numba
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

unsigned: Any = np.uint64
"""Marks an index as not negative, which skips numba's wrap-around test in the hottest loops."""


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It may allocate."""
    return _cached(_numba.njit(function, nogil=True, _nrt=True, **_OPTIONS))


def step(function: Function) -> Function:
    """A part of a kernel. It allocates nothing, so it counts no references, and only kernels can call it."""
    return cast(Function, _numba.njit(function, no_cpython_wrapper=True, _nrt=False, **_OPTIONS))


def shared_step(function: Function) -> Function:
    """A large step of several kernels, which is worth a place of its own in the cache."""
    return _cached(_numba.njit(function, _nrt=False, **_OPTIONS))


def specialised(function: Function, *examples: object) -> Function:
    """A kernel for arguments of just these types, unchecked. Checking nested tuples costs more than an article does.

    Any other type crashes the interpreter, so the caller must build or convert every argument itself.
    """
    return cast(Any, function).compile(tuple(map(_numba.typeof, examples)))


@step
def larger(one: float, other: float) -> float:
    """`max` in one instruction, for numbers that are not NaN."""
    return one if one > other else other


def _cached(dispatcher: Any) -> Any:
    users_folder, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, str(cache_folder())
    try:
        dispatcher._cache = _Cache(dispatcher.py_func)
    finally:
        _numba.config.CACHE_DIR = users_folder
    return dispatcher


class _Cache(FunctionCache):
    """numba's cache, without first importing the whole compiler and scipy.linalg, which doubles a short run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file.__class__ = _CheckedFiles

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        cast(Any, nrt).rtsys.initialize(target_context)
        try:
            found = cast(Any, self)._load_overload(sig, target_context)
            if found and found.signature.args == tuple(sig):  # two first runs may number their files alike
                return found
        except Exception:  # it names a class or a module that is gone: forget it, and compile afresh
            with suppress(OSError, OutputError):
                self.flush()
        announce_preparation()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, OutputError):  # a full disk costs only the next run's time
            super().save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):
    """A kernel's index and its machine code. A damaged file counts as missing."""

    def _load_index(self: Any) -> Any:
        return super()._load_index() if is_intact(Path(self._index_path)) else {}

    def _load_data(self: Any, name: str) -> Any:
        return super()._load_data(name) if is_intact(Path(self._data_path(name))) else None

    def _open_for_write(self, filepath: str) -> Any:
        return storing(Path(filepath))
