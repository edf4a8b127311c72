"""Learning multiplies many small matrices, for which the linear algebra library's threads cost more than they save."""

from collections.abc import Callable
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (its own copy of the library must be loaded to be limited)
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])

_libraries = ThreadpoolController()


def on_one_thread(function: Function) -> Function:
    return _libraries.wrap(limits=1, user_api="blas")(function)
