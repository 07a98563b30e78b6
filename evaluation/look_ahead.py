"""Letting a policy think about all isolated members at once."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any


def look_ahead(env: Any, observations: Mapping[str, Any], policy: Any) -> None:
    """As a macroturn starts, show a policy that has `anticipate` each member's view at its next decision.

    Nothing that one isolated member decides reaches another's world, so a copy of the environment can run on
    without those decisions and give the very views that the real one will.
    """
    world = env.unwrapped
    config = world.config
    if config.contract.shared_world or world.tick % config.macroturn or not hasattr(policy, "anticipate"):
        return
    settings = config.settings()
    last_phase = max(map(settings.phase, range(config.n_agents)))
    if ticks := min(last_phase, config.max_cycles - 1 - world.tick):
        policy.anticipate(observations)
        scout = deepcopy(world)
        for _ in range(ticks):
            policy.anticipate(scout.step({})[0])
