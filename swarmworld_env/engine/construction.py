"""Verbs that act on an artifact's body: `build`, `repair` and `dismantle`."""

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine.artifacts import mend, raise_artifact, remove_artifact
from swarmworld_env.engine.codes import LAST, NONE, Account, Fact, Flow, NoteKind, Outcome
from swarmworld_env.engine.constants import (
    CHANNELS,
    GRAMS,
    MIN_BUILT,
    PROPERTIES,
    REPAIR_MASS,
    RESOURCES,
    SALVAGE,
)
from swarmworld_env.engine.geography import underfoot
from swarmworld_env.engine.inspection import reach
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import add_link, learn, source_of, write_note
from swarmworld_env.engine.ledger import book, book_loss, book_transfer
from swarmworld_env.engine.matter import room, total
from swarmworld_env.engine.programs import load_program
from swarmworld_env.engine.state import Action, Agent, Command, Event
from swarmworld_env.engine.traits import full_mass
from swarmworld_env.engine.workshop import held_batch, is_finished, use_up
from swarmworld_env.engine.world import World


@rule
def _knows_parents(world: World, agent: Agent, action: Action) -> bool:
    """Leave on the bench the evidence through which the agent knows each parent."""
    for place in range(action.command.citations):
        parent = action.cited[place]
        if parent == LAST:
            parent = world.artifacts[agent.last_artifact].id
        world.bench.rows[place] = source_of(world, agent, Fact.KNOWS_ARTIFACT, parent)
        if world.bench.rows[place] == NONE:
            return False
    return True


@rule
def build(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    command, cell = action.command, underfoot(world, agent)
    batch_row = held_batch(world, agent, command.batch)
    batch, least = world.batches[batch_row], int(full_mass(action.geometry) * k.MIN_FILL * GRAMS) + 1
    if batch_row == NONE:
        return Outcome.NO_BATCH
    if not is_finished(batch):
        return Outcome.UNFINISHED
    if cell.region == NONE:
        return Outcome.BLOCKED
    if cell.artifact != NONE:
        return Outcome.OCCUPIED
    if batch.mass < max(MIN_BUILT, least):
        attempt.amount = max(MIN_BUILT, least)
        return Outcome.TOO_THIN
    if not _knows_parents(world, agent, action):
        return Outcome.UNKNOWN_PARENT

    row = int(world.header.sizes.artifacts)
    artifact, note = world.artifacts[row], write_note(world, agent, NoteKind.CONSTRUCTION, attempt)
    artifact.id, artifact.builder, artifact.x, artifact.y = attempt.id, agent.row, agent.x, agent.y
    artifact.built, artifact.batch, artifact.construction = world.header.tick, batch_row, attempt.note
    body = artifact.body
    body.mass, body.maturity, body.opening = batch.mass, k.SEEDLING, k.RESTING_OPENING
    for channel in range(CHANNELS):
        body.geometry[channel] = action.geometry[channel]
    for slot in range(PROPERTIES):
        body.properties[slot] = batch.properties[slot]
    raise_artifact(world)
    book_transfer(world, Account.BATCHES, Account.STRUCTURES, int(body.mass))
    use_up(world, agent, batch_row)
    agent.last_artifact = row

    note.artifact, note.batch, note.citations = row, batch_row, command.citations
    note.basis = source_of(world, agent, Fact.KNOWS_TEST, batch.fingerprint)
    for place in range(command.citations):
        add_link(world, int(world.bench.rows[place]), int(attempt.note), NONE)
    artifact.eligible = note.basis != NONE and command.described and batch.utility >= world.rules.utility_gate
    if command.instructions:
        load_program(world, agent, action, note, attempt)
    learn(world, int(agent.row), int(attempt.note))
    attempt.artifact, attempt.batch, attempt.amount = row, batch_row, body.mass
    return Outcome.OK


@rule
def repair(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """Spend some of the agent's most plentiful matter or, lacking that, of the artifact's reserve."""
    row, plentiful = reach(world, agent, command.artifact), 0
    body = world.artifacts[row].body
    for resource in range(RESOURCES):
        if agent.inventory[resource] > agent.inventory[plentiful]:
            plentiful = resource
    if row == NONE:
        return Outcome.OUT_OF_REACH
    if body.damage + body.wear == 0:
        return Outcome.UNDAMAGED
    if agent.inventory[plentiful] >= REPAIR_MASS:
        agent.inventory[plentiful] -= REPAIR_MASS
        book_loss(world, Account.CARRIED, Flow.REPAIR, REPAIR_MASS)
        attempt.resource, attempt.amount = plentiful, REPAIR_MASS
    elif body.reserve >= k.REPAIR_RESERVE:
        body.reserve -= k.REPAIR_RESERVE
        book(world, Account.RESERVE, Flow.REPAIR, -k.REPAIR_RESERVE)
    else:
        return Outcome.NOTHING_TO_SPEND
    mend(body, k.REPAIR_GAIN)
    attempt.artifact = row
    return Outcome.OK


@rule
def salvage(grams: int, input_mass: int, inputs: int) -> int:
    """One input's part of the mass returned by dismantling."""
    return int(grams) * int(input_mass) // int(inputs)


@rule
def dismantle(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """Return part of the mass as the recipe's inputs, as far as the agent has room."""
    row = reach(world, agent, command.artifact)
    if row == NONE:
        return Outcome.OUT_OF_REACH
    artifact = world.artifacts[row]
    masses, returned = world.batches[artifact.batch].recipe.masses, 0
    attempt.amount = min(int(artifact.body.mass * SALVAGE), room(world, agent))
    for resource in range(RESOURCES):
        grams = salvage(attempt.amount, masses[resource], total(masses))
        agent.inventory[resource] += grams
        returned += grams
    book_transfer(world, Account.STRUCTURES, Account.CARRIED, returned)
    remove_artifact(world, artifact, int(artifact.body.mass) - returned)
    attempt.artifact = row
    return Outcome.OK
