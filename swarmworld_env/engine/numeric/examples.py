"""The latest evidence of each kind that an agent holds, and what the treatment lets it read there."""

from swarmworld_env.engine.codes import NONE, NoteKind
from swarmworld_env.engine.constants import PROPERTIES, RESOURCES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.numeric.heads import Example
from swarmworld_env.engine.numeric.rows import Board, Focus
from swarmworld_env.engine.schema import Table
from swarmworld_env.engine.scoring import performance
from swarmworld_env.engine.state import Note
from swarmworld_env.engine.world import World


@rule
def batch_shown(world: World, note: Note, reader: int) -> int:
    readable = world.rules.read_programs or world.batches[note.batch].maker == reader
    return int(note.batch) if readable else NONE


@rule
def program_shown(world: World, note: Note, reader: int) -> int:
    return int(note.program) if world.rules.read_programs or note.author == reader else NONE


@rule
def shows_geometry(note: Note) -> bool:
    return note.kind == NoteKind.INSPECTION or note.kind == NoteKind.CONSTRUCTION


@rule
def first_cited(world: World, row: int) -> int:
    return int(world.links[world.notes[row].links].item)


@rule
def study(world: World, focus: Focus, reader: int, slot: int, row: int) -> None:
    """Put a piece of evidence in one of the reader's slots."""
    note, studied = world.notes[row], focus.studied
    batch = batch_shown(world, note, reader)
    masses, first, second = world.batches[batch].recipe.masses, NONE, NONE
    for resource in range(1, RESOURCES if batch != NONE else 0):
        if masses[resource] > masses[first]:
            first, second = resource, first
        elif masses[resource] > masses[second]:
            second = resource
    focus.examples[slot] = row
    studied.example_known[slot] = 1.0
    studied.example_recipe[slot] = batch != NONE
    studied.example_program[slot] = program_shown(world, note, reader) != NONE
    studied.example_inputs[slot, 0] = first / (RESOURCES - 1)
    studied.example_inputs[slot, 1] = second / (RESOURCES - 1)
    studied.example_score[slot] = performance(note.readings) if note.kind == NoteKind.INSPECTION else 0.0
    if note.kind == NoteKind.TEST:
        tested = world.batches[note.batch]
        studied.example_score[slot] = tested.utility
        for place in range(PROPERTIES):
            studied.tested_properties[place] = tested.properties[place]


@rule
def catch_up(world: World, board: Board, focuses: Table[Focus]) -> None:
    """File the notes written since the last observation."""
    published = board.publication
    for row in range(max(1, int(board.notes)), world.header.sizes.notes):
        note = world.notes[row]
        kind, author = note.kind, int(note.author)
        if kind == NoteKind.TEST:
            study(world, focuses[author], author, Example.TEST.value, row)
        elif kind == NoteKind.CONSTRUCTION or kind == NoteKind.INSTALLATION:
            study(world, focuses[author], author, Example.WORK.value, row)
        elif kind == NoteKind.INSPECTION:
            study(world, focuses[author], author, Example.INSPECTION.value, row)
        elif kind == NoteKind.LESSON:
            study(world, focuses[note.to], int(note.to), Example.LESSON.value, first_cited(world, row))
        elif kind == NoteKind.CLAIM:
            board.task = row
        elif kind == NoteKind.PUBLICATION:
            if world.notes[board.publication].author != author:
                board.rival = board.publication
            board.publication = row
    board.notes = world.header.sizes.notes
    if board.publication != published:
        cited = first_cited(world, int(board.publication))
        for reader in range(len(focuses)):
            study(world, focuses[reader], reader, Example.PUBLICATION.value, cited)
