"""Builds the map that a scenario, a size and a seed stand for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from swarmworld_env.scenarios.canvas import Canvas
from swarmworld_env.scenarios.regions import largest_region
from swarmworld_env.scenarios.scenario import Scenario
from swarmworld_env.scenarios.schema import FieldSpec
from swarmworld_env.scenarios.shapes import Mask
from swarmworld_env.scenarios.slots import Resource
from swarmworld_env.scenarios.values import ScenarioError

MIN_SIDE = 16
MAX_SIDE = 2048
MAX_DRAWS = 32
JITTER_STREAM = 0x6A6974

Codes = NDArray[np.uint8]
Amounts = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Layout:
    """A world before its first tick. Arrays are indexed [y, x]."""

    terrain: Codes
    resource: Codes
    facility: Codes
    walkable: Mask
    spawn_region: Mask  # the largest four-connected walkable area
    mass: Amounts
    capacity: Amounts
    regrowth: Amounts
    fields: Amounts  # [field, y, x]
    disturbance_centers: list[tuple[int, int]]  # x, y
    facilities: list[tuple[int, int, int]]  # code, x, y, in file order


class _UnplayableError(Exception):
    """A layout breaks the invariant that the message names."""


def generate_world(scenario: Scenario, width: int, height: int, seed: int) -> Layout:
    """The same arguments always give the same layout. A jittered one that cannot be played is redrawn."""
    if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
        raise ScenarioError(f"width and height should be {MIN_SIDE} to {MAX_SIDE}, got {width}x{height}")
    if seed < 0:
        raise ScenarioError(f"the seed should be 0 or more, got {seed}")
    for draw in range(MAX_DRAWS):
        jitter_rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(JITTER_STREAM, draw)))
        canvas = Canvas(scenario.variation, width, height, jitter_rng)
        try:
            return _draw(scenario, canvas, np.random.default_rng(seed))
        except _UnplayableError as error:
            fault = f"{error} (in the last of {MAX_DRAWS} draws)" if canvas.varied else str(error)
        if not canvas.varied:
            break
    raise ScenarioError(f"{scenario.id} at {width}x{height} with seed {seed}: {fault}")


def draw_weather(walkable: Mask, count: int, seed: int) -> tuple[list[tuple[int, int]], list[int]]:
    """Fresh centres (x, y) for `count` disturbances, at least one, and the order in which they strike."""
    rng = np.random.default_rng(seed)
    centers = _draw_centers(walkable if walkable.any() else ~walkable, count, rng)
    return centers, rng.permutation(count).tolist()


def _draw(scenario: Scenario, canvas: Canvas, rng: np.random.Generator) -> Layout:
    """The order of the draws from `rng` is part of the format."""
    terrain = np.full((canvas.height, canvas.width), scenario.geometry.base_terrain, np.uint8)
    for feature in scenario.geometry.features:
        terrain[canvas.cover(feature.shape, rng)] = feature.terrain
    walkable = np.array([entry.walkable for entry in scenario.terrains]).take(terrain)
    spawn_region = largest_region(walkable)
    if (share := spawn_region.mean()) < 0.25:
        raise _UnplayableError(
            f"the largest walkable area covers {share:.1%} of the map, and should cover 25%"
        )
    facility, facilities = _place_facilities(scenario, canvas, walkable, spawn_region)
    resource, (mass, capacity, regrowth) = _lay_deposits(scenario, canvas, walkable, rng)
    for code, _ in scenario.default_recipe.inputs if scenario.default_recipe else ():
        if not (spawn_region & (resource == code) & (capacity > 0)).any():
            raise _UnplayableError(
                f"the default recipe needs {scenario.resources.ids[code]}, "
                "but no deposit of it lies in the largest walkable area"
            )
    fields = np.empty((len(scenario.fields), *terrain.shape), np.float32)
    for index, field in enumerate(scenario.fields):
        fields[index] = _initial_field(field, canvas, terrain, rng)
    centers = _draw_centers(walkable, len(scenario.disturbances), rng)
    return Layout(
        terrain,
        resource,
        facility,
        walkable,
        spawn_region,
        mass,
        capacity,
        regrowth,
        fields,
        centers,
        facilities,
    )


def _place_facilities(
    scenario: Scenario, canvas: Canvas, walkable: Mask, spawn_region: Mask
) -> tuple[Codes, list[tuple[int, int, int]]]:
    facility, free = np.zeros(walkable.shape, np.uint8), walkable.copy()
    placed = []
    for index, placement in enumerate(scenario.placements):
        name = f"placements[{index}] ({scenario.facilities.ids[placement.facility]})"
        x, y = canvas.cell(placement)
        if not free[y, x]:
            rows, columns = np.nonzero(free)
            if not rows.size:
                raise _UnplayableError(f"no free walkable cell is left for {name}")
            nearest = ((columns - x) ** 2 + (rows - y) ** 2).argmin()
            x, y = int(columns[nearest]), int(rows[nearest])
        if not spawn_region[y, x]:
            raise _UnplayableError(f"{name} at ({x}, {y}) is cut off from the largest walkable area")
        facility[y, x], free[y, x] = placement.facility, False
        placed.append((placement.facility, x, y))
    return facility, placed


def _lay_deposits(
    scenario: Scenario, canvas: Canvas, walkable: Mask, rng: np.random.Generator
) -> tuple[Codes, Amounts]:
    """The resource of each cell, and its mass, capacity and regrowth."""
    resource = np.zeros(walkable.size, np.uint8)
    stocks = np.zeros((3, walkable.size), np.float32)
    mass, capacity, regrowth = stocks
    for deposit in scenario.deposits:
        cells = np.flatnonzero(canvas.cover(deposit.shape, rng) & walkable)
        spread = deposit.capacity_variation
        room = deposit.capacity * rng.uniform(1 - spread, 1 + spread, cells.size)
        mass[cells] = room * rng.uniform(*deposit.initial_fill, cells.size)
        resource[cells], capacity[cells], regrowth[cells] = deposit.resource, room, deposit.regrowth
    stocks *= resource != Resource.NONE  # a deposit of NONE clears the ground
    return resource.reshape(walkable.shape), stocks.reshape(3, *walkable.shape)


def _initial_field(
    field: FieldSpec, canvas: Canvas, terrain: Codes, rng: np.random.Generator
) -> NDArray[np.float64]:
    initial = field.initial
    values = initial.constant + initial.gradient_x * canvas.u + initial.gradient_y * canvas.v
    for radial in initial.radial:
        distance = radial.squared_distance(*canvas.coordinates(radial.jitter))
        values += radial.amplitude * np.exp(-distance / (2 * max(1e-6, radial.sigma) ** 2))
    if initial.noise:
        values += rng.normal(0.0, initial.noise, terrain.shape)
    values += np.array(initial.terrain_offsets).take(terrain)
    return values.clip(*field.range)


def _draw_centers(walkable: Mask, count: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    cells = np.flatnonzero(walkable)
    chosen = cells[rng.choice(cells.size, min(max(1, count), cells.size), replace=False)]
    width = walkable.shape[1]
    return [(cell % width, cell // width) for cell in chosen.tolist()]
