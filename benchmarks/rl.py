"""The numeric interface beside MAgent2: `python -m benchmarks.rl`.

200 agents on 72×54 first fill their world with artifacts, untimed. Then, for the 800 ticks that are timed,
each takes a random permitted action on every tick, drawn beforehand, and gets an observation and a mask.
One reset is added to those 800 steps. One core is timed as CPU time, and two by the wall clock.
Each figure is the median of three episodes of one environment.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

import swarmworld_env as sw
from benchmarks.builders import act_at_random, build_and_wander
from benchmarks.peer import PEER_AGENTS, peer_step_seconds
from swarmworld_env.numeric import layout

WORLDS = 16
SEED = 100
WARM_UP = 700
TICKS = 800
STOCKED = 235
LEAST_ARTIFACTS = 200
OPTIONS = {"n_agents": PEER_AGENTS, "macroturn": 1, "plan_limit": 1, "max_cycles": WARM_UP + TICKS}


def draw_actions(worlds: int = WORLDS) -> tuple[np.ndarray, np.ndarray]:
    """[tick, slot, head], and the running controllers on each timed tick, as [tick, world]."""
    env, rng = sw.vector_env(num_worlds=worlds, **OPTIONS), np.random.default_rng(0)
    seen, _ = env.reset(seed=SEED)
    actions, running = [], []
    for tick in range(WARM_UP + TICKS):
        artifacts = env.simulation.tables["artifacts"]
        running.append((artifacts["alive"] & (artifacts["program"] > 0)).sum(axis=1))
        if tick < WARM_UP:
            batches = (seen["features"][:, layout.FEATURES["batch_mass"]] > 0).reshape(worlds, -1).sum(axis=1)
            chosen = build_and_wander(seen, rng, (running[-1] + batches < STOCKED).repeat(PEER_AGENTS))
        else:
            chosen = act_at_random(seen, rng)
        actions.append(chosen.astype(np.int8))
        seen, *_ = env.step(chosen)
    return np.array(actions), np.array(running[WARM_UP:])


def seconds_per_step(env: Any, actions: np.ndarray, prepare: Callable[..., Any], clock: Any) -> float:
    """Only the environment's own calls are timed."""
    start = clock()
    seen = env.reset(seed=SEED)
    spent = clock() - start
    for tick, drawn in enumerate(actions):
        sent = prepare(drawn.astype(np.int64))
        start = clock()
        seen = env.step(sent)  # the last observation lives until the next comes, as in a training loop
        spent += (clock() - start) * (tick >= WARM_UP)
    del seen
    return float(spent / TICKS)


def main() -> None:
    actions, running = draw_actions()
    if running.min() < LEAST_ARTIFACTS:
        raise SystemExit(f"only {running.min()} artifacts ran controllers, so this is not the workload")
    print(f"artifacts running controllers in a world: {running.min()} to {running.max()}")

    flat, parts = (sw.parallel_env(interface="numeric", flatten=flat, **OPTIONS) for flat in (True, False))
    one, two = (sw.vector_env(num_worlds=WORLDS, threads=threads, **OPTIONS) for threads in (1, 2))

    def by_agent(rows: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(flat.possible_agents, rows, strict=True))

    for name, env, worlds, prepare, clock, target in (
        ("parallel_env, flatten=True", flat, 1, by_agent, time.process_time, 2),
        ("parallel_env, Dict", parts, 1, by_agent, time.process_time, 1.3),
        (f"vector_env, {WORLDS} worlds, one core", one, WORLDS, np.asarray, time.process_time, 5),
        (f"vector_env, {WORLDS} worlds, two cores", two, WORLDS, np.asarray, time.perf_counter, 9),
    ):
        own = actions[:, : worlds * PEER_AGENTS]
        rounds = [
            (peer_step_seconds(), seconds_per_step(env, own, prepare, clock) / worlds) for _ in range(3)
        ]
        peer, ours = np.median(rounds, axis=0)
        print(
            f"{name:38} {ours * 1e6:6.1f} µs a world-tick  {PEER_AGENTS / ours / 1e6:5.2f}M agent-steps/s  "
            f"{peer / ours:4.1f}× MAgent2 ({peer * 1e6:.0f} µs; target {target}×)"
        )


if __name__ == "__main__":
    main()
