"""`inspect`: evidence about a cell, or about an artifact in touch."""

from swarmworld_env.engine.artifacts import health
from swarmworld_env.engine.codes import LAST, NONE, NoteKind, Outcome
from swarmworld_env.engine.constants import ROLES, SERVICES
from swarmworld_env.engine.geography import artifact_in_touch, underfoot
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import learn, write_note
from swarmworld_env.engine.scoring import service
from swarmworld_env.engine.state import Agent, Command, Event
from swarmworld_env.engine.world import World


@rule
def reach(world: World, agent: Agent, reference: int) -> int:
    """The row of the named artifact if it is in touch. Distant and missing artifacts look alike."""
    wanted = world.artifacts[agent.last_artifact].id if reference == LAST else reference
    return artifact_in_touch(world, agent, wanted) if wanted != NONE else NONE


@rule
def inspect(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """A cell's readings are the five fields, terrain, resource and mass.

    An artifact's are its services, health and maturity.
    """
    if command.artifact == NONE:
        cell, note = underfoot(world, agent), write_note(world, agent, NoteKind.OBSERVATION, attempt)
        site = int(agent.y) * int(world.rules.width) + int(agent.x)
        for role in range(ROLES):
            note.readings[role] = world.fields[world.rules.roles[role], site]
        note.readings[ROLES] = cell.terrain
        note.readings[ROLES + 1] = cell.resource
        note.readings[ROLES + 2] = world.deposits[cell.deposit].mass
        return Outcome.OK
    row = reach(world, agent, command.artifact)
    if row == NONE:
        return Outcome.OUT_OF_REACH
    artifact, note = world.artifacts[row], write_note(world, agent, NoteKind.INSPECTION, attempt)
    note.artifact, note.batch = row, artifact.batch
    if world.rules.read_programs or world.notes[artifact.installation].author == agent.row:
        note.program = artifact.program
    for slot in range(SERVICES):
        note.readings[slot] = service(artifact, slot)
    note.readings[SERVICES] = health(artifact.body)
    note.readings[SERVICES + 1] = artifact.body.maturity
    learn(world, int(agent.row), int(attempt.note))
    attempt.artifact = row
    return Outcome.OK
