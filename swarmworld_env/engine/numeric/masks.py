"""The choices worth making for an agent that is due, judged only from what it knows."""

from swarmworld_env.engine.codes import NONE, Direction, Feature, Verb
from swarmworld_env.engine.constants import FEATURES, MAX_BATCHES, RESOURCES, TERRAINS
from swarmworld_env.engine.geography import STEP_X, STEP_Y
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.legality import legal_given
from swarmworld_env.engine.numeric.canvas import is_open
from swarmworld_env.engine.numeric.heads import EXAMPLES, GROUND, OPERATIONS, SLOTS, STEPS, Mask
from swarmworld_env.engine.numeric.places import known_operations
from swarmworld_env.engine.numeric.rows import Board, Features, Focus
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.state import Agent
from swarmworld_env.engine.world import World

_VERBS = len(Verb)
_DIRECTIONS = len(Direction)
_MIXING = 1 << Verb.FORMULATE | 1 << Verb.COMBINE_DESIGN


@rule
def mask_verbs(world: World, agent: Agent, board: Board, focus: Focus, nearest: int, mask: Mask) -> None:
    """The view's legal verbs, less those for which the heads could name no station, parent or authors."""
    verbs = legal_given(world, agent, nearest, focus.artifacts[0] != NONE)
    operations, programs = known_operations(world, agent), 0.0
    for slot in range(EXAMPLES):
        programs += focus.studied.example_program[slot]
    verbs &= ~(_MIXING if operations == 0 else 0)
    verbs &= ~(1 << Verb.COMBINE_DESIGN.value if board.rival == NONE else 0)
    verbs &= ~(1 << Verb.FORK_PROGRAM.value if programs == 0 else 0)
    for verb in range(1, _VERBS):
        mask.verb[verb] = verbs >> verb & 1
    for step in range(STEPS if verbs & _MIXING else 0):
        for operation in range(OPERATIONS):
            mask.operation[step, 1 + operation] = operations >> operation & 1


@rule
def mask_arguments(
    world: World, agent: Agent, focus: Focus, canvas: Array, seen: Features, mask: Mask
) -> None:
    for direction in range(1, _DIRECTIONS):
        x, y = int(agent.x) + STEP_X[direction], int(agent.y) + STEP_Y[direction]
        mask.direction[direction] = is_open(world, canvas, x, y)
    nearness, places, walkable = seen.place_nearness, mask.destination[1:], world.rules.walkable
    for place in range(FEATURES):
        places[place] = (nearness[place] > 0) & (nearness[place] < 1)  # known, and not underfoot
    for terrain in range(TERRAINS):
        places[Feature.TERRAIN + terrain] &= walkable[terrain]
    for resource in range(1, RESOURCES):
        mask.resource[resource] = seen.inventory[resource - 1] + seen.depot[resource - 1] > 0
    for slot in range(1, MAX_BATCHES):
        mask.batch[slot] = agent.batches[slot] != NONE
    for slot in range(SLOTS):
        mask.target[slot] = slot == 0 or focus.artifacts[slot] != NONE
        mask.partner[1 + slot] = focus.neighbours[slot] != NONE
    mask.target[GROUND], mask.reply[1] = focus.artifacts[0] != NONE, focus.message != NONE
    for slot in range(EXAMPLES):
        mask.example[1 + slot] = focus.examples[slot] != NONE
