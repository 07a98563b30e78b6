"""Notes, and what an agent comes to know by holding one."""

from swarmworld_env.engine.codes import LAST, NOBODY, NONE, Fact, NoteKind
from swarmworld_env.engine.facts import recall, record
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Agent, Event, Note
from swarmworld_env.engine.world import World


@rule
def write_note(world: World, agent: Agent, kind: NoteKind, attempt: Event) -> Note:
    """Append a note under the attempt's id. Links added next form its list."""
    row = int(world.header.sizes.notes)
    world.header.sizes.notes += 1
    note = world.notes[row]
    note.id, note.kind, note.author, note.tick = attempt.id, kind, agent.row, world.header.tick
    note.x, note.y, note.to, note.links = agent.x, agent.y, NOBODY, world.header.sizes.links
    if kind != NoteKind.FULFILMENT:
        attempt.note = row
    if kind <= NoteKind.PUBLICATION:
        record(world, Fact.NOTE_ID, NOBODY, attempt.id, row)
    if kind <= NoteKind.INSTALLATION:
        agent.last_evidence = row
    return note


@rule
def add_link(world: World, item: int, note: int, previous: int) -> int:
    row = int(world.header.sizes.links)
    world.header.sizes.links += 1
    link = world.links[row]
    link.item, link.note, link.previous = item, note, previous
    return row


@rule
def find_note(world: World, reference: int, last: int) -> int:
    return int(last) if reference == LAST else recall(world, Fact.NOTE_ID, NOBODY, reference)


@rule
def owns(world: World, agent: Agent, row: int) -> bool:
    """Evidence belongs to its author and to those who were taught it."""
    if row == NONE or world.notes[row].kind > NoteKind.INSTALLATION:
        return False
    return world.notes[row].author == agent.row or recall(world, Fact.OWNS_EVIDENCE, agent.row, row) != NONE


@rule
def source_of(world: World, agent: Agent, fact: Fact, key: int) -> int:
    """The evidence, its own or published, through which the agent knows this; NONE if it does not."""
    row = recall(world, fact, agent.row, key)
    return row if row != NONE else recall(world, fact, NOBODY, key)


@rule
def learn(world: World, learner: int, row: int) -> None:
    """Give an agent, or the archive, what a piece of evidence shows and the treatment lets it read."""
    note, readable = world.notes[row], world.rules.read_programs
    if note.artifact != NONE:
        record(world, Fact.KNOWS_ARTIFACT, learner, world.artifacts[note.artifact].id, row)
    if note.program != NONE and (readable or (note.kind != NoteKind.INSPECTION and note.author == learner)):
        record(world, Fact.KNOWS_PROGRAM, learner, int(note.program), row)
    batch = world.batches[note.batch]
    if note.batch != NONE and (readable or batch.maker == learner):
        record(world, Fact.KNOWS_RECIPE, learner, batch.fingerprint, row)
        if note.kind == NoteKind.TEST:
            record(world, Fact.KNOWS_TEST, learner, batch.fingerprint, row)
