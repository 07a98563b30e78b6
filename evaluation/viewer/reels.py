"""What changes during a stored run, and during its assay, as arrays over time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swarmworld_env.evaluation.stored import StoredRun
from swarmworld_env.records.columns import Array, Grid
from swarmworld_env.records.snapshots import ARTIFACT_PERIOD
from swarmworld_env.render.scene import Strike
from swarmworld_env.scenarios import SERVICES

SCORES = ("frontier", "best", "resilience", *SERVICES)
BODY = ("health", *SERVICES)


class Samples(NamedTuple):
    ticks: Array
    values: Array  # [tick, ...]

    def latest(self, tick: int) -> int:
        """The index of the latest sample, or else of the first."""
        return max(0, int(np.searchsorted(self.ticks, tick, "right")) - 1)

    def at(self, tick: int) -> Array:
        return np.asarray(self.values[self.latest(tick)])


@dataclass(frozen=True)
class Reel:
    """The assay's ticks follow on from the run's. Where the members are isolated, the world axis
    ends with one more, for all of them together: the pooled scores and the mean ground.
    """

    name: str
    origin: int  # the tick that its own clock calls 0
    member: int | None  # the one isolated member that it follows
    strikes: list[Strike]
    positions: Samples | None  # [agent, (x, y)]
    terrain: Samples  # [y, x]
    stock: Samples  # [world, deposit], as a share of capacity
    fields: Samples  # [world, field, y, x] at evenly spaced cells, as a share of the field's range
    scores: Samples  # [world, SCORES]
    bodies: Samples  # [artifact, BODY], zero where it is not alive
    endings: Array  # [artifact]: the last tick at which it stands, or infinity

    @property
    def first(self) -> int:
        return int(self.scores.ticks[0])

    @property
    def last(self) -> int:
        return int(self.scores.ticks[-1])


def read_reels(run: StoredRun) -> list[Reel]:
    """The society, and then the assay if the run holds one."""
    positions, terrain = run.grid("positions"), _terrain(run, "", 0, run.layout["terrain"])
    endings = np.array([np.inf if tick is None else tick for tick in run.columns("artifacts")["ended"]])
    society = Reel(
        name="society",
        origin=0,
        member=None,
        positions=Samples(positions.axes["tick"], _stacked(positions, ("x", "y"), axis=-1)),
        terrain=terrain,
        strikes=_strikes(run, "", 0),
        **_samples(run, "", 0),
        endings=endings,
    )
    setting = next(run.rows("assay_setting"), None)
    if setting is None:
        return [society]
    assay = Reel(
        name="assay",
        origin=run.ticks,
        member=setting["member"] if is_isolated(run) else None,
        positions=None,
        terrain=_terrain(run, "assay_", run.ticks, terrain.values[-1]),
        strikes=_strikes(run, "assay_", run.ticks),
        **_samples(run, "assay_", run.ticks),
        endings=np.minimum(endings, run.ticks + _last_standing(run, setting["ticks"])),
    )
    return [society, assay]


def is_isolated(run: StoredRun) -> bool:
    return "pooled_scores" in run.table_names


def deposit_cells(run: StoredRun) -> Array:
    """The flat index of each deposit's cell."""
    return np.flatnonzero(run.layout["resource"])


def _stacked(grid: Grid, names: tuple[str, ...], axis: int) -> Array:
    return np.stack([grid.values[name] for name in names], axis, dtype=np.float32)


def _with_mean(worlds: Array) -> Array:
    return worlds if worlds.shape[1] == 1 else np.concatenate([worlds, worlds.mean(1, keepdims=True)], 1)


def _samples(run: StoredRun, prefix: str, origin: int) -> dict[str, Samples]:
    scores, fields, resources = (run.grid(prefix + name) for name in ("scores", "fields", "resources"))
    levels = _stacked(scores, SCORES, axis=-1)
    if levels.shape[1] > 1:
        levels = np.concatenate([levels, _stacked(run.grid("pooled_scores"), SCORES, axis=-1)[:, None]], 1)
    specs = run.scenario.fields
    low, high = np.array([field.range for field in specs], np.float32).T[..., None, None]
    planes = _stacked(fields, tuple(field.id for field in specs), axis=2)
    masses, cells = _stacked(resources, ("mass",), axis=0)[0], deposit_cells(run)
    stock = np.zeros((*masses.shape[:2], len(cells)), np.float32)
    _, stored, wanted = np.intersect1d(resources.axes["cell"], cells, return_indices=True)
    stock[..., wanted] = masses[..., stored] / np.maximum(run.layout["capacity"].flat[cells[wanted]], 1e-9)
    return {
        "scores": Samples(origin + scores.axes["tick"], levels),
        "fields": Samples(
            origin + fields.axes["tick"], _with_mean((planes - low) / np.maximum(high - low, 1e-9))
        ),
        "stock": Samples(origin + resources.axes["tick"], _with_mean(stock)),
        "bodies": _bodies(run, prefix, origin, scores.axes["tick"][[0, -1]]),
    }


def _states(run: StoredRun, prefix: str) -> tuple[dict[str, Array], list[int]]:
    """The stored states of artifacts, and the row of the artifact that each belongs to."""
    rows = {name: row for row, name in enumerate(run.columns("artifacts")["id"])}
    states = run.columns(f"{prefix}artifact_states")
    return states, [rows[name] for name in states["artifact"]]


def _bodies(run: StoredRun, prefix: str, origin: int, ends: Array) -> Samples:
    states, rows = _states(run, prefix)
    ticks = np.union1d(ends, states["tick"])
    bodies = np.zeros((len(ticks), len(run.columns("artifacts")["id"]), len(BODY)), np.float32)
    bodies[np.searchsorted(ticks, states["tick"]), rows] = np.stack([states[name] for name in BODY], -1)
    return Samples(origin + ticks, bodies)


def _last_standing(run: StoredRun, ticks: int) -> Array:
    """The assay logs no collapses, so an artifact stands until the first sample that lacks it."""
    states, rows = _states(run, "assay_")
    seen = np.zeros(len(run.columns("artifacts")["id"]), int)
    np.maximum.at(seen, rows, states["tick"])
    missed = (seen // ARTIFACT_PERIOD + 1) * ARTIFACT_PERIOD
    return np.select([seen == ticks, seen > 0], [np.inf, np.minimum(missed, ticks) - 1], 0)


def _strikes(run: StoredRun, prefix: str, origin: int) -> list[Strike]:
    kinds = [entry.id for entry in run.scenario.disturbances]
    return [
        Strike(origin + row["tick"], kinds.index(row["disturbance"]), row["x"], row["y"])
        for row in run.rows(f"{prefix}disturbances")
    ]


def _terrain(run: StoredRun, prefix: str, origin: int, start: Array) -> Samples:
    planes = {origin: start}
    for change in run.rows(f"{prefix}terrain_changes"):
        tick = origin + change["tick"] + 1
        if tick not in planes:
            planes[tick] = planes[max(planes)].copy()
        planes[tick][change["y"], change["x"]] = run.legend["terrain"].index(change["terrain"])
    return Samples(np.array(list(planes)), np.stack(list(planes.values())))
