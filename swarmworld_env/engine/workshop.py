"""Verbs that make and measure material: `formulate`, `combine_design`, `process` and `test`."""

from swarmworld_env.engine.codes import LAST, NONE, Account, Fact, Flow, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import (
    MAX_BATCHES,
    MICRO,
    MIN_BUILT,
    MIN_FORMULATED,
    PROPERTIES,
    RESOURCES,
    TEST_SAMPLE,
)
from swarmworld_env.engine.facts import mix
from swarmworld_env.engine.geography import can_test_at, operations_at, underfoot
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import add_link, find_note, learn, source_of, write_note
from swarmworld_env.engine.ledger import book_loss, book_transfer
from swarmworld_env.engine.materials import evaluate
from swarmworld_env.engine.matter import total
from swarmworld_env.engine.state import Action, Agent, Batch, Command, Event, Recipe
from swarmworld_env.engine.world import World
from swarmworld_env.scenarios import MaterialSlot


@rule
def held_batch(world: World, agent: Agent, reference: int) -> int:
    """The row of the agent's batch with this id; its newest for NONE or LAST."""
    for slot in range(MAX_BATCHES):
        row = int(agent.batches[slot])
        if reference in (NONE, LAST) or world.batches[row].id == reference:
            return row
    return NONE


@rule
def use_up(world: World, agent: Agent, row: int) -> None:
    world.batches[row].mass = 0
    found = False
    for slot in range(MAX_BATCHES):
        found = found or agent.batches[slot] == row
        if found:
            agent.batches[slot] = agent.batches[slot + 1] if slot + 1 < MAX_BATCHES else NONE


@rule
def is_finished(batch: Batch) -> bool:
    return batch.progress == batch.recipe.steps


@rule
def supports_next_step(operations: int, batch: Batch) -> bool:
    return not is_finished(batch) and operations >> int(batch.recipe.operations[batch.progress]) & 1 == 1


@rule
def _fingerprint(recipe: Recipe) -> int:
    """Equal for the same proportions and steps, at any scale."""
    mass, fingerprint = total(recipe.masses), 0
    for resource in range(RESOURCES):
        fingerprint = mix(fingerprint, int(recipe.masses[resource]) * MICRO // mass)
    for step in range(recipe.steps):
        intensity = int(recipe.intensities[step] * MICRO + 0.5)
        fingerprint = mix(fingerprint, intensity * 16 + int(recipe.operations[step]))
    return fingerprint


@rule
def _check_recipe(world: World, agent: Agent, recipe: Recipe) -> Outcome:
    if total(recipe.masses) < MIN_FORMULATED or recipe.steps == 0:
        return Outcome.TOO_LITTLE
    for resource in range(RESOURCES):
        if agent.inventory[resource] < recipe.masses[resource]:
            return Outcome.NOT_HELD
    for step in range(recipe.steps):
        if not world.header.stations >> int(recipe.operations[step]) & 1:
            return Outcome.NO_SUCH_STATION
    return Outcome.OK if agent.batches[MAX_BATCHES - 1] == NONE else Outcome.TOO_MANY_BATCHES


@rule
def _check_publications(world: World, agent: Agent, action: Action) -> Outcome:
    """Leave the cited publications' rows on the bench."""
    rows, several_authors = world.bench.rows, False
    for place in range(action.command.citations):
        rows[place] = find_note(world, action.cited[place], agent.last_publication)
        if rows[place] == NONE or world.notes[rows[place]].kind != NoteKind.PUBLICATION:
            return Outcome.UNKNOWN_PUBLICATION
        several_authors = several_authors or world.notes[rows[place]].author != world.notes[rows[0]].author
    return Outcome.OK if several_authors else Outcome.ONE_AUTHOR


@rule
def formulate(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    """Turn held matter into a pending batch. `combine_design` also credits publications."""
    recipe, combines = action.recipe, action.command.verb == Verb.COMBINE_DESIGN
    outcome = _check_recipe(world, agent, recipe)
    if outcome == Outcome.OK and combines:
        outcome = _check_publications(world, agent, action)
    if outcome != Outcome.OK:
        return outcome
    row = int(world.header.sizes.batches)
    world.header.sizes.batches += 1
    batch = world.batches[row]
    batch.id, batch.maker, batch.mass = attempt.id, agent.row, total(recipe.masses)
    for resource in range(RESOURCES):
        batch.recipe.masses[resource] = recipe.masses[resource]
        agent.inventory[resource] -= recipe.masses[resource]
    batch.recipe.steps = recipe.steps
    for step in range(recipe.steps):
        batch.recipe.operations[step] = recipe.operations[step]
        batch.recipe.intensities[step] = recipe.intensities[step]
    batch.fingerprint = _fingerprint(recipe)
    batch.basis = source_of(world, agent, Fact.KNOWS_RECIPE, batch.fingerprint)
    if combines:
        batch.links, batch.citations = world.header.sizes.links, action.command.citations
        for place in range(batch.citations):
            add_link(world, int(world.bench.rows[place]), NONE, NONE)
    for slot in range(MAX_BATCHES - 1, 0, -1):
        agent.batches[slot] = agent.batches[slot - 1]
    agent.batches[0] = row
    book_transfer(world, Account.CARRIED, Account.BATCHES, int(batch.mass))
    attempt.batch, attempt.amount = row, batch.mass
    return Outcome.OK


@rule
def process(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """Run the batch's next steps for as long as this cell supports them."""
    attempt.batch = held_batch(world, agent, command.batch)
    batch, operations = world.batches[attempt.batch], operations_at(world, underfoot(world, agent))
    if attempt.batch == NONE:
        return Outcome.NO_BATCH
    if is_finished(batch):
        return Outcome.ALREADY_FINISHED
    if not supports_next_step(operations, batch):
        attempt.amount = batch.progress
        return Outcome.WRONG_STATION
    while supports_next_step(operations, batch):
        batch.progress += 1
    attempt.amount = batch.progress
    if is_finished(batch):
        _finish(world, batch)
    return Outcome.OK


@rule
def _finish(world: World, batch: Batch) -> None:
    registers, recipe = world.material_registers, batch.recipe
    for slot in range(len(registers)):
        registers[slot] = world.material_constants[slot]
    evaluate(
        (world.material_code, world.material_sections, world.rules.composition),
        (recipe.masses, recipe.operations[: recipe.steps], recipe.intensities),
        registers,
    )
    for slot in range(PROPERTIES):
        batch.properties[slot] = registers[MaterialSlot.PROPERTIES + slot]
    for slot in range(len(batch.state)):
        batch.state[slot] = registers[MaterialSlot.BATCH_STATE + slot]
    batch.yield_fraction = registers[MaterialSlot.YIELD.value]
    batch.utility = registers[MaterialSlot.UTILITY.value]
    kept = int(batch.mass * batch.yield_fraction)
    book_loss(world, Account.BATCHES, Flow.PROCESSING_LOSS, int(batch.mass) - kept)
    batch.mass = kept


@rule
def assay(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """The `test` verb. A remainder too small to build with goes with the sample."""
    row = held_batch(world, agent, command.batch)
    batch = world.batches[row]
    if row == NONE:
        return Outcome.NO_BATCH
    if not is_finished(batch):
        return Outcome.UNFINISHED
    if not can_test_at(underfoot(world, agent)):
        return Outcome.NO_TESTER
    sample = TEST_SAMPLE if batch.mass - TEST_SAMPLE >= MIN_BUILT else int(batch.mass)
    book_loss(world, Account.BATCHES, Flow.SAMPLE, sample)
    batch.mass -= sample
    batch.tested = True
    if batch.mass == 0:
        use_up(world, agent, row)
    note = write_note(world, agent, NoteKind.TEST, attempt)
    note.batch, note.basis = row, batch.basis
    learn(world, int(agent.row), int(attempt.note))
    attempt.batch, attempt.amount = row, sample
    return Outcome.OK
