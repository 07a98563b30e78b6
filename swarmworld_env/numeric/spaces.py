"""The spaces of the numeric interface, and sampling under a flat mask."""

from typing import Any

import numpy as np
from gymnasium import spaces

from swarmworld_env.engine.numeric.canvas import TOP
from swarmworld_env.engine.schema import Array
from swarmworld_env.errors import InputError
from swarmworld_env.numeric import layout

_STARTS = np.array([part.start for part in layout.MASKS.values()])
_HEAD_OF = np.repeat(np.arange(len(layout.SIZES)), layout.SIZES)
_CHOICE_OF = np.arange(layout.MASK_SIZE) - _STARTS[_HEAD_OF]


def best_choices(scores: Array, mask: Array) -> Array:
    """For each head, the permitted choice with the highest score. Both are laid out as `action_mask`."""
    scores = np.where(mask, scores, -np.inf)
    highest = np.maximum.reduceat(scores, _STARTS, axis=-1)[..., _HEAD_OF]
    return np.minimum.reduceat(np.where(scores < highest, layout.MASK_SIZE, _CHOICE_OF), _STARTS, axis=-1)


def sample_masked(mask: Array, rng: np.random.Generator) -> Array:
    """A uniformly random permitted action for one `action_mask`, or for each of a batch of them."""
    if np.shape(mask)[-1:] != (layout.MASK_SIZE,):
        raise InputError(f"an action mask should have {layout.MASK_SIZE} entries, got shape {np.shape(mask)}")
    return best_choices(rng.random(np.shape(mask), np.float32), mask)


class ActionSpace(spaces.MultiDiscrete):
    """A MultiDiscrete whose `sample` also takes the flat mask that observations carry."""

    def __init__(self, nvec: Any = layout.SIZES, **options: Any) -> None:
        super().__init__(nvec, **options)

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if isinstance(mask, np.ndarray):
            return sample_masked(mask, self.np_random)
        return super().sample(mask, probability)


def _box(low: int, high: int, shape: tuple[int, ...], dtype: Any, slots: int | None) -> spaces.Box:
    """A batched Box shares one row of bounds. Gymnasium's own would outweigh the observations."""
    box = spaces.Box(low, high, shape, dtype)
    if slots is not None:
        box._shape = (slots, *shape)
        for bound in ("low", "high", "bounded_below", "bounded_above"):
            setattr(box, bound, np.broadcast_to(getattr(box, bound), box.shape))
    return box


def observation_space(flatten: bool, slots: int | None = None) -> spaces.Space[Any]:
    """One agent's space, or that of a batch of `slots` agents."""
    if flatten:
        return _box(-1, 1, (layout.FLAT_SIZE,), np.float32, slots)
    return spaces.Dict(
        action_mask=_box(0, 1, (layout.MASK_SIZE,), np.int8, slots),
        features=_box(-1, 1, (layout.FEATURE_SIZE,), np.float32, slots),
        grid=_box(0, TOP, layout.GRID_SHAPE, np.int8, slots),
    )
