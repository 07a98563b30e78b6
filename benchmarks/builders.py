"""Numeric agents that follow a fixed routine, to fill a world with artifacts through the public interface."""

from typing import Any

import numpy as np

from swarmworld_env.numeric import layout, sample_masked

_VERBS, _PLACES = layout.CHOICES["verb"], layout.CHOICES["destination"]
_RESOURCES = slice(_PLACES.index("kelp"), _PLACES.index("catalyst") + 1)
_FACILITIES = slice(_PLACES.index("fermenter"), _PLACES.index("aligner") + 1)
_PROGRAM = slice(layout.HEADS["actuator_0"], None)


def build_and_wander(observations: Any, rng: np.random.Generator, gathering: Any = True) -> np.ndarray:
    """Actions for a batch: find a yard, harvest, process, and build somewhere with a random controller."""
    mask, features = layout.part(observations, "action_mask"), layout.part(observations, "features")
    legal = dict(zip(_VERBS, mask[:, layout.MASKS["verb"]].T > 0, strict=True))
    seen = {name: features[:, part] for name, part in layout.FEATURES.items()}
    nearness = np.pad(seen["place_nearness"], ((0, 0), (1, 0)))
    holds_batch, finished = seen["batch_mass"][:, 0] > 0, seen["batch_finished"][:, 0] > 0
    gathers = gathering & ~holds_batch & nearness[:, _FACILITIES].any(axis=1)
    lode = _RESOURCES.start + (nearness[:, _RESOURCES] % 1).argmax(axis=1)
    routine = [  # when, verb, destination
        (legal["process"], "process", 0),
        (seen["busy"][:, 0] > 0, "wait", 0),
        (legal["build"] & (rng.random(len(mask)) < 0.4), "build", 0),
        (holds_batch & ~finished, "move_to", _PLACES.index("station")),
        (gathers & legal["formulate"] & (seen["inventory"].sum(axis=1) > 0.3), "formulate", 0),
        (gathers & legal["harvest"], "harvest", 0),
        (gathers & (nearness[:, _RESOURCES] % 1).any(axis=1), "move_to", lode),
    ]
    when, verbs, destinations = zip(*routine, strict=True)
    actions = np.zeros((len(mask), len(layout.HEADS)), np.int64)
    actions[:, layout.HEADS["verb"]] = np.select(
        when, list(map(_VERBS.index, verbs)), _VERBS.index("move_to")
    )
    actions[:, layout.HEADS["destination"]] = np.select(when, destinations)
    actions[:, layout.HEADS["direction"]] = rng.integers(4, size=len(mask))
    actions[:, _PROGRAM] = rng.integers(layout.SIZES[_PROGRAM], size=actions[:, _PROGRAM].shape)
    return actions


def act_at_random(
    observations: Any, rng: np.random.Generator, but: tuple[str, ...] = ("dismantle",)
) -> np.ndarray:
    """Uniform over permitted choices, less `dismantle`, which would clear the world within a few ticks."""
    mask = layout.part(observations, "action_mask").copy()
    mask[:, list(map(_VERBS.index, but))] = 0
    return sample_masked(mask, rng)
