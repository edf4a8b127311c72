"""How kernels are compiled: once per install, and without the GIL, so that plain threads use every core."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from phanloai.text.numba_internals import cached, compiled_as_step

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_numba: Any = numba
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

unsigned: Any = np.uint64
"""Marks an index as not negative, which skips numba's wrap-around test in the hottest loops."""

new_tuple: Any = tuple.__new__
"""`new_tuple(Kind, fields)` makes a named tuple in half the time of `Kind(*fields)`. It does not check the fields."""


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It may allocate."""
    return cached(_numba.njit(function, nogil=True, _nrt=True, **_OPTIONS))


def in_place_kernel(function: Function) -> Function:
    """A kernel that only fills in arrays that it is given. It is quicker to compile and to call."""
    return cached(_numba.njit(function, nogil=True, _nrt=False, **_OPTIONS))


def slicing_step(function: Function) -> Function:
    """A step that returns arrays to a kernel, so it counts references just as that kernel does."""
    return _numba.extending.register_jitable(function)


def step(function: Function) -> Function:
    """A part of a kernel. It allocates nothing, so it counts no references, and only kernels can call it."""
    return compiled_as_step(function, **_OPTIONS)


def specialised(function: Function, *examples: object) -> Function:
    """A kernel for arguments of just these types, unchecked. Checking nested tuples costs more than an article does.

    Any other type crashes the interpreter, so the caller must build or convert every argument itself.
    """
    return cast(Any, function).compile(tuple(map(_numba.typeof, examples)))


@step
def larger(one: float, other: float) -> float:
    """`max` in one instruction, for numbers that are not NaN."""
    return one if one > other else other


@step
def smaller(one: float, other: float) -> float:
    """`min`, likewise."""
    return one if one < other else other
