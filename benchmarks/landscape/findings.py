"""What the winners of a search say about the landscape, each figure beside its target."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks.landscape.candidates import GAINS, HABITAT, Candidate, Space
from benchmarks.landscape.trials import Plot, Trial
from swarmworld_env.engine.constants import SERVICES
from swarmworld_env.engine.materials import evaluate_recipe
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import balanced_coverage
from swarmworld_env.records.designs import Recipe
from swarmworld_env.records.entries import Services
from swarmworld_env.scenarios import MaterialSlot, Scenario

_RANDOM_DESIGNS, _SCATTERED = 400, 50
_REAL_SHARE = 0.15


class Winners(NamedTuple):
    """The best design for each goal, under each kind of controller."""

    constant: dict[str, Candidate]
    sensing: dict[str, Candidate]


class Finding(NamedTuple):
    name: str
    value: float
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return bool(self.value >= self.least)
        return None if self.most is None else bool(self.value <= self.most)

    def __str__(self) -> str:
        target = f"at least {self.least}" if self.most is None else f"at most {self.most}"
        verdict = "" if self.met is None else f"  {target}: {'met' if self.met else 'MISSED'}"
        return f"{self.name:<64}{self.value:6.3f}{verdict}"


def describe(designs: dict[str, Candidate]) -> dict[str, Any]:
    """What an agent would have to send, and where it would have to stand."""
    return {
        goal: {
            "recipe": one.artifact.recipe.model_dump(exclude_none=True),
            "geometry": one.artifact.design.geometry.model_dump(),
            "program": one.artifact.program,
            "habitat": dict(zip(HABITAT, np.round(one.habitat, 2).tolist(), strict=True)),
        }
        for goal, one in designs.items()
    }


def _alone(plots: Sequence[Plot], candidate: Candidate) -> Trial:
    return Trial(np.concatenate([plot.trial([candidate]).services for plot in plots]))


def _assay(plots: Sequence[Plot], candidates: Sequence[Candidate]) -> float:
    coverage = np.concatenate([plot.coverage(candidates) for plot in plots]).reshape(-1, SERVICES)
    return float(np.mean([balanced_coverage(tick) for tick in coverage]))


def _scattered(plots: Sequence[Plot], candidates: Sequence[Candidate], rng: np.random.Generator) -> Array:
    """The performance of each on a random cell."""
    scores = []
    for turn, first in enumerate(range(0, len(candidates), _SCATTERED)):
        plot, group = plots[turn % len(plots)], candidates[first : first + _SCATTERED]
        cells = [plot.cells[index] for index in rng.choice(len(plot.cells), len(group), replace=False)]
        scores.append(plot.trial(group, cells).performance())
    return np.concatenate(scores)


def _reordering(scenario: Scenario, recipe: Recipe) -> float:
    """The share of its leading property that a recipe loses when its steps are run backwards."""
    inputs = [(scenario.resources.code(one.resource), one.mass) for one in recipe.inputs]
    steps = [(scenario.operations.code(step.operation), step.intensity) for step in recipe.steps]
    forward, backward = (
        evaluate_recipe(scenario, inputs, order).properties for order in (steps, steps[::-1])
    )
    leading = int(np.argmax(forward[:-1]))
    return 1 - backward[leading] / forward[leading]


def _biomes(plot: Plot, recipe: Recipe) -> int:
    """How many terrains are the main home of a real share of the recipe."""
    ground, resources = plot.portfolio.ground, plot.portfolio.scenario.resources
    least = _REAL_SHARE * sum(one.mass for one in recipe.inputs)
    codes = [resources.code(one.resource) for one in recipe.inputs if one.mass >= least]
    return len(
        {np.bincount(ground["terrain"][ground["resource"] == code], minlength=1).argmax() for code in codes}
    )


def _against_chance(space: Space, plots: Sequence[Plot], winners: Winners) -> Iterator[Finding]:
    rng, best = np.random.default_rng(0), winners.sensing["performance"]
    trial, vectors = _alone(plots, best), rng.random((10 * _RANDOM_DESIGNS, GAINS.stop))
    top = trial.performance()[0]
    yield Finding("best performance", top, most=0.95)
    yield Finding(
        "  with a constant controller", _alone(plots, winners.constant["performance"]).performance()[0]
    )
    peak = max(_alone(plots, one).services.max() for one in winners.sensing.values())
    yield Finding("highest service of any winner, in any 16 ticks", peak, most=0.95)
    drawn = [one for one in space.candidates(vectors[:_RANDOM_DESIGNS]) if one.buildable]
    median = float(np.median(_scattered(plots, drawn, rng)))
    yield Finding("median random design", median)
    yield Finding("  as a share of the best", median / top, most=0.25)
    useful = space.materials(vectors)[:, MaterialSlot.UTILITY] >= space.scenario.materials.utility_gate
    yield Finding("share of random recipes that pass the utility gate", useful.mean(), most=0.3)
    moved = _scattered(plots, [best] * _RANDOM_DESIGNS, rng)
    yield Finding("best design on the median site, as a share of its own", np.median(moved) / top, most=0.9)


def _specialists(space: Space, plots: Sequence[Plot], winners: Winners) -> Iterator[Finding]:
    for slot, name in enumerate(Services._fields):
        sensing, constant = (_alone(plots, found[name]).services[..., 0, slot] for found in winners[::-1])
        yield Finding(name, sensing.mean(), least=0.3)
        yield Finding("  in its worst 16 ticks, averaged over weathers", sensing.min(axis=1).mean())
        yield Finding("  with a constant controller", constant.mean())
    recipes = [winners.sensing[name].artifact.recipe for name in Services._fields]
    yield Finding(
        "fewest biomes in a specialist's recipe", min(_biomes(plots[0], one) for one in recipes), least=2
    )
    losses = [_reordering(space.scenario, recipe) for recipe in recipes]
    yield Finding("median loss of a specialist's property, steps reversed", np.median(losses), least=0.1)
    yield Finding("  least loss", min(losses))


def _portfolios(plots: Sequence[Plot], winners: Winners) -> Iterator[Finding]:
    constant, six = (_assay(plots, [found[name] for name in Services._fields]) for found in winners)
    yield Finding("held-out resilience of six specialists", six)
    yield Finding("  with constant controllers", constant)
    yield Finding("  gain from sensing", six / constant - 1, least=0.2)
    constant, single = (max(_assay(plots, [one]) for one in found.values()) for found in winners)
    yield Finding("held-out resilience of the best single design", single)
    yield Finding("  as a share of six specialists", single / six, most=0.7)
    yield Finding("  with a constant controller", constant)
    yield Finding("  gain from sensing", single / constant - 1, least=0.2)


def measure(space: Space, plots: Sequence[Plot], winners: Winners) -> list[Finding]:
    return [
        *_against_chance(space, plots, winners),
        *_specialists(space, plots, winners),
        *_portfolios(plots, winners),
    ]
