"""Blind invention and variation of recipes. Nothing here knows what makes a good one."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from swarmworld_env.records.designs import Recipe

MAX_INPUTS = 4
MAX_STEPS = 5
"""Each input and each step takes a walk and an action, so longer recipes cost more than they teach."""
LEAST_SHARE = 0.08


class Formula(NamedTuple):
    """A recipe at no particular scale."""

    shares: dict[str, float]
    steps: tuple[tuple[str, float], ...]

    @classmethod
    def of(cls, recipe: Recipe) -> "Formula":
        steps = tuple((step.operation, step.intensity) for step in recipe.steps[:MAX_STEPS])
        return _balanced({part.resource: part.mass for part in recipe.inputs}, steps)

    def written(self, masses: dict[str, float]) -> dict[str, Any]:
        return {
            "inputs": [{"resource": resource, "mass": mass} for resource, mass in masses.items()],
            "steps": [{"operation": name, "intensity": intensity} for name, intensity in self.steps],
        }


def _balanced(weights: dict[str, float], steps: Sequence[tuple[str, float]]) -> Formula:
    least = LEAST_SHARE * max(weights.values())
    heaviest = sorted(weights.items(), key=lambda item: -item[1])[:MAX_INPUTS]
    kept = {resource: weight for resource, weight in heaviest if weight >= least}
    total = sum(kept.values())
    return Formula({resource: weight / total for resource, weight in kept.items()}, tuple(steps))


def nudged(value: float, spread: float, rng: Random) -> float:
    """A nearby number from 0 to 1."""
    return round(min(1.0, max(0.0, rng.gauss(value, spread))), 2)


def _step(operations: Sequence[str], rng: Random) -> tuple[str, float]:
    return rng.choice(operations), round(rng.uniform(0.2, 1), 2)


def invent(resources: Sequence[str], operations: Sequence[str], rng: Random) -> Formula:
    chosen = rng.sample(resources, min(len(resources), rng.choice((2, 2, 3))))
    steps = [_step(operations, rng) for _ in range(rng.choice((2, 3, 3)))]
    return _balanced({resource: rng.uniform(0.3, 1) for resource in chosen}, steps)


def vary(formula: Formula, resources: Sequence[str], operations: Sequence[str], rng: Random) -> Formula:
    """Shift every quantity a little, and make at most one change of kind."""
    weights = {resource: share * rng.lognormvariate(0, 0.25) for resource, share in formula.shares.items()}
    steps = [(operation, nudged(intensity, 0.1, rng)) for operation, intensity in formula.steps]
    place, change = rng.randrange(len(steps)), rng.randrange(8)
    if change == 0:
        weights.setdefault(rng.choice(resources), 0.25)
    elif change == 1:
        weight = weights.pop(rng.choice(list(weights)))
        weights.setdefault(rng.choice(resources), weight)
    elif change == 2:
        steps[place] = _step(operations, rng)
    elif change == 3:
        steps.insert(rng.randrange(len(steps)), steps.pop(place))
    elif change == 4 and len(steps) > 1:
        del steps[place]
    elif change in (5, 6) and len(steps) < MAX_STEPS:
        steps.insert(rng.randint(0, len(steps)), _step(operations, rng))
    return _balanced(weights, steps)


def cross(one: Formula, other: Formula, rng: Random) -> Formula:
    """A blend of both mixes, with the opening steps of one and the closing steps of the other."""
    blend = rng.uniform(0.5, 0.8)
    weights = {
        resource: blend * one.shares.get(resource, 0) + (1 - blend) * other.shares.get(resource, 0)
        for resource in one.shares | other.shares
    }
    cut = rng.randint(1, len(one.steps))
    return _balanced(weights, one.steps[:cut] + other.steps[cut:])


def using_up(formula: Formula, resource: str) -> Formula:
    """Make a resource that fills the agent's inventory a main input."""
    return _balanced(formula.shares | {resource: max(0.6, formula.shares.get(resource, 0))}, formula.steps)


def with_resources(formula: Formula, resources: Sequence[str], rng: Random) -> Formula:
    """Put something that the agent can get in the place of each input that it cannot."""
    weights: dict[str, float] = {}
    for resource, share in formula.shares.items():
        stand_in = resource if resource in resources else rng.choice(resources)
        weights[stand_in] = weights.get(stand_in, 0) + share
    return _balanced(weights, formula.steps)


def with_operations(formula: Formula, operations: Sequence[str], rng: Random) -> Formula:
    """Likewise for each step that it knows no station for."""
    steps = (step if step[0] in operations else _step(operations, rng) for step in formula.steps)
    return formula._replace(steps=tuple(steps))
