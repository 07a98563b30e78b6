"""One agent's features. They hold nothing that its view would not."""

import numpy as np

from swarmworld_env.engine.artifacts import health
from swarmworld_env.engine.codes import NOBODY, NONE, Outcome, Verb
from swarmworld_env.engine.constants import (
    FEATURES,
    FULL_ENERGY,
    GRAMS,
    MAX_BATCHES,
    RESOURCES,
    ROLES,
    SERVICES,
    SIGHT,
    SPEECH,
    TOUCH,
)
from swarmworld_env.engine.geography import is_visible, underfoot
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.matter import harvestable, total
from swarmworld_env.engine.numeric.canvas import AGENT_BITS, AROUND, ARTIFACT_BITS, PER_AGENT, TOP, spot
from swarmworld_env.engine.numeric.gating import budget, clock, is_due
from swarmworld_env.engine.numeric.heads import SIGNALS, SLOTS, STATION, TESTING
from swarmworld_env.engine.numeric.places import landmark_of
from swarmworld_env.engine.numeric.rows import WORDS, Board, Carried, Features, Focus, Forms
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import service
from swarmworld_env.engine.state import Agent, Artifact
from swarmworld_env.engine.workshop import is_finished
from swarmworld_env.engine.world import World

HEAVY = 4 * GRAMS
"""The mass that a feature shows as 1."""
NEAR = np.float32(8)
"""The walk at which a place's nearness is one half."""

_IN_TOUCH = (2 * TOUCH + 1) ** 2
_BATCH_VERBS = sum(
    1 << verb for verb in (Verb.FORMULATE, Verb.COMBINE_DESIGN, Verb.PROCESS, Verb.TEST, Verb.BUILD)
)


@rule
def _weight(grams: int) -> float:
    return min(int(grams), HEAVY) * (1 / HEAVY)


@rule
def see_self(world: World, agent: Agent, focus: Focus, horizon: int, seen: Features) -> None:
    rules, tick = world.rules, int(world.header.tick)
    period, elapsed = clock(agent, rules, tick)
    left = budget(agent, rules, period)
    focus.due = is_due(agent, left, elapsed)
    seen.due, seen.busy = focus.due, agent.busy
    seen.failed = world.attempts[agent.row].outcome > Outcome.UNDER_WAY
    seen.time, seen.phase = min(1.0, tick / horizon), elapsed / rules.macroturn
    seen.budget, seen.energy = left / rules.plan_limit, agent.energy / FULL_ENERGY
    seen.position[0], seen.position[1] = agent.x / rules.width, agent.y / rules.height
    seen.load, seen.stock = total(agent.inventory) / rules.inventory, _weight(harvestable(world, agent))
    for resource in range(1, RESOURCES):
        seen.inventory[resource - 1] = _weight(agent.inventory[resource])
    depot = underfoot(world, agent).depot
    if depot != NONE and rules.verbs >> Verb.WITHDRAW.value & 1:
        for resource in range(1, RESOURCES):
            seen.depot[resource - 1] = _weight(world.depots[depot].masses[resource])


@rule
def see_conditions(world: World, agent: Agent, canvas: Array, seen: Features) -> None:
    here = spot(world, agent.x, agent.y)
    levels = int(canvas[here + 1]) | int(canvas[here + 2]) << 32
    for role in range(ROLES):
        seen.conditions[role] = (levels >> 8 * role & TOP) * (1 / TOP)


@rule
def see_batches(world: World, agent: Agent, focus: Focus, forms: Forms, seen: Features) -> None:
    if _BATCH_VERBS >> int(world.attempts[agent.row].verb) & 1:
        focus.carried = forms.features.carried
        _describe_batches(world, agent, focus.carried)
    seen.carried = focus.carried


@rule
def _describe_batches(world: World, agent: Agent, seen: Carried) -> None:
    if agent.batches[0] == NONE:
        return
    for slot in range(MAX_BATCHES):
        if agent.batches[slot] != NONE:
            batch = world.batches[agent.batches[slot]]
            seen.batch_mass[slot], seen.batch_tested[slot] = _weight(batch.mass), batch.tested
            seen.batch_progress[slot] = batch.progress / batch.recipe.steps
            seen.batch_finished[slot] = is_finished(batch)
    recipe = world.batches[agent.batches[0]].recipe
    share = 1 / total(recipe.masses)
    for resource in range(1, RESOURCES):
        seen.newest_inputs[resource - 1] = recipe.masses[resource] * share
    for step in range(recipe.steps):
        seen.newest_operations[recipe.operations[step]] = recipe.intensities[step]


@rule
def see_places(world: World, agent: Agent, seen: Features) -> None:
    """Offsets are divided by the walk plus NEAR, so they give a bearing, and shrink close to the place."""
    here_x, here_y = np.float32(agent.x), np.float32(agent.y)
    for place in range(FEATURES):
        x, y = np.float32(agent.landmarks[place, 0]), np.float32(agent.landmarks[place, 1])
        scale = np.float32(x >= 0) / (NEAR + abs(x - here_x) + abs(y - here_y))
        seen.place_nearness[place] = NEAR * scale
        seen.place_dx[place], seen.place_dy[place] = (x - here_x) * scale, (y - here_y) * scale
    for place in (STATION, TESTING):
        landmark = landmark_of(world, agent, place, int(agent.batches[0]))
        seen.place_nearness[place] = seen.place_nearness[landmark]
        seen.place_dx[place], seen.place_dy[place] = seen.place_dx[landmark], seen.place_dy[landmark]


@rule
def _see_artifact(agent: Agent, artifact: Artifact, slot: int, seen: Features) -> None:
    body = artifact.body
    seen.artifact_dx[slot], seen.artifact_dy[slot] = artifact.x - agent.x, artifact.y - agent.y
    seen.artifact_own[slot] = artifact.builder == agent.row
    seen.artifact_programmed[slot] = artifact.program != NONE
    seen.artifact_health[slot], seen.artifact_maturity[slot] = health(body), body.maturity
    seen.artifact_water[slot] = body.water / artifact.traits.water_capacity
    seen.artifact_reserve[slot] = body.reserve / artifact.traits.reserve_capacity
    seen.artifact_opening[slot] = body.opening
    for kind in range(SERVICES):
        seen.artifact_services[slot, kind] = service(artifact, kind)


@rule
def _next_with(world: World, agent: Agent, canvas: Array, bits: int, first: int, last: int) -> int:
    """The first place in AROUND, from `first` to `last`, whose third word has any of these bits."""
    here, line = spot(world, agent.x, agent.y) + 2, spot(world, 0, 1) - spot(world, 0, 0)
    for place in range(first, last):
        if canvas[here + AROUND[place, 1] * line + AROUND[place, 0] * WORDS] & bits:
            return place
    return last


@rule
def see_artifacts(world: World, agent: Agent, focus: Focus, canvas: Array, seen: Features) -> None:
    """The nearest in touch. Where others are hidden the canvas has no artifacts, so each cell is tried."""
    slot, place, width, height = 0, 0, int(world.rules.width), int(world.rules.height)
    focus.artifacts[:] = NONE
    while slot < SLOTS:
        if world.rules.see_artifacts:
            place = _next_with(world, agent, canvas, ARTIFACT_BITS, place, _IN_TOUCH)
        if place == _IN_TOUCH:
            return
        x, y = int(agent.x) + AROUND[place, 0], int(agent.y) + AROUND[place, 1]
        row = world.cells[y * width + x].artifact if 0 <= x < width and 0 <= y < height else NONE
        if is_visible(world, agent, world.artifacts[row]):
            focus.artifacts[slot] = row
            _see_artifact(agent, world.artifacts[row], slot, seen)
            slot += 1
        place += 1


@rule
def _crowd(world: World, agent: Agent, canvas: Array, place: int) -> int:
    word = canvas[spot(world, agent.x + AROUND[place, 0], agent.y + AROUND[place, 1]) + 2]
    return (int(word) & AGENT_BITS) // (PER_AGENT << 8)


@rule
def see_neighbours(world: World, agent: Agent, focus: Focus, canvas: Array, seen: Features) -> int:
    """The nearest in sight. Returns the distance to the first, or NOBODY."""
    place, nearest, waiting = 0, NOBODY, _crowd(world, agent, canvas, 0) - int(agent.present)
    focus.neighbours[:] = NONE
    for slot in range(SLOTS):
        if waiting == 0:
            place = _next_with(world, agent, canvas, AGENT_BITS, place + 1, len(AROUND))
            if place == len(AROUND):
                break
            waiting = _crowd(world, agent, canvas, place)
        waiting -= 1
        east, south = AROUND[place, 0], AROUND[place, 1]
        nearest = nearest if slot else max(abs(east), abs(south))
        focus.neighbours[slot], seen.neighbour_present[slot] = 1 + place, 1.0
        seen.neighbour_dx[slot], seen.neighbour_dy[slot] = east / SIGHT, south / SIGHT
    return nearest


@rule
def see_words(world: World, agent: Agent, board: Board, focus: Focus, seen: Features) -> None:
    """The newest message of the last macroturn's length, and the newest entry on the task board."""
    row = world.links[agent.inbox].note
    message = world.notes[row]
    focus.message = row if message.tick >= world.header.tick - world.rules.macroturn else NONE
    if focus.message != NONE:
        seen.message_signal[int(message.readings[0]) - 1] = 1.0
        seen.message_addressed = message.to != NOBODY
        seen.message_offset[0] = min(1.0, max(-1.0, (message.x - agent.x) * (1 / SPEECH)))
        seen.message_offset[1] = min(1.0, max(-1.0, (message.y - agent.y) * (1 / SPEECH)))
    seen.task_signal = world.notes[board.task].readings[0] / SIGNALS
    seen.studied = focus.studied
