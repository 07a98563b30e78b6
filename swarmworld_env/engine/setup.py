"""Turning a scenario, settings and generated layouts into tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swarmworld_env.engine.codes import MATTER_VERBS, NOBODY, Account, Verb
from swarmworld_env.engine.constants import FULL_ENERGY, GRAMS, SERVICES
from swarmworld_env.engine.contract import Contract
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.world import MEMBERS
from swarmworld_env.scenarios import FIELD_ROLES, Layout, Scenario, Terrain

FIELD_ACCOUNTS = {
    FIELD_ROLES["moisture"]: Account.GROUND_WATER,
    FIELD_ROLES["nutrients"]: Account.NUTRIENTS,
    FIELD_ROLES["contamination"]: Account.CONTAMINATION,
}
_SPAWN_STREAM = 1
# Tabulated sines and exponentials are rounded, so that maths libraries agree on them.
_DECIMALS = 9


@dataclass(frozen=True)
class Settings:
    """The numbers of a protocol that the engine needs."""

    n_agents: int
    width: int
    height: int
    macroturn: int
    plan_limit: int
    queue_rows: int
    """The most actions that an agent hands in at once."""
    aligned: bool
    contract: Contract
    inventory: float
    harvest_rate: float
    disturbance_interval: int
    disturbance_intensity: float
    energy: bool
    logs_everything: bool
    """Otherwise the log holds only the events that provenance needs."""

    @property
    def members(self) -> int:
        """Worlds in one society."""
        return 1 if self.contract.shared_world else self.n_agents

    @property
    def verbs(self) -> tuple[Verb, ...]:
        removed = self.contract.removed_verbs() | (set() if self.energy else {Verb.METABOLIZE})
        return tuple(verb for verb in Verb if verb not in removed)

    def phase(self, index: int) -> int:
        return 0 if self.aligned else index % self.macroturn


def grams(mass: float) -> int:
    return round(mass * GRAMS)


def blank(name: str, *shape: int) -> Array:
    return np.zeros(shape, MEMBERS[name].dtype)


def repeat(table: Array, times: int) -> Array:
    """Each world's part of a table, several times over. numpy would copy records field by field."""
    rows = table.reshape(len(table), -1).view(np.uint8).repeat(times, axis=0)
    return rows.view(table.dtype).reshape(len(rows), *table.shape[1:])


def _bits(codes: Sequence[int]) -> int:
    return sum(1 << code for code in set(codes))


def shared_tables(scenario: Scenario, settings: Settings) -> dict[str, Array]:
    fields, kinds, model = scenario.fields, scenario.disturbances, scenario.materials
    width, height = settings.width, settings.height
    rules = blank("rules", 1)
    for name, value in {
        "width": width,
        "height": height,
        "macroturn": settings.macroturn,
        "plan_limit": settings.plan_limit,
        "queue_rows": settings.queue_rows,
        "inventory": grams(settings.inventory),
        "harvest_rate": grams(settings.harvest_rate),
        "intensity": settings.disturbance_intensity,
        "utility_gate": model.utility_gate,
        "energy": settings.energy,
        "verbs": _bits(settings.verbs),
        "logged": _bits(list(Verb) if settings.logs_everything else MATTER_VERBS),
        "logs_failures": settings.logs_everything,
        "read_programs": settings.contract.read_programs,
        "see_artifacts": settings.contract.see_artifacts,
        "roles": [[field.id for field in fields].index(role) for role in FIELD_ROLES.values()],
        "walkable": [terrain.walkable for terrain in scenario.terrains],
        "terrain_operations": [_bits(terrain.operations) for terrain in scenario.terrains],
        "facility_operations": [_bits(facility.operations) for facility in scenario.facilities],
        "composition": [resource.composition for resource in scenario.resources],
        "food": [resource.energy for resource in scenario.resources],
    }.items():
        rules[name] = value

    field_rules = blank("field_rules", 1, len(fields))
    for row, field in zip(field_rules[0], fields, strict=True):
        row.low, row.high = field.range
        row.diffusion, row.decay, row.sources = field.diffusion, field.decay, field.sources
        row.day_cycle, row.account = field.day_cycle, FIELD_ACCOUNTS.get(field.id, -1)
        row.still = not (field.diffusion or field.decay or any(field.sources))
        row.scale = 2.0 ** (29 - math.frexp(max(map(abs, (*field.range, *field.sources))))[1])

    disturbances = blank("disturbances", 1, len(kinds))
    for row, kind in zip(disturbances[0], kinds, strict=True):
        row.terrain = -1 if kind.terrain_transform is None else kind.terrain_transform
        row.threshold, row.damage = kind.transform_threshold, kind.artifact_damage
        row.resource_deltas = kind.resource_deltas
    sigmas = np.maximum(1.0, np.array([kind.radius for kind in kinds]) * min(width, height))
    falloff = np.exp(-0.5 * (np.arange(max(width, height)) / sigmas[:, None]) ** 2)
    deltas = np.array([kind.field_deltas for kind in kinds], float).reshape(1, len(kinds), len(fields))
    return {
        "rules": rules,
        "field_rules": field_rules,
        "disturbances": disturbances,
        "field_deltas": deltas,
        "falloff": falloff.round(_DECIMALS)[None],
        "inland": (np.arange(width * height + 1) % width > 0)[None],
        "material_code": np.array(model.code)[None],
        "material_sections": np.array(model.sections)[None],
        "material_constants": np.array(model.registers)[None],
    }


def daylight_table(scenario: Scenario, ticks: int) -> Array:
    table = blank("daylight", 1, ticks, len(scenario.fields))
    for column, field in enumerate(scenario.fields):
        if field.day_cycle:
            wave = 0.5 + 0.5 * np.sin(2 * np.pi * np.arange(ticks) / field.period)
            table[0, :, column] = np.clip(field.night + field.amplitude * wave.round(_DECIMALS), *field.range)
    return table


def scratch_tables(scenario: Scenario, settings: Settings, threads: int) -> dict[str, Array]:
    cells = settings.width * settings.height
    return {
        "bench": blank("bench", threads),
        "plane": blank("plane", threads, cells + 2 * settings.width),
        "visits": blank("visits", threads, cells),
        "frontier": blank("frontier", threads, 2, 2 * cells),
        "material_registers": blank("material_registers", threads, len(scenario.materials.registers)),
    }


def land_tables(scenario: Scenario, settings: Settings, layouts: Sequence[Layout]) -> dict[str, Array]:
    """One world for each layout, with no agents."""
    count, area, kinds = len(layouts), settings.width * settings.height, len(scenario.disturbances)
    lodes = [np.flatnonzero(layout.resource) for layout in layouts]
    workspaces = max(int(((one.terrain == Terrain.FOUNDRY) | (one.facility > 0)).sum()) for one in layouts)
    if any(kind.terrain_transform == Terrain.FOUNDRY for kind in scenario.disturbances):
        workspaces = area
    header, cells, weather = (
        blank("header", count),
        blank("cells", count, area),
        blank("weather", count, kinds),
    )
    deposits = blank("deposits", count, 1 + max(map(len, lodes)))
    for world, (layout, lode) in enumerate(zip(layouts, lodes, strict=True)):
        for name in ("terrain", "resource", "facility"):
            cells[name][world] = getattr(layout, name).ravel()
        cells["deposit"][world, lode] = 1 + np.arange(len(lode))
        rows = deposits[world, 1 : 1 + len(lode)]
        rows["cell"] = lode
        for name in ("mass", "capacity", "regrowth"):
            rows[name] = getattr(layout, name).ravel()[lode]
        header["deposits"][world] = 1 + len(lode)
        set_weather(weather[world], range(kinds), layout.disturbance_centers)
    cells["occupant"] = NOBODY
    header["weather_start"] = header["weather_interval"] = settings.disturbance_interval
    header["weather_count"] = np.iinfo(np.int32).max if kinds and settings.disturbance_interval else 0
    return {
        "header": header,
        "cells": cells,
        "fields": np.stack([layout.fields.reshape(-1, area) for layout in layouts]),
        "deposits": deposits,
        "depots": blank("depots", count, 1 + workspaces),
        "weather": weather,
        "sources": blank("sources", count, len(scenario.fields), area),
        "journal": blank("journal", count),
        "series": blank("series", count, 1, SERVICES),
    }


def set_weather(weather: Array, order: Sequence[int], centers: Sequence[tuple[int, int]]) -> None:
    for turn, (strike, kind) in enumerate(zip(weather, order, strict=True)):
        strike.kind = kind
        strike.x, strike.y = centers[turn % len(centers)]


def spawn_cells(layout: Layout, seed: int, count: int) -> Array:
    """The first cells of one permutation, so that smaller populations nest in larger ones."""
    cells = np.random.default_rng([seed, _SPAWN_STREAM]).permutation(np.flatnonzero(layout.spawn_region))
    return np.resize(cells, count)


def agent_tables(settings: Settings, spawns: Array) -> dict[str, Array]:
    """Tables for the agents at `spawns`, [society, agent], spread over each society's worlds."""
    shape = (len(spawns) * settings.members, settings.n_agents // settings.members)
    agents = blank("agents", *shape)
    indices = np.tile(np.arange(settings.n_agents), len(spawns)).reshape(shape)
    agents["row"], agents["index"] = np.arange(shape[1]), indices
    agents["phase"] = np.resize([settings.phase(index) for index in range(settings.n_agents)], shape)
    agents["y"], agents["x"] = np.divmod(spawns.reshape(shape), settings.width)
    agents["present"], agents["incoming"] = True, -1
    agents["energy"] = FULL_ENERGY if settings.energy else 0.0
    agents["landmarks"][..., 0] = -1
    return {
        "agents": agents,
        "queue": blank("queue", shape[0], shape[1] * settings.queue_rows),
        "attempts": blank("attempts", *shape),
        "nearby": blank("nearby", *shape, 4),
    }
