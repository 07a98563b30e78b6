"""What tracing costs in time and disk on the paper's 800-tick matrix, and what verifying costs in memory.

python -m benchmarks.traces [--seeds 4] [--populations 50 100 200] [--repeats 3]
"""

import argparse
import shutil
import tempfile
import time
import tracemalloc
from itertools import product
from pathlib import Path

import numpy as np

from swarmworld_env.config import Config
from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.evaluation import open_run, run_episode, verify_run

PAPER_EPISODES = 48


def cpu_seconds(config: Config, seed: int, out: Path | None) -> float:
    if out and out.exists():
        shutil.rmtree(out)
    started = time.process_time()
    run_episode(config, seed, out=out)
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
        verifying_memory(Path(scratch))


if __name__ == "__main__":
    main()
