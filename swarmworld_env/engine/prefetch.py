"""A hint that compiled code will soon read a row. A batch of worlds does not fit in the nearer caches."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

AHEAD = 3
"""How many turns of a loop before its use a row is asked for."""

_WORD = ir.IntType(32)
_READ, _KEEP, _DATA = _WORD(0), _WORD(3), _WORD(1)
_LINE = 64


def prefetch(row: object) -> None:
    """It changes nothing."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(typing_context: Any, row_type: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = builder.bitcast(arguments[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, row_type.size, _LINE):
            builder.call(hint, [builder.gep(start, [_WORD(offset)]), _READ, _KEEP, _DATA])
        return context.get_dummy_value()

    return types.none(row_type), generate


@overload(prefetch, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _compiled(row: Any) -> Any:
    return lambda row: _prefetch(row)
