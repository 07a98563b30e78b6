"""The program registry, and the verbs `install_program` and `fork_program`."""

from swarmworld_env.engine.codes import LAST, NOBODY, NONE, Actuator, Fact, NoteKind, Op, Outcome, Verb
from swarmworld_env.engine.constants import REGISTERS
from swarmworld_env.engine.facts import mix, recall, record
from swarmworld_env.engine.inspection import reach
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import learn, source_of, write_note
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.state import Action, Agent, Event, Note
from swarmworld_env.engine.world import World


@rule
def fingerprint_of(code: Array, constants: Array, length: int) -> int:
    """The engine's name for a program. Users see the SHA-256 of its text instead."""
    fingerprint = 0
    for line in range(length):
        word = int(constants[line])
        for part in range(4):
            word = word * 256 + int(code[line, part])
        fingerprint = mix(fingerprint, word)
    return fingerprint + 1


@rule
def _behaviour(world: World, action: Action) -> int:
    """A fingerprint of the expressions that reach the actuators, whatever registers carry them."""
    symbols, zero = world.bench.symbols, mix(Op.CONST.value, 0)
    for slot in range(len(symbols)):
        symbols[slot] = zero
    for line in range(action.command.instructions):
        op, target = int(action.code[line, 0]), int(action.code[line, 1])
        left, right = int(action.code[line, 2]), int(action.code[line, 3])
        if op == Op.SENSE:
            symbols[target] = mix(mix(op, 1), left)
        elif op == Op.CONST:
            symbols[target] = mix(op, int(action.constants[line]) * 16)
        elif op == Op.COPY:
            symbols[target] = symbols[left]
        elif op == Op.ACTUATE:
            # Requests add up, while only the last opening counts.
            earlier = 0 if target == Actuator.SET_OPENING else int(symbols[REGISTERS + target])
            symbols[REGISTERS + target] = mix(mix(earlier, op), symbols[left])
        else:
            symbols[target] = mix(mix(mix(op, 1), symbols[left]), symbols[right])
    behaviour = 0
    for slot in range(REGISTERS, len(symbols)):
        behaviour = mix(behaviour, symbols[slot])
    return behaviour


@rule
def _register(world: World, agent: Agent, action: Action, parent: int) -> int:
    length = int(action.command.instructions)
    fingerprint, sizes = fingerprint_of(action.code, action.constants, length), world.header.sizes
    row = recall(world, Fact.PROGRAM_ID, NOBODY, fingerprint)
    if row != NONE:
        return row
    row = int(sizes.programs)
    sizes.programs += 1
    record(world, Fact.PROGRAM_ID, NOBODY, fingerprint, row)
    program = world.programs[row]
    program.fingerprint, program.behaviour = fingerprint, _behaviour(world, action)
    program.start, program.length = sizes.code, length
    program.author, program.tick, program.parent = agent.row, world.header.tick, parent
    if parent != NONE:
        inert = program.behaviour == world.programs[parent].behaviour
        program.depth = world.programs[parent].depth + (0 if inert else 1)
    for line in range(length):
        instruction = world.code[sizes.code + line]
        instruction.op, instruction.target = action.code[line, 0], action.code[line, 1]
        instruction.left, instruction.right = action.code[line, 2], action.code[line, 3]
        instruction.constant = action.constants[line]
    sizes.code += length
    return row


@rule
def load_program(world: World, agent: Agent, action: Action, note: Note, attempt: Event) -> None:
    """Put the action's program on the note's artifact, and complete the note that records it."""
    note.program = _register(world, agent, action, int(note.parent))
    note.reused = source_of(world, agent, Fact.KNOWS_PROGRAM, int(note.program))
    if note.basis == NONE and note.kind == NoteKind.INSTALLATION:
        note.basis = note.reused
    note.inert = note.parent != NONE and (
        world.programs[note.program].behaviour == world.programs[note.parent].behaviour
    )
    artifact = world.artifacts[note.artifact]
    artifact.program, artifact.installation = note.program, attempt.note
    artifact.installed, artifact.driven = world.header.tick, 0
    agent.last_program = note.program


@rule
def install(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    """Replace a controller. A fork also names a parent that the agent knows, and must differ from it."""
    command = action.command
    row, parent, basis = reach(world, agent, command.artifact), NONE, NONE
    if row == NONE:
        return Outcome.OUT_OF_REACH
    if command.instructions == 0:
        return Outcome.UNKNOWN_PROGRAM
    if command.verb == Verb.FORK_PROGRAM:
        parent = recall(world, Fact.PROGRAM_ID, NOBODY, command.parent)
        if command.parent == LAST:
            parent = int(agent.last_program)
        basis = source_of(world, agent, Fact.KNOWS_PROGRAM, parent)
        if basis == NONE:
            return Outcome.UNKNOWN_PROGRAM
        child = fingerprint_of(action.code, action.constants, int(command.instructions))
        if child == world.programs[parent].fingerprint:
            return Outcome.SAME_PROGRAM
    note = write_note(world, agent, NoteKind.INSTALLATION, attempt)
    note.artifact, note.parent, note.basis = row, parent, basis
    load_program(world, agent, action, note, attempt)
    learn(world, int(agent.row), int(attempt.note))
    attempt.artifact = row
    return Outcome.OK
