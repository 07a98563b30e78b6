"""From an agent's heads to the action row that a plan would have given. The engine then judges it alike."""

from swarmworld_env.engine.codes import LAST, NOBODY, NONE, UNKNOWN, Fact, Verb
from swarmworld_env.engine.constants import RESOURCES
from swarmworld_env.engine.facts import expect
from swarmworld_env.engine.geography import STEP_X, STEP_Y, region_at, underfoot
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.matter import room
from swarmworld_env.engine.numeric.canvas import AROUND
from swarmworld_env.engine.numeric.designs import write_geometry, write_program, write_recipe
from swarmworld_env.engine.numeric.examples import batch_shown, program_shown
from swarmworld_env.engine.numeric.gating import budget, carry_on, clock
from swarmworld_env.engine.numeric.heads import AMOUNTS, EXAMPLES, GROUND, SILENT, STRIDE, Choice, Example
from swarmworld_env.engine.numeric.places import is_known, landmark_of
from swarmworld_env.engine.numeric.rows import Board, Focus, Forms
from swarmworld_env.engine.prefetch import AHEAD, prefetch
from swarmworld_env.engine.programs import fingerprint_of
from swarmworld_env.engine.schedule import action_id
from swarmworld_env.engine.schema import Array, Table
from swarmworld_env.engine.state import Action, Agent, Command, Note
from swarmworld_env.engine.world import World

_BEYOND_COMMAND = sum(
    1 << verb
    for verb in (Verb.FORMULATE, Verb.COMBINE_DESIGN, Verb.BUILD, Verb.INSTALL_PROGRAM, Verb.FORK_PROGRAM)
)
_SURVEYING = sum(1 << verb for verb in (Verb.MOVE, Verb.MOVE_TO, Verb.INSPECT, Verb.HARVEST))
_NOTED = sum(
    1 << verb for verb in (Verb.INSPECT, Verb.MESSAGE, Verb.PUBLISH, Verb.INSTALL_PROGRAM, Verb.FORK_PROGRAM)
)


@kernel
def in_range(values: Array, sizes: Array) -> bool:
    """Whether each value is from 0 to below its size. `sizes` covers a whole number of actions."""
    signs = 0
    for start in range(0, len(values), len(sizes)):
        some = values[start : start + len(sizes)]
        for place in range(len(some)):
            signs |= some[place] | (sizes[place] - 1 - some[place])
    return signs >= 0


@rule
def decode(world: World, board: Board, focuses: Table[Focus], choices: Table[Choice], forms: Forms) -> None:
    """Queue the action of each agent that is due."""
    for row in range(len(world.agents)):
        agent, choice, focus = world.agents[row], choices[row], focuses[row]
        later = min(row + AHEAD, len(world.agents) - 1)
        prefetch(world.agents[later])
        prefetch(focuses[later])
        prefetch(world.queue[later].command)
        if choice.verb == SILENT:
            continue
        if not focus.due:
            board.ignored_actions += 1
            continue
        board.decisions += 1
        if agent.busy and choice.verb == Verb.WAIT:
            carry_on(agent, clock(agent, world.rules, int(world.header.tick))[0])
            continue
        action = world.queue[row]  # a numeric agent's queue is one row long
        # A pending row is hashed, so nothing of an earlier action may stay in it.
        if _BEYOND_COMMAND >> int(action.command.verb) & 1:
            world.queue[row] = forms.action
        action.command, action.cited[0] = forms.action.command, NONE
        _write(world, agent, board, focus, choice, action)
        agent.incoming = 1
        _prepare(world, agent, action)


@rule
def _prepare(world: World, agent: Agent, action: Action) -> None:
    """Fetch what the action will look up while the other agents' actions are decoded."""
    command, period = action.command, clock(agent, world.rules, int(world.header.tick))[0]
    if _NOTED >> int(command.verb) & 1:
        serial = (period + 1) * int(world.rules.plan_limit) - budget(agent, world.rules, period)
        expect(world, Fact.NOTE_ID, NOBODY, action_id(agent.index, serial))
    if _SURVEYING >> int(command.verb) & 1:
        for quarter in range(world.nearby.shape[1]):
            prefetch(world.sectors[world.nearby[agent.row, quarter]])
    if action.cited[0] > 0:
        expect(world, Fact.NOTE_ID, NOBODY, action.cited[0])
    if command.instructions:
        fingerprint = fingerprint_of(action.code, action.constants, int(command.instructions))
        expect(world, Fact.PROGRAM_ID, NOBODY, fingerprint)
        expect(world, Fact.PROGRAM_ID, NOBODY, command.parent)


@rule
def _write(world: World, agent: Agent, board: Board, focus: Focus, choice: Choice, action: Action) -> None:
    command, verb = action.command, choice.verb
    command.verb = verb
    if choice.reply:
        command.reply_to = world.notes[focus.message].id
    if verb == Verb.MOVE:
        command.direction = choice.direction
    elif verb == Verb.MOVE_TO:
        _aim(world, agent, choice, command)
    elif verb == Verb.INSPECT:
        command.artifact = NONE if choice.target == GROUND else _target(world, focus, choice)
    elif verb == Verb.HARVEST:
        command.amount = AMOUNTS[choice.amount]
    elif verb == Verb.MESSAGE or verb == Verb.CLAIM_TASK:
        command.amount = 1 + choice.signal
        if verb == Verb.MESSAGE and choice.partner:
            command.to = _partner(world, agent, focus, choice)
    elif verb == Verb.PUBLISH or verb == Verb.TEACH:
        # Reading a publication does not make its evidence one's own to cite.
        evidence = NONE if choice.example - 1 == Example.PUBLICATION else _example(focus, choice)
        evidence = evidence or agent.last_evidence or focus.examples[Example.LESSON.value]
        command.citations, action.cited[0] = (
            1,
            LAST if evidence == agent.last_evidence else world.notes[evidence].id,
        )
        command.to = _partner(world, agent, focus, choice) if verb == Verb.TEACH else NOBODY
    elif verb == Verb.DEPOSIT or verb == Verb.TRADE or verb == Verb.METABOLIZE:
        _portion(world, agent.inventory, choice, command)
        command.to = _partner(world, agent, focus, choice) if verb == Verb.TRADE else NOBODY
    elif verb == Verb.WITHDRAW:
        _portion(world, world.depots[underfoot(world, agent).depot].masses, choice, command)
        command.amount = min(int(command.amount), room(world, agent))
    elif verb == Verb.PROCESS or verb == Verb.TEST:
        command.batch = _batch(world, agent, choice)
    elif verb == Verb.REPAIR or verb == Verb.DISMANTLE:
        command.artifact = _target(world, focus, choice)
    elif verb != Verb.WAIT:
        _design(world, agent, board, focus, choice, action)


@rule
def _design(world: World, agent: Agent, board: Board, focus: Focus, choice: Choice, action: Action) -> None:
    command, example, reader = action.command, world.notes[_example(focus, choice)], int(agent.row)
    if command.verb == Verb.FORMULATE or command.verb == Verb.COMBINE_DESIGN:
        write_recipe(world, agent, choice, batch_shown(world, example, reader), action.recipe)
        if command.verb == Verb.COMBINE_DESIGN:
            command.citations = 2
            action.cited[0], action.cited[1] = world.notes[board.publication].id, world.notes[board.rival].id
        return
    program = program_shown(world, example, reader)
    if command.verb == Verb.BUILD:
        command.batch, command.described = _batch(world, agent, choice), True
        write_geometry(world, choice, example, action)
        _credit(world, example, action)
    else:
        command.artifact = _target(world, focus, choice)
    if command.verb == Verb.FORK_PROGRAM:
        for slot in range(EXAMPLES):
            if program == NONE:
                program = program_shown(world, world.notes[focus.examples[slot]], reader)
        command.parent = world.programs[program].fingerprint
    write_program(world, choice, world.programs[program], action)


@rule
def _credit(world: World, example: Note, action: Action) -> None:
    if example.artifact != NONE:
        action.command.citations, action.cited[0] = 1, world.artifacts[example.artifact].id


@rule
def _example(focus: Focus, choice: Choice) -> int:
    return int(focus.examples[choice.example - 1]) if choice.example else NONE


@rule
def _batch(world: World, agent: Agent, choice: Choice) -> int:
    return world.batches[agent.batches[choice.batch]].id or UNKNOWN


@rule
def _target(world: World, focus: Focus, choice: Choice) -> int:
    """The id of an artifact in touch, or NONE. To the verbs that need an artifact, GROUND is the first."""
    return world.artifacts[int(focus.artifacts[choice.target % GROUND])].id


@rule
def _partner(world: World, agent: Agent, focus: Focus, choice: Choice) -> int:
    """A public index. An empty slot names no agent, so an addressed message never turns into a broadcast."""
    slot = max(0, choice.partner - 1)
    place = focus.neighbours[slot] - 1
    if place < 0:
        return UNKNOWN
    skipped = int(slot > 0 and focus.neighbours[0] == focus.neighbours[slot])
    x, y = int(agent.x) + AROUND[place, 0], int(agent.y) + AROUND[place, 1]
    other = world.cells[y * int(world.rules.width) + x].occupant
    while other != NOBODY and (other == agent.row or skipped > 0):
        skipped -= int(other != agent.row)
        other = world.agents[other].beside
    return UNKNOWN if other == NOBODY else int(world.agents[other].index)


@rule
def _portion(world: World, masses: Array, choice: Choice, command: Command) -> None:
    """No more than there is. The default resource is the most plentiful that the verb can use."""
    resource = choice.resource
    for other in range(1, RESOURCES if resource == NONE else 0):
        usable = command.verb != Verb.METABOLIZE or world.rules.food[other] > 0
        if usable and masses[other] > masses[resource]:
            resource = other
    command.resource, command.amount = resource, min(AMOUNTS[choice.amount], int(masses[resource]))


@rule
def _aim(world: World, agent: Agent, choice: Choice, command: Command) -> None:
    """A place that is not known lies off the grid, and so has no path."""
    if choice.destination:
        landmark = landmark_of(world, agent, choice.destination - 1, int(agent.batches[choice.batch]))
        command.x = agent.landmarks[landmark, 0]
        command.y = agent.landmarks[landmark, 1] if is_known(agent, landmark) else -1
        return
    step_x, step_y = STEP_X[choice.direction], STEP_Y[choice.direction]
    for stride in range(STRIDE, 0, -1):
        command.x, command.y = int(agent.x) + stride * step_x, int(agent.y) + stride * step_y
        if region_at(world, int(command.x), int(command.y)) != NONE:
            return
