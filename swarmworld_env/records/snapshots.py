"""A world's changing state as a trace's records: agents and scores on every tick, the rest now and then."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from swarmworld_env.engine.constants import GRAMS, WINDOW
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import PER_TOTAL
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.records.chronicle import id_names
from swarmworld_env.records.columns import Columns, labelled, packed
from swarmworld_env.records.entries import Services
from swarmworld_env.records.ids import agent_name
from swarmworld_env.records.trace import Record

ARTIFACT_PERIOD = WINDOW
"""A service is a mean over this many ticks, so the snapshots leave none out."""
FIELD_SAMPLES = 30_000
"""Most cells, over all members, at which a snapshot samples the fields."""

Entries = Iterator[tuple[str, Record]]
_SCORE_SCALE, _STATE_SCALE, _MASS_SCALE, _FIELD_LEVELS = 100_000, 1000, 20, 100
_BODY = ("maturity", "water", "reserve", "opening")


def layout(simulation: Simulation) -> Entries:
    """The land before the first tick, and where and when each agent starts."""
    scenario, settings, tables = simulation.scenario, simulation.settings, simulation.tables
    cells, grid = tables["cells"][0], (settings.height, settings.width)
    legend = {
        "terrain": scenario.terrains.ids,
        "resource": scenario.resources.ids,
        "facility": scenario.facilities.ids,
    }
    planes = {name: packed(cells[name].reshape(grid)) for name in legend}
    planes["walkable"] = packed((cells["region"] != 0).reshape(grid))
    for name in ("mass", "capacity", "regrowth"):
        planes[name] = packed(tables["deposits"][name][0, cells["deposit"]].reshape(grid), 1e6)
    yield "layout", {"planes": planes, "legend": legend}
    agents = tables["agents"].reshape(-1)
    names = [agent_name(index) for index in agents["index"].tolist()]
    members = np.repeat(np.arange(simulation.count), tables["agents"].shape[1]).tolist()
    starts = {name: agents[name].tolist() for name in ("x", "y", "phase")}
    yield "agents", {"columns": {"agent": names, "member": members, **starts}}


def ground(simulation: Simulation, tick: int, first_member: int = 0) -> Entries:
    """The fields at evenly spaced cells, and the mass in every deposit."""
    settings, tables = simulation.settings, simulation.tables
    cells = simulation.count * settings.width * settings.height
    stride = min(max(2, math.ceil(math.sqrt(cells / FIELD_SAMPLES))), settings.width, settings.height)
    xs, ys = (list(range(stride // 2, side, stride)) for side in (settings.width, settings.height))
    planes = tables["fields"].reshape(simulation.count, -1, settings.height, settings.width)
    sampled = planes[None, :, :, ys[0] :: stride, xs[0] :: stride]
    axes = {"tick": [tick], "member": list(range(first_member, first_member + simulation.count))}
    fields = {
        field.id: packed(sampled[:, :, column], _FIELD_LEVELS / (field.range[1] - field.range[0] or 1))
        for column, field in enumerate(simulation.scenario.fields)
    }
    yield "fields", {"axes": axes | {"y": ys, "x": xs}, "columns": fields}
    deposits = tables["deposits"][:, 1 : tables["header"]["deposits"][0]]
    masses = {"mass": packed(deposits["mass"][None], _MASS_SCALE)}
    yield "resources", {"axes": axes | {"cell": packed(deposits["cell"][0])}, "columns": masses}


def terrain_changes(simulation: Simulation, tick: int, known: Array) -> Columns:
    """The cells whose terrain differs from `known`, which is then brought up to date."""
    terrain = simulation.tables["cells"]["terrain"][0]
    changed = np.flatnonzero(terrain != known)
    known[:] = terrain
    y, x = np.divmod(changed, simulation.settings.width)
    became = labelled(terrain[changed], simulation.scenario.terrains.ids)
    return {"tick": [tick] * len(changed), "x": packed(x), "y": packed(y), "terrain": became}


def score_columns(scores: Array) -> Columns:
    """From the engine's scores, whose last axis is the tick."""
    series = dict(zip(Services._fields, np.moveaxis(scores["coverage"], -1, 0), strict=True))
    series |= {name: scores[name] for name in ("resilience", "best", "frontier")}
    return {name: packed(values, _SCORE_SCALE) for name, values in series.items()}


class ArtifactStates:
    """Collects snapshots of the live artifacts."""

    def __init__(self) -> None:
        self._taken: list[dict[str, Array]] = []

    def take(self, simulation: Simulation, tick: int) -> None:
        artifacts = simulation.tables["artifacts"]
        live, body = artifacts["alive"].nonzero(), artifacts["body"]
        self._taken.append(
            {
                "tick": np.full(len(live[0]), tick),
                "member": live[0],
                "row": live[1],
                "id": artifacts["id"][live],
                "performance": artifacts["performance"][live],
                **dict(zip(Services._fields, artifacts["totals"][live].T * PER_TOTAL, strict=True)),
                "health": 1 - body["damage"][live] - body["wear"][live],
                **{name: body[name][live] for name in _BODY},
            }
        )

    def drain(self, names: Sequence[str] | None = None, first_member: int = 0) -> Entries:
        """A thawed world holds no ids, so `names` gives them by row."""
        taken, self._taken = self._taken, []
        if not taken:
            return
        columns = {name: np.concatenate([one[name] for one in taken]) for name in taken[0]}
        # One artifact's states differ little, so they pack well side by side.
        order = np.lexsort((columns["row"], columns["member"]))
        columns = {name: column[order] for name, column in columns.items()}
        rows, (codes, places) = columns.pop("row"), np.unique(columns.pop("id"), return_inverse=True)
        stored = {
            "tick": packed(columns.pop("tick")),
            "member": packed(columns.pop("member") + first_member),
            "artifact": labelled(places, id_names("artifact", codes))
            if names is None
            else labelled(rows - 1, names),
            **{name: packed(column, _STATE_SCALE) for name, column in columns.items()},
        }
        yield "artifact_states", {"columns": stored}


class TickSeries:
    """Copies the agents and the scores on each tick, for up to `length` ticks between drains."""

    def __init__(self, simulation: Simulation, length: int) -> None:
        tables, self._simulation = simulation.tables, simulation
        self._sources = {name: tables["agents"][name] for name in ("x", "y", "inventory")}
        self._sources["scores"] = _as_numbers(tables["header"]["score"])
        if not simulation.settings.contract.shared_world:
            self._sources["pooled"] = _as_numbers(simulation.pooled)
        self._copies = {
            name: np.empty((length, *source.shape), source.dtype) for name, source in self._sources.items()
        }
        self._held = np.zeros_like(self._sources["inventory"])
        self._agents = [agent_name(index) for index in range(simulation.settings.n_agents)]
        self._ticks: list[int] = []

    def take(self, tick: int) -> None:
        for name, source in self._sources.items():
            self._copies[name][len(self._ticks)] = source
        self._ticks.append(tick)

    def drain(self) -> Entries:
        ticks, self._ticks = self._ticks, []
        if not ticks:
            return
        copies = {name: copy[: len(ticks)] for name, copy in self._copies.items()}
        places = {name: packed(copies[name].reshape(len(ticks), -1).T) for name in ("x", "y")}
        yield "positions", {"axes": {"agent": self._agents, "tick": ticks}, "columns": places}
        yield "inventories", {"columns": self._inventory_changes(ticks, copies["inventory"])}
        score = self._simulation.pooled.dtype
        axes: dict[str, Any] = {"member": list(range(self._simulation.count)), "tick": ticks}
        yield "scores", {"axes": axes, "columns": score_columns(copies["scores"].view(score)[..., 0].T)}
        if "pooled" in copies:
            pooled = score_columns(copies["pooled"].view(score).ravel())
            yield "pooled_scores", {"axes": {"tick": ticks}, "columns": pooled}

    def _inventory_changes(self, ticks: list[int], held: Array) -> Columns:
        before = np.concatenate([self._held[None], held[:-1]])
        self._held = held[-1].copy()
        changed = np.flatnonzero(held != before)
        at, agent, resource = np.unravel_index(changed, (len(ticks), len(self._agents), held.shape[-1]))
        return {
            "tick": packed(at + ticks[0]),
            "agent": labelled(agent, self._agents),
            "resource": labelled(resource, self._simulation.scenario.resources.ids),
            "mass": packed(held.ravel()[changed] / GRAMS, GRAMS),
        }


def _as_numbers(scores: Array) -> Array:
    """A live view of score rows as plain numbers, which copy several times faster."""
    return scores[:, None].view(np.float64)
