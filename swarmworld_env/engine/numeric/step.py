"""A numeric tick. Each world is decoded, advanced and observed in one go, while it is in the cache."""

import numpy as np

from swarmworld_env.engine.constants import MAX_BATCHES
from swarmworld_env.engine.geography import underfoot
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.numeric import observe
from swarmworld_env.engine.numeric.canvas import TOP, cut, paint, paint_ground
from swarmworld_env.engine.numeric.decode import decode
from swarmworld_env.engine.numeric.examples import catch_up
from swarmworld_env.engine.numeric.heads import Mask
from swarmworld_env.engine.numeric.masks import mask_arguments, mask_verbs
from swarmworld_env.engine.numeric.rows import Board, Features, Focus, Forms
from swarmworld_env.engine.prefetch import AHEAD, prefetch
from swarmworld_env.engine.schema import Array, Table
from swarmworld_env.engine.state import Agent
from swarmworld_env.engine.tick import advance
from swarmworld_env.engine.world import World, Worlds, world_at

_PER_LEVEL = np.float32(1 / TOP)


@kernel
def step(
    worlds: Worlds,
    first: int,
    last: int,
    until: int,
    forms: Table[Forms],
    boards: Table[Board],
    focuses: Array,
    grounds: Array,
    canvases: Array,
    strips: Array,
    choices: Array,
    grids: Array,
    features: Array,
    masks: Array,
) -> bool:
    """As `tick.advance`, for at most one tick. Canvases are one for each thread, the rest [world, agent]."""
    finished, thread = True, first * len(canvases) // len(worlds)
    for index in range(first, last):
        world, board = world_at(worlds, index), boards[index]
        if board.decoded < until:
            decode(world, board, focuses[index], choices[index], forms[0])
            board.decoded = until
        if not advance(worlds, index, index + 1, until):
            finished = False
        elif board.observed <= until:
            interval = int(world.header.weather_interval)
            if until == 0 or (interval > 0 and (until - 1) % interval == 0):
                paint_ground(world, grounds[index])
            paint(world, grounds[index], canvases[thread])
            catch_up(world, board, focuses[index])
            for row in range(len(world.agents)):
                cut(world, world.agents[row], strips[thread], grids[index, row])
            _observe(world, board, focuses[index], canvases[thread], forms[0], features[index], masks[index])
            board.observed = until + 1
    return finished


@rule
def _prepare(world: World, agent: Agent) -> None:
    prefetch(underfoot(world, agent))
    prefetch(world.links[agent.inbox])
    for slot in range(MAX_BATCHES):
        prefetch(world.batches[agent.batches[slot]])


@rule
def _observe(
    world: World,
    board: Board,
    focuses: Table[Focus],
    canvas: Array,
    forms: Forms,
    features: Table[Features],
    masks: Table[Mask],
) -> None:
    for row in range(len(world.agents)):
        _prepare(world, world.agents[min(row + AHEAD, len(world.agents) - 1)])
        features[row] = forms.features
        agent, focus, seen = world.agents[row], focuses[row], features[row]
        observe.see_self(world, agent, focus, forms.horizon, seen)
        observe.see_conditions(world, agent, canvas, seen)
        observe.see_batches(world, agent, focus, forms, seen)
        observe.see_places(world, agent, seen)
        observe.see_artifacts(world, agent, focus, canvas, seen)
        observe.see_words(world, agent, board, focus, seen)
        nearest = observe.see_neighbours(world, agent, focus, canvas, seen)
        masks[row] = forms.acting if focus.due else forms.resting
        if focus.due:
            mask_verbs(world, agent, board, focus, nearest, masks[row])
            mask_arguments(world, agent, focus, canvas, seen, masks[row])


@kernel
def flatten(grids: Array, features: Array, masks: Array, flat: Array) -> None:
    """Join each agent's three parts, as [agent, value], with the grid scaled to 0–1."""
    for row in range(len(flat)):
        grid, values, mask, whole = grids[row], features[row], masks[row], flat[row]
        middle, end = whole[len(grid) :], whole[len(grid) + len(values) :]
        for place in range(len(grid)):
            whole[place] = np.float32(grid[place]) * _PER_LEVEL
        for place in range(len(values)):
            middle[place] = values[place]
        for place in range(len(mask)):
            end[place] = mask[place]
