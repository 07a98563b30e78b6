"""Each agent's sparse map of what it has seen, and its landmarks."""

from typing import NamedTuple

from swarmworld_env.engine.codes import NONE, Fact, Feature
from swarmworld_env.engine.constants import SECTOR, SIGHT
from swarmworld_env.engine.facts import recall, record
from swarmworld_env.engine.geography import is_visible, square
from swarmworld_env.engine.jit import inlined, rule
from swarmworld_env.engine.state import Agent, Sector
from swarmworld_env.engine.world import World

_WORTH_A_TRIP = 0.1


class _Spot(NamedTuple):
    x: int
    y: int
    offset: int  # 1 + its place in its sector
    walk: int  # from the agent
    tick: int


@rule
def survey_sight(world: World, agent: Agent) -> None:
    west, east, north, south = square(world, agent, SIGHT)
    survey(world, agent, west, east, north, south)


@rule
def survey(world: World, agent: Agent, west: int, east: int, north: int, south: int) -> None:
    """Enter a rectangle of cells on the agent's map."""
    for top in range(north - north % SECTOR, south, SECTOR):
        for left in range(west - west % SECTOR, east, SECTOR):
            part = max(west, left), min(east, left + SECTOR), max(north, top), min(south, top + SECTOR)
            _survey_part(world, agent, _sector(world, agent, left, top), part)


@rule
def _sector(world: World, agent: Agent, left: int, top: int) -> Sector:
    """Sight spans two sectors each way, so the four around the agent are found without a search."""
    quarter = left // SECTOR % 2 + top // SECTOR % 2 * 2
    row = int(world.nearby[agent.row, quarter])
    if row != NONE and world.sectors[row].x == left and world.sectors[row].y == top:
        return world.sectors[row]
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
    world.nearby[agent.row, quarter] = row
    return world.sectors[row]


@rule
def _survey_part(world: World, agent: Agent, sector: Sector, part: tuple[int, int, int, int]) -> None:
    west, east, north, south = part
    cells, deposits, tick, here = world.cells, world.deposits, int(world.header.tick), (agent.x, agent.y)
    width, sees_all, corner = (
        int(world.rules.width),
        world.rules.see_artifacts,
        int(sector.y) * SECTOR + int(sector.x),
    )
    for y in range(north, south):
        for x in range(west, east):
            cell = cells[y * width + x]
            walk = abs(x - int(here[0])) + abs(y - int(here[1]))
            spot = _Spot(x, y, 1 + y * SECTOR + x - corner, walk, tick)
            _mark(agent, sector, Feature.TERRAIN + int(cell.terrain), spot)
            if cell.resource != NONE:
                tenths = min(255, int(deposits[cell.deposit].mass / _WORTH_A_TRIP))
                _weigh(agent, sector, Feature.RESOURCE + int(cell.resource), spot, tenths)
            if cell.facility != NONE:
                _mark(agent, sector, Feature.FACILITY + int(cell.facility), spot)
            if cell.artifact != NONE and (
                sees_all or is_visible(world, agent, world.artifacts[cell.artifact])
            ):
                _mark(agent, sector, Feature.ARTIFACT.value, spot)
            else:
                _erase(agent, sector, Feature.ARTIFACT.value, spot)


@inlined
def _mark(agent: Agent, sector: Sector, feature: int, spot: _Spot) -> None:
    """A sector keeps the latest example of a feature, and a landmark the nearest."""
    sector.cells[feature], sector.amounts[feature], sector.ticks[feature] = spot.offset, 1, spot.tick
    _keep_nearer(agent, feature, spot)


@inlined
def _weigh(agent: Agent, sector: Sector, feature: int, spot: _Spot, amount: int) -> None:
    """Of a resource, a sector keeps the richest example."""
    if amount == 0:
        _erase(agent, sector, feature, spot)
        return
    if (sector.cells[feature] == spot.offset) | (amount >= sector.amounts[feature]):
        sector.cells[feature], sector.amounts[feature], sector.ticks[feature] = spot.offset, amount, spot.tick
    _keep_nearer(agent, feature, spot)


@inlined
def _keep_nearer(agent: Agent, feature: int, spot: _Spot) -> None:
    x, y = int(agent.landmarks[feature, 0]), int(agent.landmarks[feature, 1])
    if (x < 0) | (spot.walk < abs(x - int(agent.x)) + abs(y - int(agent.y))):
        agent.landmarks[feature, 0], agent.landmarks[feature, 1] = spot.x, spot.y


@inlined
def _erase(agent: Agent, sector: Sector, feature: int, spot: _Spot) -> None:
    if sector.cells[feature] == spot.offset:
        sector.cells[feature], sector.amounts[feature], sector.ticks[feature] = 0, 0, spot.tick
    if (agent.landmarks[feature, 0] == spot.x) & (agent.landmarks[feature, 1] == spot.y):
        agent.landmarks[feature, 0] = -1
