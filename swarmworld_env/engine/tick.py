"""The order of a tick, and the kernels that run it."""

from swarmworld_env.engine.artifacts import health, live, raise_artifact, remove_artifact
from swarmworld_env.engine.capacity import has_room
from swarmworld_env.engine.codes import Happening
from swarmworld_env.engine.constants import SERVICES
from swarmworld_env.engine.events import log_happening
from swarmworld_env.engine.geography import arrive, chart, depart
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.maps import survey_sight
from swarmworld_env.engine.nature import advance_fields, disturb, due_strike, regrow
from swarmworld_env.engine.prefetch import AHEAD, prefetch
from swarmworld_env.engine.scoring import PER_TOTAL, is_candidate, performance, service, tally, validate
from swarmworld_env.engine.turns import take_turn
from swarmworld_env.engine.world import World, Worlds, world_at

_LINES_AT_ONCE = 8


@kernel
def begin(worlds: Worlds, artifacts: int) -> None:
    """Ready new worlds whose cells, agents and first `artifacts` artifacts are written."""
    for index in range(len(worlds)):
        world = world_at(worlds, index)
        chart(world)
        for _ in range(artifacts):
            raise_artifact(world)
        for row in range(len(world.agents)):
            arrive(world, world.agents[row])
            survey_sight(world, world.agents[row])


@kernel
def retire(worlds: Worlds, index: int, row: int) -> None:
    """Take an agent out of its world. What it carries stays on the books, out of anyone's reach."""
    world = world_at(worlds, index)
    agent = world.agents[row]
    if agent.present:
        depart(world, agent)
        agent.present = False


@kernel
def advance(worlds: Worlds, first: int, last: int, until: int) -> bool:
    """Run worlds `first` to `last` up to tick `until`.

    Returns False if a world paused for want of room. Enlarge the tables and call again: it carries on
    from the same agent's turn.
    """
    finished = True
    for index in range(first, last):
        world = world_at(worlds, index)
        header, agents = world.header, len(world.agents)
        while header.tick < until:
            if not has_room(world):
                finished = False
                break
            while header.turn < agents and _is_idle(world, (header.tick + header.turn) % agents):
                header.turn += 1
            if header.turn < agents:
                take_turn(world, world.agents[(header.tick + header.turn) % agents])
                header.turn += 1
            else:
                _advance_nature(world)
                _advance_artifacts(world)
                header.turn = 0
                header.tick += 1
    return finished


@rule
def _is_idle(world: World, row: int) -> bool:
    agent = world.agents[row]
    return agent.head == agent.length and agent.incoming < 0


@rule
def _advance_nature(world: World) -> None:
    advance_fields(world)
    regrow(world)
    due = due_strike(world)
    if due >= 0:
        strike = world.weather[due]
        disturb(world, strike)
        log_happening(world, Happening.DISTURBANCE, strike.x, strike.y).amount = strike.kind


@rule
def _prepare(world: World, place: int) -> None:
    """Fetch a later artifact, the program of the one before it, and the code of the one before that."""
    artifacts, living = world.artifacts, world.living
    if place + 3 * AHEAD < world.header.sizes.living:
        prefetch(artifacts[living[place + 3 * AHEAD]])
        prefetch(world.programs[artifacts[living[place + 2 * AHEAD]].program])
        program = world.programs[artifacts[living[place + AHEAD]].program]
        for line in range(program.start, program.start + program.length, _LINES_AT_ONCE):
            prefetch(world.code[line])


@rule
def _advance_artifacts(world: World) -> None:
    header, score, kept = world.header, world.header.score, 0
    score.best = 0.0
    for slot in range(SERVICES):
        score.coverage[slot] = 0.0
    for place in range(header.sizes.living):
        _prepare(world, place)
        row = int(world.living[place])
        artifact = world.artifacts[row]
        if not artifact.alive:
            continue
        live(world, artifact)
        if health(artifact.body) <= 0:
            remove_artifact(world, artifact, int(artifact.body.mass))
            log_happening(world, Happening.COLLAPSE, artifact.x, artifact.y).artifact = row
            continue
        world.living[kept] = row
        kept += 1
        artifact.performance = performance(artifact.totals) * PER_TOTAL
        score.best = max(score.best, artifact.performance)
        for slot in range(SERVICES):
            score.coverage[slot] = max(score.coverage[slot], service(artifact, slot))
        if is_candidate(world, artifact) and validate(world, row):
            log_happening(world, Happening.INVENTION, artifact.x, artifact.y).artifact = row
    header.sizes.living = kept
    tally(score)
    for slot in range(SERVICES):
        world.series[header.tick % len(world.series), slot] = score.coverage[slot]
