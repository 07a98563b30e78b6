"""How rules become machine code.

A `rule` is a plain function that compiled code may also call. A `kernel` is an entry point from Python.
Neither allocates, so both run without reference counting and without the GIL.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.caching import FunctionCache
from numba.core.typing.templates import infer, infer_global, make_overload_template

from swarmworld_env.garbage import collecting_rarely
from swarmworld_env.scenarios import MaterialOp, MaterialSlot, Terrain

F = TypeVar("F", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILING = "compiling the engine for this machine (about half a minute, once)..."
_NOT_KEPT = "compiled code cannot be kept for the next start; set NUMBA_CACHE_DIR to a writable folder"


def rule(function: F, **options: Any) -> F:
    """Numba's `register_jitable`, but every integer argument is 64 bits wide, so a rule compiles once."""
    overload = make_overload_template(function, lambda *_: function, _OPTIONS | options, False, "never")

    def generic(template: Any, arguments: Any, keywords: Any) -> Any:
        widened = tuple(types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments)
        return overload.generic(template, widened, keywords)

    infer_global(function, types.Function(infer(type(overload.__name__, (overload,), {"generic": generic}))))
    return function


def inlined(function: F) -> F:
    """A rule that is always compiled into its callers, for the innermost loops."""
    return rule(function, forceinline=True)


def kernel(function: F) -> F:
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if COMPILED:
        dispatcher.compile = collecting_rarely()(dispatcher.compile)
        try:
            dispatcher._cache = _EngineCache(function)
        except RuntimeError:  # Numba found no folder that it can write to
            _say(_NOT_KEPT)
    return cast(F, dispatcher)


@cache
def _sources_hash() -> str:
    """Compiled code also holds the values of the scenario format's enumerations."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    sources += [Path(inspect.getfile(enum)) for enum in (Terrain, MaterialOp, MaterialSlot)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


@cache
def _say(news: str) -> None:
    """Once, however many kernels it concerns."""
    print(f"swarmworld: {news}", file=sys.stderr, flush=True)


class _EngineCache(FunctionCache):  # type: ignore[misc]
    """Numba stamps a cached function with its own file alone, and would miss an edit to a rule it calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        files = self._cache_file
        files._source_stamp = _sources_hash()
        # The index is written before the code, so after a crash it could name an older engine's file.
        files._data_name_pattern = f"{_sources_hash()[:12]}.{files._data_name_pattern}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None:
            _say(_COMPILING)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            _say(_NOT_KEPT)
