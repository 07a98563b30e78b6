"""Differential evolution over whole designs, with one engine run for each generation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.optimize import differential_evolution

from benchmarks.landscape.candidates import (
    BIASES,
    GAIN_OFF,
    GAINS,
    GEOMETRY,
    MASS,
    RECIPE,
    SITE,
    SUN_GAIN,
    Space,
)
from benchmarks.landscape.trials import Bed, Plot, Trial
from swarmworld_env.engine.constants import PROPERTIES
from swarmworld_env.engine.schema import Array
from swarmworld_env.scenarios import MaterialSlot

Goal = Callable[[Trial], Array]
"""A score for each artifact of a trial."""

POPULATION = 32
_ROUNDS = 3
_RECIPES_EACH = 4
_SCREENED, _SURVEYED = 640, 160
_GAINS_OFF = 0.7


def _evolve(score: Callable[[Array], Array], first: Array, generations: int, seed: int) -> Array:
    """The last population, best first."""
    result = differential_evolution(
        lambda columns: -score(columns.T),
        [(0, 1)] * first.shape[1],
        strategy="best1bin",
        init=first,
        maxiter=generations,
        mutation=(0.3, 0.9),
        recombination=0.5,
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=seed,
    )
    return result.population[np.argsort(result.population_energies)]


@dataclass(frozen=True)
class Search:
    space: Space
    plots: list[Plot]
    generations: int
    seed: int = 0

    @cached_property
    def recipes(self) -> Array:
        """Several separately evolved recipes for each property but quality. Searches start from these."""
        rng, found = np.random.default_rng(self.seed), []
        for attempt in range(_RECIPES_EACH * (PROPERTIES - 1)):
            slot = MaterialSlot.PROPERTIES + attempt % (PROPERTIES - 1)
            first = rng.random((POPULATION, RECIPE.stop))
            score = partial(self._property, slot)
            found.append(_evolve(score, first, 2 * self.generations, self.seed + attempt)[0])
        return np.array(found)

    def best(self, goal: Goal) -> tuple[Array, Array]:
        """The best vectors found with a constant controller, and with a sensing one.

        Each kind starts from the other's winner, so that neither loses for want of a good body.
        """
        first = self._climb(goal, None, sensing=True)
        constant = max(
            self._climb(goal, max(first, key=self._judge(goal)), sensing=False), key=self._judge(goal)
        )
        return constant, max(first + self._climb(goal, constant, sensing=True), key=self._judge(goal))

    def _judge(self, goal: Goal) -> Callable[[Array], float]:
        return lambda vector: sum(self._scores(goal, plot, vector[None])[0] for plot in self.plots)

    def _climb(self, goal: Goal, start: Array | None, *, sensing: bool) -> list[Array]:
        """Each round's winner. A round picks a site in the real worlds, then evolves the rest on its bed."""
        rng = np.random.default_rng(self.seed)
        drawn = self._draw(_SCREENED, rng)[:, : GAINS.stop if sensing else BIASES.stop]
        if start is None:
            best = drawn[self._scores(goal, self.plots[0], drawn).argmax()].copy()
        else:
            best = np.pad(start, (0, GAINS.stop), constant_values=GAIN_OFF)[: drawn.shape[1]]
        winners = []
        for turn in range(_ROUNDS):
            best[SITE] = self._survey(goal, best, rng)
            bed = Bed(self.plots[0], *self.plots[0].sites([self.space.candidate(best)]))
            for part in (slice(None), RECIPE, slice(MASS.start, GEOMETRY.stop), slice(BIASES.start, None)):
                first = rng.choice(drawn, POPULATION, replace=False)[:, part]
                first[0] = best[part]
                score, site = partial(self._varied, goal, bed, best, part), best[SITE].copy()
                best[part] = _evolve(score, first, self.generations // (2 * _ROUNDS), self.seed + turn)[0]
                best[SITE] = site
            winners.append(best.copy())
        return winners

    def _draw(self, count: int, rng: np.random.Generator) -> Array:
        """Plausible designs: good materials, real habitats, and controllers that mostly follow the sun."""
        drawn = rng.random((count, GAINS.stop))
        drawn[:, RECIPE] = rng.choice(self.recipes, count)
        drawn[:, SITE] = rng.choice(self.plots[0].habitats, count).clip(0, 1)
        drawn[:, BIASES] **= 2
        drawn[:, GAINS][rng.random(drawn[:, GAINS].shape) < _GAINS_OFF] = GAIN_OFF
        drawn[:, SUN_GAIN] = rng.uniform(0.7, 0.95, count)
        return drawn

    def _survey(self, goal: Goal, vector: Array, rng: np.random.Generator) -> Array:
        """The habitat that suits a design best, over all the worlds and their weather."""
        moved = np.tile(vector, (_SURVEYED, 1))
        moved[1:, SITE] = rng.choice(self.plots[0].habitats, _SURVEYED - 1).clip(0, 1)
        return moved[sum(self._scores(goal, plot, moved) for plot in self.plots).argmax(), SITE]

    def _property(self, slot: int, vectors: Array) -> Array:
        return self.space.materials(vectors)[:, slot]

    def _varied(self, goal: Goal, bed: Bed, vector: Array, part: slice, values: Array) -> Array:
        vectors = np.tile(vector, (len(values), 1))
        vectors[:, part] = values
        return self._scores(goal, bed, vectors)

    def _scores(self, goal: Goal, plot: Plot, vectors: Array) -> Array:
        candidates = self.space.candidates(vectors)
        groups = (candidates[first : first + POPULATION] for first in range(0, len(candidates), POPULATION))
        scores = np.concatenate([goal(plot.trial(group)) for group in groups])
        return scores * [candidate.buildable for candidate in candidates]
