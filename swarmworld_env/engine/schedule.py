"""When agents plan, and the ids of what they plan."""

from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.schema import Table
from swarmworld_env.engine.state import Action, Agent, Rules
from swarmworld_env.engine.world import Worlds, world_at

SERIAL_BITS = 32


@rule
def action_id(index: int, serial: int) -> int:
    """The id of an agent's action, and of whatever it makes.

    `serial` counts the agent's action slots, `plan_limit` to a macroturn, used or not. So no id depends on
    what any agent did, and a replay without one agent renumbers nothing.
    """
    return (int(index) + 1) << SERIAL_BITS | int(serial)


@rule
def first_serial(agent: Agent, rules: Rules) -> int:
    """The serial of the first action in the agent's queue."""
    return int(agent.period) * int(rules.plan_limit) + int(agent.spent) - int(agent.length)


@kernel
def submit(worlds: Worlds, index: int, row: int, plan: Table[Action]) -> None:
    """Hand an agent a plan, which the next tick commits."""
    world = world_at(worlds, index)
    for place in range(len(plan)):
        world.queue[row * int(world.rules.queue_rows) + place] = plan[place]
    world.agents[row].incoming = len(plan)


@rule
def commit(agent: Agent, rules: Rules, tick: int) -> None:
    """Let the incoming plan replace the queue."""
    period = (tick - agent.phase) // rules.macroturn
    if period != agent.period:
        agent.period = period
        agent.spent = 0
    agent.spent += agent.incoming
    agent.length = agent.incoming
    agent.head = 0
    agent.incoming = -1
