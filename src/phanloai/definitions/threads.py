"""Learning multiplies many small matrices, for which the linear algebra library's threads cost more than they save."""

import scipy.linalg  # noqa: F401  (its own copy of the library must be loaded to be limited)
from threadpoolctl import ThreadpoolController

from phanloai.text.jit import Function

_libraries = ThreadpoolController()


def on_one_thread(function: Function) -> Function:
    return _libraries.wrap(limits=1, user_api="blas")(function)
