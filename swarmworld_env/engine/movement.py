"""`move` and `move_to`."""

from swarmworld_env.engine.codes import NONE, Outcome
from swarmworld_env.engine.constants import ROUTE, SIGHT
from swarmworld_env.engine.geography import STEP_X, STEP_Y, arrive, depart, region_at, square
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.maps import survey
from swarmworld_env.engine.state import Agent
from swarmworld_env.engine.world import World


@rule
def move(world: World, agent: Agent, direction: int) -> Outcome:
    step_x, step_y = STEP_X[direction], STEP_Y[direction]
    x, y = int(agent.x) + step_x, int(agent.y) + step_y
    if region_at(world, x, y) == NONE:
        return Outcome.BLOCKED
    depart(world, agent)
    agent.x, agent.y = x, y
    arrive(world, agent)
    # Only the leading edge of the field of sight is new.
    west, east, north, south = square(world, agent, SIGHT)
    if step_x:
        west, east = max(west, x + step_x * SIGHT), min(east, x + step_x * SIGHT + 1)
    else:
        north, south = max(north, y + step_y * SIGHT), min(south, y + step_y * SIGHT + 1)
    if west < east and north < south:
        survey(world, agent, west, east, north, south)
    return Outcome.OK


@rule
def can_reach(world: World, agent: Agent, x: int, y: int) -> bool:
    """Judged from the neighbours too, since an agent may walk off ground that has become unwalkable."""
    region = region_at(world, x, y)
    if region == NONE:
        return False
    for direction in range(4):
        if region_at(world, int(agent.x) + STEP_X[direction], int(agent.y) + STEP_Y[direction]) == region:
            return True
    return x == agent.x and y == agent.y


@rule
def next_step(world: World, agent: Agent, x: int, y: int) -> int:
    """The direction of the next step of a shortest path to a cell that the agent can reach."""
    if not agent.busy or agent.route_next >= agent.route_length:
        _plan_route(world, agent, x, y)
    agent.route_next += 1
    return int(agent.route[agent.route_next - 1])


@rule
def _plan_route(world: World, agent: Agent, goal_x: int, goal_y: int) -> None:
    """A* from the goal back to the agent.

    A step keeps the estimated length or adds two, so two stacks stand in for a priority queue.
    """
    width, visits, stacks = int(world.rules.width), world.visits, world.frontier
    start_x, start_y = int(agent.x), int(agent.y)
    start, goal = start_y * width + start_x, goal_y * width + goal_x
    world.bench.stamp += 1
    stamp = world.bench.stamp
    visits[goal].stamp, visits[goal].distance = stamp, 0
    stacks[0, 0] = goal
    side, now, later = 0, 1, 0
    while visits[start].stamp != stamp:
        if now == 0:
            side, now, later = 1 - side, later, 0
        now -= 1
        here = int(stacks[side, now])
        here_x, here_y, walked = here % width, here // width, visits[here].distance + 1
        for direction in range(4):
            x, y = here_x + STEP_X[direction], here_y + STEP_Y[direction]
            if region_at(world, x, y) == NONE and (x != start_x or y != start_y):
                continue
            visit = visits[y * width + x]
            if visit.stamp == stamp and visit.distance <= walked:
                continue
            visit.stamp, visit.distance, visit.direction = stamp, walked, (direction + 2) % 4
            if (start_x - here_x) * STEP_X[direction] + (start_y - here_y) * STEP_Y[direction] > 0:
                stacks[side, now] = y * width + x
                now += 1
            else:
                stacks[1 - side, later] = y * width + x
                later += 1
    here, length = start, 0
    while here != goal and length < ROUTE:
        direction = int(visits[here].direction)
        agent.route[length] = direction
        here += STEP_Y[direction] * width + STEP_X[direction]
        length += 1
    agent.route_next, agent.route_length = 0, length
