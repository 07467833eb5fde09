"""The kernel decorator: numba without the GIL, and a cache that cannot go stale."""

import ast
import hashlib
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numba.cpython.hashing  # defines symbols that a cached kernel may link to
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_kernel_modules: set[str] = set()


def kernel(function: Function) -> Function:
    """Compile `function` on first use. Keep a call under 0.2 s, and never let it recurse."""
    compiled = _compiled(function, nogil=True, _nrt=True)
    with suppress(RuntimeError):  # raised when no cache folder is writable
        compiled._cache = _SourceKeyedCache(function)
    return cast(Function, compiled)


def making_kernel(function: Function) -> Function:
    """A kernel that only other kernels may call, and that may make or return arrays."""
    return cast(Function, _inner(function, _nrt=True))


def inner_kernel(function: Function) -> Function:
    """A kernel that only other kernels may call, and that neither makes nor returns an array.

    It counts no references, so it is quick to call and to compile.
    """
    return cast(Function, _inner(function, _nrt=False))


def inline_kernel(function: Function) -> Function:
    """An inner kernel that is built into its callers: for small helpers in the hottest loops."""
    return cast(Function, _inner(function, _nrt=False, forceinline=True))


def _inner(function: Callable[..., Any], **options: bool) -> Any:
    return _compiled(function, no_cpython_wrapper=True, pipeline_class=_InnerCompiler, **options)


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    _kernel_modules.add(function.__module__)
    return numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)


class _InnerCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        codegen, name = self.state.targetctx.codegen(), self.state.func_id.func_qualname
        self.state.library = _LinkedOnly(codegen, name)
        return super().define_pipelines()


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """Each caller optimizes a copy of its callees, so their own machine code would never run.

    Making it anyway, at every level of calls, would be a third of the time that compiling takes.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """Numba keys its cache on the kernel's own file, but callees from other files are built in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _digest(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's version first imports all that compiling needs: a quarter of a second.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            try:
                if loaded := self._load_overload(signature, context):
                    return loaded
            except (AttributeError, ImportError):  # it names a type that an upgrade has removed
                self.flush()
        _announce_compiling()
        return None


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("Compiling for this machine; later runs start at once.")


@cache
def _digest(module: str) -> str:
    """A hash of a module's source and, in turn, of the sources that its kernels can draw on."""
    found, waiting = {__name__}, [module]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting.extend(_related_imports(name))
    return hashlib.sha256(b"".join(_source(name) for name in sorted(found))).hexdigest()


def _related_imports(module: str) -> Iterator[str]:
    """The modules imported here that hold kernels, or belong to the same top-level package."""
    package = module.partition(".")[0]
    for name in _imports(module):
        if name in _kernel_modules or (name in sys.modules and name.startswith(f"{package}.")):
            yield name


@cache
def _imports(module: str) -> list[str]:
    names = []
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            origin = resolve_name(relative, sys.modules[module].__package__)
            names += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
    return names


def _source(module: str) -> bytes:
    path = getattr(sys.modules[module], "__file__", None)
    return Path(path).read_bytes() if path else b""
