"""Which verbs could succeed for an agent where it stands, judged only from what it knows."""

from swarmworld_env.engine.codes import NOBODY, NONE, Verb
from swarmworld_env.engine.constants import MAX_BATCHES, MIN_BUILT, MIN_FORMULATED, RESOURCES, TOUCH
from swarmworld_env.engine.geography import (
    artifact_in_touch,
    can_test_at,
    is_visible,
    operations_at,
    underfoot,
)
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.matter import harvestable, total
from swarmworld_env.engine.state import Agent
from swarmworld_env.engine.turns import FREE_VERBS
from swarmworld_env.engine.workshop import is_finished, supports_next_step
from swarmworld_env.engine.world import World


def _bits(*verbs: Verb) -> int:
    return sum(1 << verb for verb in verbs)


_ANYWHERE = _bits(Verb.WAIT, Verb.MOVE, Verb.MOVE_TO, Verb.INSPECT, Verb.MESSAGE, Verb.CLAIM_TASK)
_ON_ARTIFACTS = _bits(Verb.REPAIR, Verb.DISMANTLE, Verb.INSTALL_PROGRAM, Verb.FORK_PROGRAM)


@rule
def _bit(verb: Verb, legal: bool) -> int:
    return 1 << verb.value if legal else 0


@rule
def legal_verbs(world: World, agent: Agent, nearest_agent: int) -> int:
    """A bit for each verb. `nearest_agent` is the distance to the nearest other in sight, or NOBODY."""
    return legal_given(world, agent, nearest_agent, artifact_in_touch(world, agent, NONE) != NONE)


@rule
def legal_given(world: World, agent: Agent, nearest_agent: int, touches_artifact: bool) -> int:
    cell, carried = underfoot(world, agent), total(agent.inventory)
    has_room, operations = carried < world.rules.inventory, operations_at(world, cell)
    can_mix = carried >= MIN_FORMULATED and agent.batches[MAX_BATCHES - 1] == NONE
    has_evidence = agent.last_evidence != NONE or agent.lessons != NONE
    verbs = _ANYWHERE | (_ON_ARTIFACTS if touches_artifact else 0)
    verbs |= _bit(Verb.HARVEST, has_room and harvestable(world, agent) > 0)
    verbs |= _bit(Verb.DEPOSIT, cell.depot != NONE and carried > 0)
    verbs |= _bit(Verb.WITHDRAW, has_room and total(world.depots[cell.depot].masses) > 0)
    verbs |= _bit(Verb.FORMULATE, can_mix)
    verbs |= _bit(Verb.COMBINE_DESIGN, can_mix and world.header.last_publication != NONE)
    verbs |= _bit(Verb.PUBLISH, has_evidence)
    verbs |= _bit(Verb.TEACH, has_evidence and nearest_agent != NOBODY)
    verbs |= _bit(Verb.TRADE, carried > 0 and NOBODY < nearest_agent <= TOUCH)
    for resource in range(RESOURCES):
        verbs |= _bit(Verb.METABOLIZE, agent.inventory[resource] > 0 and world.rules.food[resource] > 0)
    for slot in range(MAX_BATCHES):
        if agent.batches[slot] != NONE:
            batch = world.batches[agent.batches[slot]]
            vacant = cell.region != NONE and not is_visible(world, agent, world.artifacts[cell.artifact])
            verbs |= _bit(Verb.PROCESS, supports_next_step(operations, batch))
            verbs |= _bit(Verb.TEST, is_finished(batch) and can_test_at(cell))
            verbs |= _bit(Verb.BUILD, is_finished(batch) and batch.mass >= MIN_BUILT and vacant)
    if world.rules.energy and agent.energy == 0:
        verbs &= FREE_VERBS
    return verbs & int(world.rules.verbs)
