"""Trials of designs: built at tick 0, left to grow for a day, then put through the held-out assay."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import swarmworld_env as sw
from benchmarks.landscape.candidates import HABITAT, Candidate
from swarmworld_env.assay import ASSAY_TICKS
from swarmworld_env.engine.constants import LEADING_WEIGHT, WINDOW
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import PER_TOTAL
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.freezing import thaw
from swarmworld_env.portfolio import FrozenArtifact, Portfolio
from swarmworld_env.scenarios import FIELD_ROLES

GROWING_TICKS = 128
_SPACING, _BED_SPACING = 2, 6
_BED_FALLOFF = 0.6  # along each axis: about what a random site feels of a disturbance

Cell = tuple[int, int]


class Trial(NamedTuple):
    services: Array
    """[weather, window of 16 ticks, artifact, service]"""

    def means(self) -> Array:
        """[artifact, service]"""
        return self.services.mean(axis=(0, 1))

    def performance(self) -> Array:
        """[artifact], averaged over the assay."""
        ranked = np.sort(self.services)
        return (LEADING_WEIGHT * ranked[..., -1] + (1 - LEADING_WEIGHT) * ranked[..., -2]).mean(axis=(0, 1))

    def balance(self) -> Array:
        """[artifact]: the balanced coverage that each would give by itself."""
        return 0.5 * (self.services.mean(axis=-1) + self.services.min(axis=-1)).mean(axis=(0, 1))


def empty_world(scenario: str, seed: int) -> Portfolio:
    env = sw.parallel_env(scenario=scenario, n_agents=1)
    env.reset(seed=seed)
    return env.freeze()


class Plot:
    """One world with no agents, and the weather seeds to try designs under."""

    def __init__(self, portfolio: Portfolio, weather: Sequence[int]) -> None:
        self.portfolio, self.weather = portfolio, list(weather)
        ground, fields = portfolio.ground, portfolio.scenario.fields
        walkable = np.array([terrain.walkable for terrain in portfolio.scenario.terrains])[ground["terrain"]]
        ys, xs = np.nonzero(walkable[::_SPACING, ::_SPACING])
        self.cells: list[Cell] = list(zip((xs * _SPACING).tolist(), (ys * _SPACING).tolist(), strict=True))
        # The fields are read once they have settled, with no weather.
        settled = self._grow([], self.weather[:1]).tables["fields"][0].reshape(len(fields), *walkable.shape)
        rows = [[field.id for field in fields].index(FIELD_ROLES[role]) for role in HABITAT]
        low, high = np.array([fields[row].range for row in rows]).T
        self.habitats = (settled[rows][:, ys * _SPACING, xs * _SPACING].T - low) / (high - low)

    def sites(self, candidates: Sequence[Candidate]) -> list[Cell]:
        """For each in turn, the free cell that is most like its habitat."""
        wanted = np.array([candidate.habitat for candidate in candidates])
        gaps, chosen = (self.habitats**2).sum(axis=1) - 2 * wanted @ self.habitats.T, []
        for gap in gaps:
            chosen.append(int(gap.argmin()))
            gaps[:, chosen[-1]] = np.inf
        return [self.cells[index] for index in chosen]

    def _thaw(self, artifacts: Sequence[FrozenArtifact], weather: Sequence[int]) -> Simulation:
        return thaw(self.portfolio, weather, ASSAY_TICKS, artifacts=artifacts)

    def _grow(self, artifacts: Sequence[FrozenArtifact], weather: Sequence[int]) -> Simulation:
        simulation = self._thaw(artifacts, weather)
        simulation.tables["header"]["weather_start"] += GROWING_TICKS
        simulation.advance(GROWING_TICKS)
        return simulation

    def grow(self, candidates: Sequence[Candidate], cells: Sequence[Cell] | None = None) -> Simulation:
        """The candidates, in one world for each weather seed, on the eve of the assay."""
        placed = zip(candidates, cells or self.sites(candidates), strict=True)
        return self._grow(
            [one.artifact.model_copy(update={"x": x, "y": y}) for one, (x, y) in placed], self.weather
        )

    def trial(self, candidates: Sequence[Candidate], cells: Sequence[Cell] | None = None) -> Trial:
        """Each candidate's own services. They share the world, as a society's artifacts do."""
        simulation, windows = self.grow(candidates, cells), []
        for _ in range(ASSAY_TICKS // WINDOW):
            simulation.advance(WINDOW)
            rows = simulation.tables["artifacts"][:, 1 : len(candidates) + 1]
            windows.append(rows["totals"] * rows["alive"][..., None] * PER_TOTAL)
        return Trial(np.stack(windows, axis=1))

    def coverage(self, candidates: Sequence[Candidate]) -> Array:
        """[weather, tick, service]: the assay's coverage by these candidates together."""
        simulation = self.grow(candidates)
        simulation.advance(ASSAY_TICKS)
        return simulation.tables["series"]


class Bed(Plot):
    """A world that is one cell's ground throughout, and that weather strikes evenly.

    A whole generation can be compared in it at once, with no luck of the site. Nothing is reported from it.
    """

    def __init__(self, plot: Plot, cell: Cell) -> None:
        ground, (x, y) = dict(plot.portfolio.ground), cell
        for name in ("terrain", "fields"):
            ground[name] = np.broadcast_to(ground[name][..., y, x, None, None], ground[name].shape).copy()
        super().__init__(replace(plot.portfolio, ground=ground), plot.weather[:1])
        self.cells = [(x, y) for x, y in self.cells if x % _BED_SPACING == y % _BED_SPACING == _SPACING]

    def sites(self, candidates: Sequence[Candidate]) -> list[Cell]:
        return self.cells[: len(candidates)]

    def _thaw(self, artifacts: Sequence[FrozenArtifact], weather: Sequence[int]) -> Simulation:
        simulation = super()._thaw(artifacts, weather)
        simulation.tables["falloff"][:] = _BED_FALLOFF
        return simulation
