"""How a trace stores many rows at once: as columns of plain values, labelled codes or packed numbers."""

import base64
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 1 << 26
"""Numbers in one packed column."""

Array = NDArray[Any]
Columns = dict[str, Any]
_WIDTHS = {width: np.iinfo(width).max for width in ("<i1", "<i2", "<i4", "<i8")}


class Grid(NamedTuple):
    """Dense arrays that share their axes, such as `x[tick, agent]`. The tick comes first."""

    axes: dict[str, Array]
    values: dict[str, Array]

    def flat(self) -> dict[str, Array]:
        """A row for each combination of the axes."""
        mesh = np.meshgrid(*self.axes.values(), indexing="ij", copy=False)
        columns = dict(zip(self.axes, mesh, strict=True)) | self.values
        return {name: column.ravel() for name, column in columns.items()}


def labelled(codes: Array, labels: Sequence[str | None]) -> Columns:
    """A column of few distinct words. A negative code means none."""
    return {"labels": labels, "codes": codes.tolist()}


def packed(values: Array, scale: float | None = None) -> Columns:
    """Whole numbers, or others rounded to 1 / `scale`, as the deflated steps from each to the next."""
    whole = values if scale is None else np.rint(values * scale)
    # The step between two small numbers fits in twice their width, which is less memory to go through.
    small = whole.dtype.kind in "biu" and whole.itemsize <= 2
    whole = whole.astype(np.int32 if small else np.int64, order="C").ravel()
    steps = np.empty_like(whole)
    steps[:1] = whole[:1]
    np.subtract(whole[1:], whole[:-1], out=steps[1:])
    reach = max(int(steps.max(initial=0)), -int(steps.min(initial=0)))
    width = next(width for width, most in _WIDTHS.items() if reach <= most)
    data = base64.b64encode(zlib.compress(steps.astype(width).data, 1)).decode()
    return {"shape": values.shape, "dtype": width, "scale": scale, "steps": data}


def objects(values: Sequence[Any]) -> Array:
    """A one-dimensional array, even of lists."""
    return np.fromiter(values, object, len(values))


def unpack(column: list[Any] | Mapping[str, Any]) -> Array:
    if isinstance(column, list):
        types = set(map(type, column))
        return np.array(column) if types and types <= {bool, int, float} else objects(column)
    if "codes" in column:
        codes: Array = np.maximum(np.array(column["codes"], int), -1)
        return objects([*column["labels"], None])[codes]
    count, width = math.prod(map(int, column["shape"])), column["dtype"]
    if not 0 <= count <= MAX_VALUES or width not in _WIDTHS:
        raise ValueError(f"a packed column should hold at most {MAX_VALUES:,} whole numbers")
    size = count * np.dtype(width).itemsize
    data = zlib.decompressobj().decompress(base64.b64decode(column["steps"]), size + 1)
    whole = np.frombuffer(data, width).cumsum(dtype=np.int64).reshape(column["shape"])
    return whole if column["scale"] is None else whole / float(column["scale"])


def _joined(parts: Sequence[Array]) -> Array:
    """An empty part says nothing of the column's type."""
    return np.concatenate([part for part in parts if len(part)] or parts[:1])


def join_rows(records: Sequence[Mapping[str, Any]]) -> dict[str, Array]:
    """The columns of a table that was stored in several records."""
    names = records[0]["columns"] if records else ()
    columns = {name: _joined([unpack(record["columns"][name]) for record in records]) for name in names}
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError("its columns differ in length")
    return columns


def join_grids(records: Sequence[Mapping[str, Any]]) -> Grid:
    """A grid that was stored a few ticks to a record."""
    stored = records[0]["axes"]
    ticks = _joined([unpack(record["axes"]["tick"]) for record in records])
    axes = {"tick": ticks} | {name: unpack(axis) for name, axis in stored.items() if name != "tick"}
    along = list(stored).index("tick")
    values = {
        name: np.concatenate([np.moveaxis(unpack(record["columns"][name]), along, 0) for record in records])
        for name in records[0]["columns"]
    }
    if any(plane.shape != tuple(map(len, axes.values())) for plane in values.values()):
        raise ValueError("its values do not fit its axes")
    return Grid(axes, values)
