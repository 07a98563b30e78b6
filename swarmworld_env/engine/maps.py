"""Each agent's sparse map of what it has seen, and its landmarks."""

from swarmworld_env.engine.codes import NONE, Fact, Feature
from swarmworld_env.engine.constants import SECTOR, SIGHT
from swarmworld_env.engine.facts import recall, record
from swarmworld_env.engine.geography import is_visible, square
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Agent, Sector
from swarmworld_env.engine.world import World

_WORTH_A_TRIP = 0.1


@rule
def survey_sight(world: World, agent: Agent) -> None:
    west, east, north, south = square(world, agent, SIGHT)
    survey(world, agent, west, east, north, south)


@rule
def survey(world: World, agent: Agent, west: int, east: int, north: int, south: int) -> None:
    """Enter a rectangle of cells on the agent's map."""
    for top in range(north - north % SECTOR, south, SECTOR):
        for left in range(west - west % SECTOR, east, SECTOR):
            sector = _sector(world, agent, left, top)
            for y in range(max(north, top), min(south, top + SECTOR)):
                for x in range(max(west, left), min(east, left + SECTOR)):
                    _survey_cell(world, agent, sector, x, y)


@rule
def _sector(world: World, agent: Agent, left: int, top: int) -> Sector:
    key = top * int(world.rules.width) + left
    row = recall(world, Fact.MAPPED_SECTOR, agent.row, key)
    if row == NONE:
        row = int(world.header.sizes.sectors)
        world.header.sizes.sectors += 1
        record(world, Fact.MAPPED_SECTOR, agent.row, key, row)
        sector = world.sectors[row]
        sector.x, sector.y, sector.previous = left, top, agent.sector
        agent.sector = row
        agent.sectors += 1
    return world.sectors[row]


@rule
def _survey_cell(world: World, agent: Agent, sector: Sector, x: int, y: int) -> None:
    cell, tick = world.cells[y * int(world.rules.width) + x], int(world.header.tick)
    _mark(agent, sector, Feature.TERRAIN + int(cell.terrain), x, y, 1, tick)
    if cell.resource != NONE:
        tenths = min(255, int(world.deposits[cell.deposit].mass / _WORTH_A_TRIP))
        _mark(agent, sector, Feature.RESOURCE + int(cell.resource), x, y, tenths, tick)
    if cell.facility != NONE:
        _mark(agent, sector, Feature.FACILITY + int(cell.facility), x, y, 1, tick)
    seen = cell.artifact != NONE and is_visible(world, agent, world.artifacts[cell.artifact])
    _mark(agent, sector, Feature.ARTIFACT.value, x, y, 1 if seen else 0, tick)


@rule
def _mark(agent: Agent, sector: Sector, feature: int, x: int, y: int, amount: int, tick: int) -> None:
    """A sector keeps its richest example of a feature, and a landmark the nearest. Zero erases."""
    offset = 1 + (y - sector.y) * SECTOR + x - sector.x
    if sector.cells[feature] == offset or amount >= max(1, sector.amounts[feature]):
        sector.cells[feature] = offset if amount else 0
        sector.amounts[feature] = amount
        sector.ticks[feature] = tick
    known_x, known_y = int(agent.landmarks[feature, 0]), int(agent.landmarks[feature, 1])
    if amount == 0:
        if known_x == x and known_y == y:
            agent.landmarks[feature, 0] = -1
        return
    walk = abs(x - agent.x) + abs(y - agent.y)
    if known_x < 0 or walk < abs(known_x - agent.x) + abs(known_y - agent.y):
        agent.landmarks[feature, 0] = x
        agent.landmarks[feature, 1] = y
