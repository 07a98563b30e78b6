"""From heads to a recipe, a geometry and a controller.

Where the action names an example, index 0 of a design head means "as in the example".
"""

from swarmworld_env.engine.codes import NONE, Actuator, Op
from swarmworld_env.engine.constants import CHANNELS, GRAMS, MICRO, REQUEST_CAP, RESOURCES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.numeric.examples import shows_geometry
from swarmworld_env.engine.numeric.heads import (
    GAINS,
    INTENSITIES,
    LEVELS,
    OPERATIONS,
    RULES,
    SHARES,
    STEPS,
    THRESHOLDS,
    Choice,
    Comparison,
)
from swarmworld_env.engine.numeric.places import known_operations
from swarmworld_env.engine.state import Action, Agent, Note, Program, Recipe
from swarmworld_env.engine.world import World

_MOST_OF_ONE_INPUT = 20 * GRAMS  # as in a plan's recipe


@rule
def _add_step(recipe: Recipe, operation: int, intensity: float) -> None:
    recipe.operations[recipe.steps], recipe.intensities[recipe.steps] = operation, intensity
    recipe.steps += 1


@rule
def write_recipe(world: World, agent: Agent, choice: Choice, example: int, recipe: Recipe) -> None:
    """`example` is the row of a batch, or NONE. A recipe left without steps gets the first one known."""
    model = world.batches[example].recipe
    for resource in range(1, RESOURCES):
        held, share = int(agent.inventory[resource]), choice.share[resource - 1]
        wanted = int(model.masses[resource]) if share == 0 and example != NONE else int(held * SHARES[share])
        recipe.masses[resource] = min(wanted, held, _MOST_OF_ONE_INPUT)
    for step in range(STEPS):
        if choice.operation[step]:
            _add_step(recipe, choice.operation[step] - 1, INTENSITIES[choice.intensity[step]])
        elif step < model.steps:
            _add_step(recipe, int(model.operations[step]), model.intensities[step])
    known = known_operations(world, agent)
    for operation in range(OPERATIONS):
        if recipe.steps == 0 and known >> operation & 1:
            _add_step(recipe, operation, INTENSITIES[choice.intensity[0]])


@rule
def write_geometry(world: World, choice: Choice, example: Note, action: Action) -> None:
    model = world.artifacts[example.artifact].body.geometry
    for channel in range(CHANNELS):
        level = choice.geometry[channel]
        inherited = level == 0 and shows_geometry(example)
        action.geometry[channel] = model[channel] if inherited else LEVELS[channel, level]


@rule
def _emit(action: Action, op: int, target: int, left: int, right: int, constant: int) -> None:
    line = action.command.instructions
    action.code[line, 0], action.code[line, 1] = op, target
    action.code[line, 2], action.code[line, 3] = left, right
    action.constants[line] = constant
    action.command.instructions += 1


@rule
def _write_rule(choice: Choice, place: int, action: Action) -> None:
    actuator, comparison = choice.actuator[place] - 1, choice.comparison[place]
    gain = GAINS[choice.gain[place]] * (1.0 if actuator == Actuator.SET_OPENING else REQUEST_CAP)
    _emit(action, Op.CONST.value, 0, 0, 0, int(gain * MICRO + 0.5))
    if comparison != Comparison.ALWAYS:
        op = Op.GT.value if comparison <= Comparison.BELOW else Op.SUB.value
        left = 1 if comparison == Comparison.ABOVE or comparison == Comparison.EXCESS else 2
        _emit(action, Op.SENSE.value, 1, choice.sensor[place], 0, 0)
        _emit(action, Op.CONST.value, 2, 0, 0, int(THRESHOLDS[choice.threshold[place]] * MICRO + 0.5))
        _emit(action, op, 1, left, 3 - left, 0)
        _emit(action, Op.MUL.value, 0, 0, 1, 0)
    _emit(action, Op.ACTUATE.value, actuator, 0, 0, 0)


@rule
def write_program(world: World, choice: Choice, example: Program, action: Action) -> None:
    """The example was itself written here, so each of its rules stands alone and ends in `actuate`."""
    line, end = int(example.start), int(example.start + example.length)
    for place in range(RULES):
        if choice.actuator[place]:
            _write_rule(choice, place, action)
        while line < end:
            old = world.code[line]
            line += 1
            if not choice.actuator[place]:
                _emit(action, int(old.op), int(old.target), int(old.left), int(old.right), int(old.constant))
            if old.op == Op.ACTUATE:
                break
