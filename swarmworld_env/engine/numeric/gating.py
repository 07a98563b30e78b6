"""When a numeric agent is due. It gives its plan one action at a time, within the macroturn's budget."""

from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Agent, Rules


@rule
def clock(agent: Agent, rules: Rules, tick: int) -> tuple[int, int]:
    """The agent's macroturn, which is −1 before its first, and the ticks since that began."""
    return divmod(tick - int(agent.phase), int(rules.macroturn))


@rule
def budget(agent: Agent, rules: Rules, period: int) -> int:
    """The actions left in this macroturn."""
    if period < 0 or not agent.present:
        return 0
    return int(rules.plan_limit) - (int(agent.spent) if period == agent.period else 0)


@rule
def is_due(agent: Agent, left: int, elapsed: int) -> bool:
    """As with plans, only a new macroturn can interrupt an action in progress."""
    return left > 0 and (elapsed == 0 or not agent.busy)


@rule
def carry_on(agent: Agent, period: int) -> None:
    """Let the action in progress be the first of a new macroturn."""
    agent.period, agent.spent = period, 1
