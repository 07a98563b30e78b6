"""A copy of the changing things that one agent can see. Views are made from it."""

from typing import Annotated

from swarmworld_env.engine.artifacts import health
from swarmworld_env.engine.codes import NOBODY, NONE
from swarmworld_env.engine.constants import GRAMS, MAX_BATCHES, RESOURCES, SERVICES, SIGHT
from swarmworld_env.engine.geography import distance, is_visible, square, underfoot
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.legality import legal_verbs
from swarmworld_env.engine.matter import lying_on
from swarmworld_env.engine.schema import F64, I16, I32, I64, U8, Array, Flag, Row, Table
from swarmworld_env.engine.scoring import service
from swarmworld_env.engine.state import Agent, Artifact, Masses, Sector, Services
from swarmworld_env.engine.world import World, Worlds, world_at


class Glance(Row):
    agent: Agent
    legal: I64
    event: I32
    notes: I32
    depot: Masses
    progress: Annotated[Array, "i4", MAX_BATCHES]
    masses: Annotated[Array, "i4", MAX_BATCHES]
    tested: Annotated[Array, "u1", MAX_BATCHES]
    here: I32
    cells: I32
    artifacts: I32
    agents: I32


class SeenCell(Row):
    x: I16
    y: I16
    terrain: U8
    resource: U8
    facility: U8
    walkable: Flag
    mass: F64


class SeenArtifact(Row):
    row: I32
    programmed: Flag
    health: F64
    maturity: F64
    water: F64
    reserve: F64
    opening: F64
    performance: F64
    services: Services


@kernel
def look(
    worlds: Worlds,
    index: int,
    row: int,
    glances: Table[Glance],
    cells: Table[SeenCell],
    fields: Array,
    artifacts: Table[SeenArtifact],
    agents: Array,
    sectors: Table[Sector],
) -> None:
    """Fill the buffers: `fields` is [cell, field], and `agents` has rows of public index, x and y."""
    world, glance = world_at(worlds, index), glances[0]
    agent, nearest = world.agents[row], NOBODY
    west, east, north, south = square(world, agent, SIGHT)
    glance.here = (agent.y - north) * (east - west) + agent.x - west
    for y in range(north, south):
        for x in range(west, east):
            site = y * int(world.rules.width) + x
            cell, seen = world.cells[site], cells[glance.cells]
            seen.x, seen.y, seen.walkable = x, y, cell.region != NONE
            seen.terrain, seen.resource, seen.facility = cell.terrain, cell.resource, cell.facility
            seen.mass = lying_on(world, cell) / GRAMS
            for field in range(len(world.field_rules)):
                fields[glance.cells, field] = world.fields[field, site]
            glance.cells += 1
            if is_visible(world, agent, world.artifacts[cell.artifact]):
                artifacts[glance.artifacts].row = cell.artifact
                _see_artifact(world.artifacts[cell.artifact], artifacts[glance.artifacts])
                glance.artifacts += 1
            other = cell.occupant
            while other != NOBODY:
                if other != row:
                    found = agents[glance.agents]
                    found[0], found[1], found[2] = world.agents[other].index, x, y
                    glance.agents += 1
                    gap = distance(agent, x, y)
                    nearest = gap if nearest == NOBODY else min(nearest, gap)
                other = world.agents[other].beside
    sector = agent.sector
    for place in range(agent.sectors):
        sectors[place] = world.sectors[sector]
        sector = world.sectors[sector].previous
    glance.legal = legal_verbs(world, agent, nearest)
    _see_self(world, agent, glance)


@rule
def _see_artifact(artifact: Artifact, seen: SeenArtifact) -> None:
    body = artifact.body
    seen.programmed, seen.performance = artifact.program != NONE, artifact.performance
    seen.health, seen.maturity, seen.opening = health(body), body.maturity, body.opening
    seen.water = body.water / artifact.traits.water_capacity
    seen.reserve = body.reserve / artifact.traits.reserve_capacity
    for slot in range(SERVICES):
        seen.services[slot] = service(artifact, slot)


@rule
def _see_self(world: World, agent: Agent, glance: Glance) -> None:
    glance.agent = agent
    glance.event, glance.notes = world.attempts[agent.row].previous, world.header.sizes.notes
    for resource in range(RESOURCES):
        glance.depot[resource] = world.depots[underfoot(world, agent).depot].masses[resource]
    for slot in range(MAX_BATCHES):
        batch = world.batches[agent.batches[slot]]
        glance.progress[slot], glance.masses[slot], glance.tested[slot] = (
            batch.progress,
            batch.mass,
            batch.tested,
        )
