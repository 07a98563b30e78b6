"""What tracing costs in time and disk on the paper's 800-tick matrix, and what verifying costs in memory.

python -m benchmarks.traces [--seeds 4] [--populations 50 100 200] [--repeats 3]
"""

import argparse
import shutil
import tempfile
import time
import tracemalloc
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env import parallel_env
from swarmworld_env.config import Config
from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.evaluation import open_run, run_episode, verify_run
from swarmworld_env.numeric.layout import SIZES
from swarmworld_env.policies import RandomPolicy
from swarmworld_env.wrappers import RecordTrace

PAPER_EPISODES = 48


def cpu_seconds(config: Config, seed: int, out: Path | None, policy: str = "heuristic") -> float:
    if out and out.exists():
        shutil.rmtree(out)
    started = time.process_time()
    run_episode(config, seed, policy, out)
    return time.process_time() - started


def overhead_and_size(scratch: Path, populations: list[int], seeds: int, repeats: int) -> None:
    """Both sides play, freeze and assay. The traced one also writes its whole folder."""
    print(f"{'':26}{'plain s':>8}{'traced s':>9}{'added':>7}{'trace MB':>9}{'folder MB':>10}{'events':>8}")
    totals, episodes = np.zeros(3), 0
    for condition, agents, seed in product(CONTRACTS, populations, range(seeds)):
        config, out = Config.of(condition=condition, n_agents=agents), scratch / f"run-{episodes}"
        times = [(cpu_seconds(config, seed, None), cpu_seconds(config, seed, out)) for _ in range(repeats)]
        plain, traced = np.min(times, axis=0)
        run, size = open_run(out), sum(path.stat().st_size for path in out.iterdir()) / 1e6
        print(
            f"{condition:20}{agents:6}{plain:8.2f}{traced:9.2f}{traced / plain - 1:7.0%}"
            f"{run.trace.stat().st_size / 1e6:9.2f}{size:10.2f}{len(run.columns('events')['tick']):8}"
        )
        totals += plain, traced, size
        episodes += 1
    print(f"tracing adds {totals[1] / totals[0] - 1:.0%} in all (target: at most 25% to an episode)")
    scaled = totals[2] * PAPER_EPISODES / episodes
    print(f"{episodes} episodes take {totals[2]:.0f} MB: {scaled:.0f} MB for {PAPER_EPISODES} (target: 200)")


def numeric_overhead(scratch: Path, populations: list[int], repeats: int) -> None:
    """The random policy's episode, and then its actions alone, which leave the tracing nothing to hide in."""
    for agents in populations:
        config, policy, sent = Config.of(interface="numeric", n_agents=agents), RandomPolicy(0), []
        env = parallel_env(config)
        observations, _ = env.reset(seed=0)
        while env.agents:
            sent.append(dict.fromkeys(env.agents, np.zeros_like(SIZES)) | policy.act(observations))
            observations, *_ = env.step(sent[-1])
        measures = {
            "with the policy": partial(cpu_seconds, config, 0, policy="random"),
            "steps alone": partial(stepping_seconds, config, sent),
        }
        for name, measure in measures.items():
            times = [(measure(None), measure(scratch / "numeric")) for _ in range(repeats)]
            plain, traced = np.min(times, axis=0)
            print(f"numeric, {name:16}{agents:4}{plain:8.3f}{traced:9.3f}{traced / plain - 1:7.0%}")


def stepping_seconds(config: Config, sent: list[dict[str, Any]], out: Path | None) -> float:
    if out and out.exists():
        shutil.rmtree(out)
    started = time.process_time()
    env = RecordTrace(parallel_env(config), out) if out else parallel_env(config)
    env.reset(seed=0)
    for actions in sent:
        env.step(actions)
    return time.process_time() - started


def verifying_memory(scratch: Path) -> None:
    for ticks in (800, 6400):
        out = scratch / f"long-{ticks}"
        run_episode(Config.of(n_agents=20, max_cycles=ticks), 0, out=out)
        tracemalloc.start()
        verify_run(out)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = open_run(out).trace.stat().st_size
        print(f"verifying {ticks} ticks ({size / 1e6:.1f} MB compressed) peaks at {peak / 1e6:.2f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="world seeds for each cell; 4 makes 48 episodes")
    parser.add_argument("--populations", type=int, nargs="+", default=[50, 100, 200])
    parser.add_argument("--repeats", type=int, default=1, help="the quickest of this many counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for condition in CONTRACTS:  # load the compiled code
            run_episode(Config.of(condition=condition, n_agents=2), 0, out=Path(scratch, condition))
        overhead_and_size(Path(scratch), options.populations, options.seeds, options.repeats)
        numeric_overhead(Path(scratch), options.populations, max(2, options.repeats))  # the first loads code
        verifying_memory(Path(scratch))


if __name__ == "__main__":
    main()
