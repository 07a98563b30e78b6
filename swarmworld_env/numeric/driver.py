"""Steps one simulation with arrays. Every numeric front is a thin layer over this."""

import sys
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from swarmworld_env.documents import echo
from swarmworld_env.engine.codes import NOBODY
from swarmworld_env.engine.constants import PATCH, SIGHT
from swarmworld_env.engine.numeric.decode import in_range
from swarmworld_env.engine.numeric.heads import Choice, Mask
from swarmworld_env.engine.numeric.rows import WORDS, Board, Features, Focus, Forms, Strip
from swarmworld_env.engine.numeric.step import flatten, step
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.errors import InputError
from swarmworld_env.numeric import layout

Observations = Any
"""A row for each agent: one array under `flatten=True`, and otherwise a dict of three."""

_CHOICE, _MASK, _FEATURES, _STRIP = map(dtype_of, (Choice, Mask, Features, Strip))
_MASKED = (
    "verb",
    "direction",
    "destination",
    "resource",
    "batch",
    "target",
    "partner",
    "reply",
    "example",
    "operation",
)
_SPARE_BLOCKS = 3
_UNSHARED = (lambda held: sys.getrefcount(held[0]))([object()])
_HEADS = len(layout.HEADS)
_SIZES = np.tile(layout.SIZES, 32)  # long enough for the check to run in vector instructions


def as_heads(sent: object, shape: tuple[int, ...], place: str) -> Array:
    """What was sent as an array, if it has this shape and holds whole numbers."""
    try:
        heads = np.asarray(sent)
    except ValueError:  # ragged
        heads = np.array(None)
    if heads.shape != shape:
        found = f"shape {heads.shape}" if heads.ndim else echo(sent)
        raise InputError(f"{place}: should be an array of shape {shape}, got {found}")
    if heads.dtype.kind not in "iu":
        raise InputError(f"{place}: should be whole numbers, got dtype {heads.dtype}; use astype(int)")
    return heads


def checked_actions(actions: Array, name_row: Callable[[int], str]) -> Array:
    """[agent, head] in the form that the kernel trusts, or an error about the first value out of range."""
    checked = actions if actions.dtype == np.int64 and actions.flags.carray else actions.astype(np.int64, "C")
    if not in_range(checked.reshape(-1), _SIZES):
        row, head = np.argwhere((actions < 0) | (actions >= layout.SIZES))[0]
        raise InputError(
            f"{name_row(row)}: head {head} ({list(layout.HEADS)[head]}) should be 0 to "
            f"{layout.SIZES[head] - 1}, got {actions[row, head]}"
        )
    return checked


def _forms() -> Array:
    forms = np.zeros(1, dtype_of(Forms))
    forms["action"]["command"]["to"] = NOBODY
    for name in _MASK.names or ():
        forms["resting"][name][..., 0] = forms["acting"][name][..., 0] = 1
        if name not in _MASKED:
            forms["acting"][name] = 1
    return forms


class Driver:
    """Agents are numbered world by world, which is also the order of their public indices."""

    def __init__(self, simulation: Simulation, flat: bool) -> None:
        self.simulation, self._flat = simulation, flat
        self._shape = simulation.tables["agents"].shape
        self.count = self._shape[0] * self._shape[1]
        self._forms = _forms()
        self._boards = np.zeros(simulation.count, dtype_of(Board))
        self._focuses = np.zeros(self._shape, dtype_of(Focus))
        self._grounds = np.zeros(simulation.tables["cells"].shape, np.int32)

    @cached_property
    def _canvases(self) -> tuple[Array, Array]:
        """The canvas of each thread, as words and as a strip that starts at every cell."""
        settings = self.simulation.settings
        cells = (settings.width + 2 * SIGHT) * (settings.height + 2 * SIGHT)
        words = np.zeros((self.simulation.threads, cells * WORDS), np.int32)
        strides = words.strides[0], WORDS * words.itemsize
        return words, np.ndarray((len(words), cells - PATCH + 1), _STRIP, words, strides=strides)

    @cached_property
    def _blocks(self) -> list[Array]:
        return []

    def _block(self, size: int) -> Array:
        """Bytes that nothing else refers to. New ones would have to be zeroed by the system on every step.

        Each view of a block holds a reference to it, so one is used again only when its last view is gone.
        """
        blocks = self._blocks
        for place in range(len(blocks)):
            if sys.getrefcount(blocks[place]) == _UNSHARED and len(blocks[place]) == size:
                return blocks[place]
        blocks[:] = [*blocks[1 - _SPARE_BLOCKS :], np.empty(size, np.int8)]
        return blocks[-1]

    def _parts(self) -> tuple[tuple[Array, ...], dict[str, Array]]:
        """Room for the parts of an observation, as the kernel's records and as arrays."""
        shape, count = self._shape, self.count
        features_at = count * PATCH * _STRIP.itemsize
        masks_at = features_at + count * _FEATURES.itemsize
        block = self._block(masks_at + count * _MASK.itemsize)
        records = (
            np.ndarray((*shape, PATCH), _STRIP, block),
            np.ndarray(shape, _FEATURES, block, features_at),
            np.ndarray(shape, _MASK, block, masks_at),
        )
        return records, {
            "action_mask": np.ndarray((count, layout.MASK_SIZE), np.int8, block, masks_at),
            "features": np.ndarray((count, layout.FEATURE_SIZE), np.float32, block, features_at),
            "grid": np.ndarray((count, *layout.GRID_SHAPE), np.int8, block),
        }

    @cached_property
    def _unflattened(self) -> tuple[tuple[Array, ...], dict[str, Array]]:
        return self._parts()

    def begin(self, horizon: int) -> Observations:
        return self._run(0, np.zeros((self.count, _HEADS), np.int64), horizon)

    def step(self, actions: Array, horizon: int) -> Observations:
        """`actions` come from `checked_actions`. A row whose verb is then set to SILENT does nothing."""
        return self._run(1, actions, horizon)

    def _run(self, ticks: int, actions: Array, horizon: int) -> Observations:
        self._forms["horizon"] = horizon
        records, parts = self._unflattened if self._flat else self._parts()
        kept = self._forms, self._boards, self._focuses, self._grounds, *self._canvases
        self.simulation.advance(ticks, step, *kept, np.ndarray(self._shape, _CHOICE, actions), *records)
        if not self._flat:
            return parts
        flat = self._block(4 * self.count * layout.FLAT_SIZE).view(np.float32).reshape(self.count, -1)
        flatten(parts["grid"].reshape(self.count, -1), parts["features"], parts["action_mask"], flat)
        return flat

    @property
    def due(self) -> Array:
        return self._focuses["due"].flatten()

    def decisions(self, society: int = 0) -> Counter[str]:
        members = self.simulation.settings.members
        boards = self._boards[society * members : (society + 1) * members]
        return Counter({name: int(boards[name].sum()) for name in ("decisions", "ignored_actions")})

    def __getstate__(self) -> dict[str, Any]:
        """Working space is left out: a copy of it would no longer be views of one buffer."""
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("_blocks", "_canvases", "_unflattened")
        }
