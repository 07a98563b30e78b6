"""One picture of a world, with a blank margin, from which each agent's grid is cut row by row."""

import numpy as np

from swarmworld_env.engine.artifacts import health
from swarmworld_env.engine.codes import Sensor
from swarmworld_env.engine.constants import PATCH, SIGHT
from swarmworld_env.engine.geography import is_visible, square
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.numeric.rows import WORDS, Strip
from swarmworld_env.engine.schema import Array, Table
from swarmworld_env.engine.state import Agent, Artifact
from swarmworld_env.engine.world import World

CHANNELS = (
    *("terrain", "resource", "facility", "stock"),
    *("temperature", "solar", "moisture", "nutrients"),
    *("contamination", "agents", "artifact_health", "artifact_performance"),
)
TOP = 127
STOCK_PER_MASS = 25
PER_AGENT = 16

AGENT_BITS = 0xFF << 8
ARTIFACT_BITS = 0xFF << 16
_CROWD = TOP // PER_AGENT * PER_AGENT

_SPAN = range(-SIGHT, SIGHT + 1)
AROUND = np.array(
    sorted(((x, y) for y in _SPAN for x in _SPAN), key=lambda to: (max(map(abs, to)), sum(map(abs, to))))
)
"""The offsets of the cells in sight, nearest first."""


@rule
def spot(world: World, x: int, y: int) -> int:
    """The first word of a cell."""
    return ((int(y) + SIGHT) * (int(world.rules.width) + 2 * SIGHT) + int(x) + SIGHT) * WORDS


@rule
def is_open(world: World, canvas: Array, x: int, y: int) -> bool:
    """Whether a cell in sight is walkable."""
    terrain = int(canvas[spot(world, x, y)]) & TOP
    return bool((terrain > 0) & (world.rules.walkable[max(0, terrain - 1)] > 0))


@rule
def paint_ground(world: World, ground: Array) -> None:
    """What only a disturbance can change. Terrain counts from 1, so that 0 is off the grid."""
    for site in range(len(world.cells)):
        cell = world.cells[site]
        ground[site] = 1 + int(cell.terrain) | int(cell.resource) << 8 | int(cell.facility) << 16


@rule
def _field(world: World, role: Sensor, first: int) -> tuple[Array, np.float32, np.float32]:
    field = world.rules.roles[role.value]
    limits = world.field_rules[field]
    return world.fields[field][first:], np.float32(limits.low), np.float32(TOP / (limits.high - limits.low))


@rule
def _level(field: tuple[Array, np.float32, np.float32], x: int) -> int:
    values, low, scale = field
    return int(np.int32((values[x] - low) * scale + np.float32(0.5))) & TOP


@rule
def _paint_row(world: World, y: int, ground: Array, canvas: Array) -> None:
    first = y * int(world.rules.width)
    heat, sun = _field(world, Sensor.TEMPERATURE, first), _field(world, Sensor.SOLAR, first)
    wet, soil = _field(world, Sensor.MOISTURE, first), _field(world, Sensor.NUTRIENTS, first)
    poison, below, row = (
        _field(world, Sensor.CONTAMINATION, first),
        ground[first:],
        canvas[spot(world, 0, y) :],
    )
    for x in range(world.rules.width):
        row[WORDS * x] = below[x]
        row[WORDS * x + 1] = (
            _level(heat, x) | _level(sun, x) << 8 | _level(wet, x) << 16 | _level(soil, x) << 24
        )
        row[WORDS * x + 2] = _level(poison, x)


@rule
def _looks(artifact: Artifact) -> int:
    return max(1, int(health(artifact.body) * TOP)) << 16 | int(artifact.performance * TOP) << 24


@rule
def paint(world: World, ground: Array, canvas: Array) -> None:
    width, north, south = int(world.rules.width), int(world.rules.height), 0
    for row in range(len(world.agents)):
        _, _, top, bottom = square(world, world.agents[row], SIGHT)
        north, south = min(north, top), max(south, bottom)
    for y in range(north, south):
        _paint_row(world, y, ground, canvas)
    # Rows that nobody sees are left stale, and what is added to them here is never read.
    y = 0
    for row in range(1, world.header.deposits):
        deposit = world.deposits[row]
        while deposit.cell >= (y + 1) * width:  # deposits are in the order of their cells
            y += 1
        stock = min(TOP, int(deposit.mass * STOCK_PER_MASS))
        canvas[spot(world, deposit.cell - y * width, y)] |= stock << 24
    for row in range(len(world.agents)):
        agent = world.agents[row]
        word = spot(world, agent.x, agent.y) + 2
        if agent.present and canvas[word] & AGENT_BITS < _CROWD << 8:
            canvas[word] += PER_AGENT << 8
    for place in range(world.header.sizes.living if world.rules.see_artifacts else 0):
        artifact = world.artifacts[world.living[place]]
        canvas[spot(world, artifact.x, artifact.y) + 2] |= _looks(artifact)


@rule
def cut(world: World, agent: Agent, strips: Table[Strip], grid: Table[Strip]) -> None:
    """`strips[cell]` is the canvas from that cell eastwards."""
    for line in range(PATCH):
        grid[line] = strips[(int(agent.y) + line) * (int(world.rules.width) + 2 * SIGHT) + int(agent.x)]
    if world.rules.see_artifacts:
        return
    west, east, north, south = square(world, agent, SIGHT)
    for y in range(north, south):
        for x in range(west, east):
            artifact = world.artifacts[world.cells[y * int(world.rules.width) + x].artifact]
            if is_visible(world, agent, artifact):
                words = grid[y - int(agent.y) + SIGHT].words
                words[(x - int(agent.x) + SIGHT) * WORDS + 2] |= _looks(artifact)
