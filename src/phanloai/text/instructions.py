"""Two processor instructions that Python cannot express. Only kernels and steps can call them."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

_numba: Any = numba


@_numba.extending.intrinsic  # type: ignore[untyped-decorator]
def either(typing_context: Any, condition: Any, one: Any, other: Any) -> Any:
    """`one if condition else other` without a branch, for a condition that the processor could not predict."""

    def select(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typing_context.unify_pairs(*map(_numba.types.unliteral, (one, other)))
    return kind(_numba.boolean, kind, kind), select


@_numba.extending.intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any) -> Any:
    """Start to load an array's first elements into the processor's cache, and do not wait for them."""

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(context.make_array(array)(context, builder, arguments[0]).data, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        for_reading_data = [cgutils.int32_t(option) for option in (0, 3, 1)]
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *for_reading_data]
        )
        return context.get_dummy_value()

    return _numba.none(array), call
