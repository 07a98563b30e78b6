"""Cells, distances and what can be reached from where."""

from swarmworld_env.engine.codes import NOBODY, NONE
from swarmworld_env.engine.constants import TOUCH
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Agent, Artifact, Cell
from swarmworld_env.engine.world import World
from swarmworld_env.scenarios import Facility, Terrain

STEP_X = (0, 1, 0, -1)
STEP_Y = (-1, 0, 1, 0)


@rule
def underfoot(world: World, agent: Agent) -> Cell:
    return world.cells[int(agent.y) * int(world.rules.width) + int(agent.x)]


@rule
def site_of(world: World, artifact: Artifact) -> int:
    return int(artifact.y) * int(world.rules.width) + int(artifact.x)


@rule
def distance(agent: Agent, x: int, y: int) -> int:
    """Sight, speech and touch reach over squares."""
    return max(abs(int(agent.x) - int(x)), abs(int(agent.y) - int(y)))


@rule
def square(world: World, agent: Agent, radius: int) -> tuple[int, int, int, int]:
    """The half-open ranges of x and of y within `radius` of the agent."""
    x, y = int(agent.x), int(agent.y)
    west, east = max(0, x - radius), min(int(world.rules.width), x + radius + 1)
    north, south = max(0, y - radius), min(int(world.rules.height), y + radius + 1)
    return west, east, north, south


@rule
def region_at(world: World, x: int, y: int) -> int:
    """NONE off the grid and on unwalkable ground."""
    if 0 <= x < world.rules.width and 0 <= y < world.rules.height:
        return int(world.cells[y * int(world.rules.width) + x].region)
    return NONE


@rule
def operations_at(world: World, cell: Cell) -> int:
    """A bit for each operation that this cell supports. Only a workspace supports any."""
    if cell.depot == NONE or (cell.facility == NONE and cell.terrain != Terrain.FOUNDRY):
        return 0
    return int(world.rules.terrain_operations[cell.terrain] | world.rules.facility_operations[cell.facility])


@rule
def can_test_at(cell: Cell) -> bool:
    return cell.facility == Facility.TESTER or cell.terrain == Terrain.TEST_FIELD


@rule
def is_visible(world: World, agent: Agent, artifact: Artifact) -> bool:
    return artifact.alive and (world.rules.see_artifacts or artifact.builder == agent.row)


@rule
def artifact_in_touch(world: World, agent: Agent, reference: int) -> int:
    """The row of the artifact with this id, if the agent can touch it. Any artifact will do for NONE."""
    west, east, north, south = square(world, agent, TOUCH)
    for y in range(north, south):
        for x in range(west, east):
            row = int(world.cells[y * int(world.rules.width) + x].artifact)
            artifact = world.artifacts[row]
            if row != NONE and reference in (NONE, artifact.id) and is_visible(world, agent, artifact):
                return row
    return NONE


@rule
def agent_within(world: World, agent: Agent, index: int, radius: int) -> int:
    """The row of the other agent with this public index, if it is near enough; else NOBODY."""
    row = int(index) - int(agent.index) + int(agent.row)
    if index < 0 or not 0 <= row < len(world.agents) or row == agent.row:
        return NOBODY
    other = world.agents[row]
    return row if other.present and distance(agent, other.x, other.y) <= radius else NOBODY


@rule
def arrive(world: World, agent: Agent) -> None:
    cell = underfoot(world, agent)
    agent.beside = cell.occupant
    cell.occupant = agent.row


@rule
def depart(world: World, agent: Agent) -> None:
    cell = underfoot(world, agent)
    if cell.occupant == agent.row:
        cell.occupant = agent.beside
        return
    before = world.agents[cell.occupant]
    while before.beside != agent.row:
        before = world.agents[before.beside]
    before.beside = agent.beside


@rule
def chart(world: World) -> None:
    """Derive what follows from the terrain: regions, depots, stations and field sources."""
    depots = 0
    for index in range(len(world.cells)):
        cell = world.cells[index]
        cell.region = -1 if world.rules.walkable[cell.terrain] else NONE
        depots = max(depots, int(cell.depot))
    world.header.stations = 0
    for index in range(len(world.cells)):
        cell = world.cells[index]
        if cell.region < 0:
            _flood(world, index)
        if cell.depot == NONE and (cell.facility != NONE or cell.terrain == Terrain.FOUNDRY):
            depots += 1
            cell.depot = depots
        world.header.stations |= operations_at(world, cell)
        for field in range(len(world.field_rules)):
            world.sources[field, index] = world.field_rules[field].sources[cell.terrain]
    for row in range(len(world.agents)):
        world.agents[row].route_length = 0


@rule
def _flood(world: World, start: int) -> None:
    width, pending = int(world.rules.width), world.frontier[0]
    world.cells[start].region = start + 1
    pending[0] = start
    count = 1
    while count:
        count -= 1
        here = int(pending[count])
        for direction in range(4):
            x, y = here % width + STEP_X[direction], here // width + STEP_Y[direction]
            if region_at(world, x, y) < 0:
                world.cells[y * width + x].region = start + 1
                pending[count] = y * width + x
                count += 1
