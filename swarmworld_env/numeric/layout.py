"""Where everything is in a numeric observation and action. It is the same for every scenario and protocol."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from swarmworld_env.documents import echo, hint
from swarmworld_env.engine.codes import Actuator, Direction, Sensor, Verb
from swarmworld_env.engine.constants import GRAMS, MAX_BATCHES, PATCH
from swarmworld_env.engine.numeric import canvas, heads
from swarmworld_env.engine.numeric.rows import Features
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.errors import InputError
from swarmworld_env.scenarios import GEOMETRY, Facility, Operation, Resource, Terrain


def _names(members: Any) -> tuple[str, ...]:
    return tuple(member.name.lower() for member in members)


def _slices(sizes: Mapping[str, int]) -> dict[str, slice]:
    ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
    return {name: slice(end - size, end) for (name, size), end in ends}


def _feature_sizes(dtype: np.dtype[Any]) -> Iterator[tuple[str, int]]:
    for name in dtype.names or ():
        if dtype[name].names:
            yield from _feature_sizes(dtype[name])
        else:
            yield name, dtype[name].itemsize // dtype[name].base.itemsize


CHANNELS = {name: index for index, name in enumerate(canvas.CHANNELS)}
"""The last axis of `grid`, which is [y, x, channel] with the agent at its centre."""
GRID_SHAPE = (PATCH, PATCH, len(CHANNELS))

FEATURES = _slices(dict(_feature_sizes(dtype_of(Features))))
FEATURE_SIZE = max(part.stop for part in FEATURES.values())

_RESOURCES = _names(Resource)[1:]
PLACES = (*_names(Terrain), "station", *_RESOURCES, "testing", *_names(Facility)[1:], "artifact")
"""The order of the `place_` features. Names are those of the format's slots, which a scenario relabels."""


def _levels(values: Array) -> tuple[Any, ...]:
    return ("default", *values[1:].tolist())


def _numbered(name: str, count: int, choices: tuple[Any, ...]) -> dict[str, tuple[Any, ...]]:
    return {f"{name}_{place}": choices for place in range(count)}


CHOICES: dict[str, tuple[Any, ...]] = {
    "verb": _names(Verb),
    "direction": _names(Direction),
    "destination": ("onward", *PLACES),
    "amount": tuple((heads.AMOUNTS / GRAMS).tolist()),
    "resource": ("most", *_RESOURCES),
    "batch": tuple(range(MAX_BATCHES)),
    "target": ("first", "second", "ground"),
    "partner": ("default", "first", "second"),
    "reply": (False, True),
    "signal": tuple(range(heads.SIGNALS)),
    "example": ("none", *_names(heads.Example)),
    **{f"share_{resource}": _levels(heads.SHARES) for resource in _RESOURCES},
    **_numbered("operation", heads.STEPS, ("default", *_names(Operation))),
    **_numbered("intensity", heads.STEPS, tuple(heads.INTENSITIES.tolist())),
    **{name: _levels(levels) for name, levels in zip(GEOMETRY, heads.LEVELS, strict=True)},
    **_numbered("actuator", heads.RULES, ("default", *_names(Actuator))),
    **_numbered("sensor", heads.RULES, _names(Sensor)[: heads.SENSORS]),
    **_numbered("comparison", heads.RULES, _names(heads.Comparison)),
    **_numbered("threshold", heads.RULES, tuple(heads.THRESHOLDS.tolist())),
    **_numbered("gain", heads.RULES, tuple(heads.GAINS.tolist())),
}
"""What each index of each head stands for."""
HEADS = {name: index for index, name in enumerate(CHOICES)}
SIZES = np.array([len(choices) for choices in CHOICES.values()])
MASKS = _slices({name: len(choices) for name, choices in CHOICES.items()})
"""Each head's part of `action_mask`."""
MASK_SIZE = int(SIZES.sum())

FLAT = _slices({"grid": int(np.prod(GRID_SHAPE)), "features": FEATURE_SIZE, "action_mask": MASK_SIZE})
"""The parts of an observation under `flatten=True`, where the grid is divided by 127."""
FLAT_SIZE = FLAT["action_mask"].stop

_RECIPE = ("example", "share", "operation", "intensity")
_PROGRAM = ("example", "actuator", "sensor", "comparison", "threshold", "gain")
_READ = {
    Verb.MOVE: ("direction",),
    Verb.MOVE_TO: ("destination", "direction", "batch"),
    Verb.HARVEST: ("amount",),
    **dict.fromkeys((Verb.INSPECT, Verb.REPAIR, Verb.DISMANTLE), ("target",)),
    **dict.fromkeys((Verb.DEPOSIT, Verb.WITHDRAW, Verb.METABOLIZE), ("resource", "amount")),
    **dict.fromkeys((Verb.FORMULATE, Verb.COMBINE_DESIGN), _RECIPE),
    **dict.fromkeys((Verb.PROCESS, Verb.TEST), ("batch",)),
    Verb.BUILD: ("batch", *GEOMETRY, *_PROGRAM),
    **dict.fromkeys((Verb.INSTALL_PROGRAM, Verb.FORK_PROGRAM), ("target", *_PROGRAM)),
    Verb.MESSAGE: ("signal", "partner"),
    Verb.PUBLISH: ("example",),
    Verb.TEACH: ("example", "partner"),
    Verb.TRADE: ("partner", "resource", "amount"),
    Verb.CLAIM_TASK: ("signal",),
}
READS = np.array(
    [[head.startswith(("verb", "reply", *_READ.get(verb, ()))) for head in HEADS] for verb in Verb]
)
"""[verb, head]: whether the verb reads the head. A learner can leave the others out of its loss."""


def action(verb: str = "wait", **choices: Any) -> Array:
    """An action from the names in `CHOICES`, as in `action("move", direction="east")`. Other heads are 0."""
    values = np.zeros(len(HEADS), np.int64)
    for head, choice in {"verb": verb, **choices}.items():
        if head not in HEADS:
            raise InputError(f"there is no head {echo(head)}{hint(head, HEADS)}")
        if choice not in CHOICES[head]:
            listed = ", ".join(map(str, CHOICES[head]))
            raise InputError(f"the head {head} has no choice {echo(choice)}; use one of {listed}")
        values[HEADS[head]] = CHOICES[head].index(choice)
    return values


def part(observation: Any, name: str) -> Array:
    """`features` or `action_mask` of an observation, or of a batch of them, flat or not."""
    if isinstance(observation, Mapping):
        return np.asarray(observation[name])
    values: Array = np.asarray(observation)[..., FLAT[name]]
    return values.astype(np.int8) if name == "action_mask" else values


def rows(observations: Any) -> list[Any]:
    """Each agent's observation, from a batch."""
    if not isinstance(observations, dict):
        return list(observations)
    parts = zip(observations["action_mask"], observations["features"], observations["grid"], strict=False)
    return [{"action_mask": mask, "features": features, "grid": grid} for mask, features, grid in parts]


def batch(observations: list[Any]) -> Any:
    """The inverse of `rows`."""
    if not isinstance(observations[0], Mapping):
        return np.array(observations)
    return {name: np.array([seen[name] for seen in observations]) for name in observations[0]}


def is_numeric(observations: Mapping[str, Any]) -> bool:
    """Whether these observations, by agent, come from the numeric interface."""
    first = next(iter(observations.values()), ())
    return isinstance(first, np.ndarray) or "action_mask" in first


def is_due(observation: Any) -> Array:
    """Whether the next step will take this agent's action; for a batch, one value for each."""
    return part(observation, "features")[..., FEATURES["due"].start] > 0
