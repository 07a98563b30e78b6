"""Row types declared as annotated classes, so that one declaration serves numpy, Numba and mypy."""

from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Flag = Annotated[bool, "?"]
U8 = Annotated[int, "u1"]
I16 = Annotated[int, "i2"]
I32 = Annotated[int, "i4"]
I64 = Annotated[int, "i8"]
F64 = Annotated[float, "f8"]

T = TypeVar("T")


class Row:
    """A numpy record. Fields are scalars, other rows, or `Annotated[Array, dtype, *shape]`."""


class Table(Protocol[T]):
    """One world's rows of one type."""

    @overload
    def __getitem__(self, row: int, /) -> T: ...
    @overload
    def __getitem__(self, rows: slice, /) -> "Table[T]": ...
    def __setitem__(self, row: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class _Record(np.record):  # type: ignore[misc, unused-ignore]
    """A row in the interpreter. Its fields come before numpy's own attributes, such as `size` and `item`."""

    def __getattribute__(self, name: str) -> Any:
        is_field = name in np.void.__getattribute__(self, "dtype").fields
        return self[name] if is_field else super().__getattribute__(name)


@cache
def dtype_of(row_type: type[Row]) -> np.dtype[Any]:
    """The record dtype. Padding is a named field, since numpy leaves unnamed padding undefined in copies."""
    fields = []
    for name, hint in get_type_hints(row_type, include_extras=True).items():
        if isinstance(hint, type):
            fields.append((name, dtype_of(hint)))
        else:
            _, scalar, *shape = get_args(hint)
            fields.append((name, np.dtype((scalar, tuple(shape)))))
    fields.sort(key=lambda field: -_alignment(field[1]))
    if spare := -sum(dtype.itemsize for _, dtype in fields) % _alignment(fields[0][1]):
        fields.append(("padding", np.dtype(("u1", (spare,)))))
    return np.dtype((_Record, fields))


def _alignment(dtype: np.dtype[Any]) -> int:
    return _alignment(dtype[0]) if dtype.names else dtype.base.itemsize
