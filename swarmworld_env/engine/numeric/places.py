"""The remembered places that `move_to` can name."""

from swarmworld_env.engine.codes import NONE, Feature
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.numeric.heads import STATION, TESTING
from swarmworld_env.engine.state import Agent
from swarmworld_env.engine.workshop import is_finished
from swarmworld_env.engine.world import World
from swarmworld_env.scenarios import Facility, Terrain

_FACILITIES = len(Facility)
_YARD = Feature.TERRAIN + Terrain.FOUNDRY
_TESTER = Feature.FACILITY + Facility.TESTER
_TEST_GROUND = Feature.TERRAIN + Terrain.TEST_FIELD


@rule
def is_known(agent: Agent, feature: int) -> bool:
    return bool(agent.landmarks[feature, 0] >= 0)


@rule
def known_operations(world: World, agent: Agent) -> int:
    """A bit for each operation that some remembered place supports."""
    operations = int(world.rules.terrain_operations[Terrain.FOUNDRY.value]) * is_known(agent, _YARD)
    for facility in range(1, _FACILITIES):
        known = is_known(agent, Feature.FACILITY + facility)
        operations |= int(world.rules.facility_operations[facility]) * known
    return operations


@rule
def _walk(agent: Agent, feature: int) -> int:
    x, y = int(agent.landmarks[feature, 0]), int(agent.landmarks[feature, 1])
    return abs(x - int(agent.x)) + abs(y - int(agent.y)) if x >= 0 else 1 << 30


@rule
def _nearer(agent: Agent, first: int, second: int) -> int:
    return second if _walk(agent, second) < _walk(agent, first) else first


@rule
def _station(world: World, agent: Agent, row: int) -> int:
    batch, nearest = world.batches[row], STATION
    if row == NONE or is_finished(batch):
        return nearest
    operation = int(batch.recipe.operations[batch.progress])
    for facility in range(1, _FACILITIES):
        if world.rules.facility_operations[facility] >> operation & 1:
            nearest = _nearer(agent, nearest, Feature.FACILITY + facility)
    if world.rules.terrain_operations[Terrain.FOUNDRY.value] >> operation & 1:
        nearest = _nearer(agent, nearest, _YARD)
    return nearest


@rule
def landmark_of(world: World, agent: Agent, place: int, batch: int) -> int:
    """The agent's landmark that a place stands for, given the row of the batch at hand. It may be unknown."""
    if place == STATION:
        return _station(world, agent, batch)
    return _nearer(agent, _TESTER, _TEST_GROUND) if place == TESTING else place
