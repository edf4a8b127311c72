"""All that relies on numba's private classes: a checked cache that loads quickly, and steps that compile quickly."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.runtime import nrt
from numba.core.serialize import dumps

from phanloai.cache import announce_preparation, store, stored
from phanloai.text.threads import collector_paused

_numba: Any = numba


def compiled_as_step(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a step once for all integers. numba would compile it again for each constant argument."""
    dispatcher = _numba.njit(function, no_cpython_wrapper=True, _nrt=False, pipeline_class=_StepCompiler, **options)
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(_numba.types.unliteral, args)), kws)
    return dispatcher


class _StepCompiler(Compiler):
    """Leaves optimising and machine code to the kernel that calls the step. numba would repeat both for each step."""

    def define_pipelines(self: Any) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _StepLibrary(JITCodeLibrary):
    """LLVM code that is only ever linked into other code."""

    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_functions(self: Any, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def cached(dispatcher: Any) -> Any:
    """The same kernel, with its machine code kept in our cache folder."""
    dispatcher._cache = _Cache(dispatcher)
    compile_anew = dispatcher._compiler.compile

    def compile_quickly(*signature: Any) -> Any:
        announce_preparation()
        with collector_paused():
            return compile_anew(*signature)

    dispatcher._compiler.compile = compile_quickly
    return dispatcher


class _Cache(NullCache):
    """A file for each signature. numba's own cache must be writable, and first imports the whole compiler."""

    def __init__(self, dispatcher: Any) -> None:
        self._function, self._counts_references = dispatcher.py_func, dispatcher.targetoptions["_nrt"]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (contents := stored(self._name(sig, target_context))) is None:
            return None
        if self._counts_references:
            cast(Any, nrt).rtsys.initialize(target_context)
        return cast(Any, CompileResult)._rebuild(target_context, *pickle.loads(contents))

    def save_overload(self, sig: Any, cres: Any) -> None:
        assert not cres.library.has_dynamic_globals
        *parts, _ = cres._reduce()  # the last would import parts of the compiler, for objects that no kernel uses
        store(self._name(sig, cres.target_context), dumps((*parts, ())))

    def _name(self, signature: Any, context: Any) -> str:
        versions = sys.version_info[:2], numba.__version__, np.__version__, _numba.config.BOUNDSCHECK
        key = self._function.__module__, str(signature), context.codegen().magic_tuple(), versions
        return f"{self._function.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.kernel"
