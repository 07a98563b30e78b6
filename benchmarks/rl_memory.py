"""Memory of the numeric interface under masked-random play: `python -m benchmarks.rl_memory`."""

import resource
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import psutil

import swarmworld_env as sw
from swarmworld_env.numeric import layout, sample_masked

WORLDS = 256
DISTINCT = 8
"""Worlds repeat these seeds and their actions, since sampling for all would take longer than stepping."""


def peak_of_many_worlds(options: dict[str, int]) -> str:
    env, rng = sw.vector_env(num_worlds=WORLDS, **options), np.random.default_rng(0)
    seen, _ = env.reset(seed=[world % DISTINCT for world in range(WORLDS)])
    for _ in range(env.config.max_cycles + 2):  # into the next episode
        actions = sample_masked(seen["action_mask"][: DISTINCT * env.config.n_agents], rng)
        seen, *_ = env.step(np.tile(actions, (WORLDS // DISTINCT, 1)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{WORLDS} worlds of 50 agents, {env.config.protocol}: peak {peak:.0f} MB (target 1024)"


def drift_over_episodes() -> str:
    env = sw.parallel_env(interface="numeric", macroturn=1, plan_limit=1, max_cycles=10, reward="shaped")
    rng, resident = np.random.default_rng(0), []
    seen, _ = env.reset(seed=0)
    for _ in range(1000):
        while env.agents:
            actions = sample_masked(layout.batch(list(seen.values()))["action_mask"], rng)
            seen, *_ = env.step(dict(zip(env.agents, actions, strict=True)))
        seen, _ = env.reset()
        resident.append(psutil.Process().memory_info().rss / 2**20)
    return f"10-tick episodes: {resident[99]:.1f} MB after 100, {resident[-1]:.1f} MB after 1,000"


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # a peak belongs to a whole process
        for report in pool.map(peak_of_many_worlds, [{}, {"macroturn": 1, "plan_limit": 1}]):
            print(report, flush=True)
        print(pool.submit(drift_over_episodes).result())


if __name__ == "__main__":
    main()
