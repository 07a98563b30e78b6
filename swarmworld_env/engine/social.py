"""Verbs that pass on words and evidence: `message`, `publish`, `teach` and `claim_task`."""

from swarmworld_env.engine.codes import NOBODY, NONE, Fact, NoteKind, Outcome
from swarmworld_env.engine.constants import LESSON_DEPTH, SPEECH
from swarmworld_env.engine.facts import record
from swarmworld_env.engine.geography import agent_within, square
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import add_link, find_note, learn, owns, write_note
from swarmworld_env.engine.state import Action, Agent, Command, Event
from swarmworld_env.engine.world import World


@rule
def answerable(world: World, agent: Agent, reference: int) -> int:
    """The row of the named message, if the agent sent or heard it."""
    row = find_note(world, reference, agent.last_message)
    note = world.notes[row]
    if row == NONE or note.kind != NoteKind.MESSAGE:
        return NONE
    for link in range(note.links, note.links + note.citations):
        if world.links[link].item == agent.row:
            return row
    return row if note.author == agent.row else NONE


@rule
def _deliver(world: World, row: int, hearer: Agent) -> None:
    hearer.inbox = add_link(world, int(hearer.row), row, int(hearer.inbox))
    world.notes[row].citations += 1


@rule
def message(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    addressee = agent_within(world, agent, command.to, SPEECH)
    if command.to != NOBODY and addressee == NOBODY:
        return Outcome.NOT_NEARBY
    note = write_note(world, agent, NoteKind.MESSAGE, attempt)
    note.to, note.basis = addressee, answerable(world, agent, command.reply_to)
    note.readings[0] = command.amount  # a numeric agent's signal, in place of text
    agent.last_message = attempt.note
    if addressee != NOBODY:
        _deliver(world, int(attempt.note), world.agents[addressee])
    else:
        west, east, north, south = square(world, agent, SPEECH)
        for y in range(north, south):
            for x in range(west, east):
                hearer = world.cells[y * int(world.rules.width) + x].occupant
                while hearer != NOBODY:
                    if hearer != agent.row:
                        _deliver(world, int(attempt.note), world.agents[hearer])
                    hearer = world.agents[hearer].beside
    attempt.to, attempt.amount = addressee, note.citations
    return Outcome.OK


@rule
def claim_task(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    write_note(world, agent, NoteKind.CLAIM, attempt).readings[0] = command.amount
    return Outcome.OK


@rule
def _owns_cited(world: World, agent: Agent, action: Action) -> bool:
    """Leave the cited evidence's rows on the bench."""
    for place in range(action.command.citations):
        row = find_note(world, action.cited[place], agent.last_evidence)
        world.bench.rows[place] = row
        if not owns(world, agent, row):
            return False
    return action.command.citations > 0


@rule
def _cite(world: World, row: int, evidence: int, learner: int) -> None:
    note = world.notes[row]
    for link in range(note.links, note.links + note.citations):
        if world.links[link].item == evidence:
            return
    add_link(world, evidence, row, NONE)
    note.citations += 1
    learn(world, learner, evidence)


@rule
def publish(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    if not _owns_cited(world, agent, action):
        return Outcome.NOT_OWNED
    write_note(world, agent, NoteKind.PUBLICATION, attempt)
    agent.last_publication = world.header.last_publication = attempt.note
    for place in range(action.command.citations):
        _cite(world, int(attempt.note), int(world.bench.rows[place]), NOBODY)
    return Outcome.OK


@rule
def teach(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    """Make the pupil an owner of the evidence, and of the teacher's evidence that it rests on."""
    pupil = agent_within(world, agent, action.command.to, SPEECH)
    if pupil == NOBODY:
        return Outcome.NOT_NEARBY
    if not _owns_cited(world, agent, action):
        return Outcome.NOT_OWNED
    note = write_note(world, agent, NoteKind.LESSON, attempt)
    note.to = attempt.to = pupil
    for place in range(action.command.citations):
        evidence = int(world.bench.rows[place])
        for _ in range(LESSON_DEPTH):
            if not owns(world, agent, evidence):
                break
            record(world, Fact.OWNS_EVIDENCE, pupil, evidence, int(attempt.note))
            _cite(world, int(attempt.note), evidence, pupil)
            evidence = int(world.notes[evidence].basis)
    world.agents[pupil].lessons = add_link(world, pupil, int(attempt.note), int(world.agents[pupil].lessons))
    return Outcome.OK
