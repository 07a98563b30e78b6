"""The yardstick: MAgent2's C++ engine through its PettingZoo API."""

import time
from statistics import median

import numpy as np

PEER_AGENTS = 200
_MOVES = 13  # battle_v4's first 13 actions move and the rest attack, so nobody dies


def peer_step_seconds(steps: int = 150, rounds: int = 3) -> float:
    """CPU seconds for one step of `battle_v4` with 200 agents that move at random."""
    from magent2.environments import battle_v4

    env = battle_v4.parallel_env(map_size=50, max_cycles=steps + 1)
    rng, timings = np.random.default_rng(0), []
    for _ in range(rounds):
        env.reset(seed=0)
        assert len(env.agents) == PEER_AGENTS
        draws = rng.integers(_MOVES, size=(steps, PEER_AGENTS)).tolist()
        actions = [dict(zip(env.agents, draw, strict=True)) for draw in draws]
        start = time.process_time()
        for step in actions:
            env.step(step)
        timings.append((time.process_time() - start) / steps)
    return median(timings)
