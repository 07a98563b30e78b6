"""Every interface, on societies from small to huge. Times are CPU time."""

import argparse
import pickle
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import swarmworld_env as sw
from benchmarks.timing import Stopwatch, apart, peak_megabytes, print_columns
from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.evaluation import evaluate_frozen, open_run, replay, run_episode, verify_run
from swarmworld_env.evaluation.viewer import write_page
from swarmworld_env.numeric import layout, sample_masked
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.policies.llm.lattice import LatticeDialogue

SEED = 7103
NUMERIC_TICKS = 100
SAMPLED_VIEWS = 200


class Society(NamedTuple):
    n_agents: int
    width: int
    height: int
    max_cycles: int

    def __str__(self) -> str:
        return f"{self.n_agents:,} on {self.width}×{self.height}, {self.max_cycles:,} ticks"


SOCIETIES = (Society(1, 16, 16, 400), Society(200, 72, 54, 400), Society(2000, 228, 170, 400))


def semantic(config: sw.Config, watch: Stopwatch) -> None:
    with watch.on("construction"):
        env = sw.parallel_env(config)
    with watch.on("reset"):
        observations, _ = env.reset(seed=SEED)
    policy, dialogue, views = HeuristicPolicy(seed=0), LatticeDialogue(), 0
    while env.agents:
        due = env.due_agents
        with watch.on("a heuristic decision", len(due)):
            actions = policy.act(observations)
        with watch.on("a semantic agent-step", config.n_agents):
            observations, *_ = env.step(actions)
        if env.tick > config.max_cycles - 2 * config.macroturn and views < SAMPLED_VIEWS:
            for agent in env.due_agents:
                view, views = observations[agent]["view"], views + 1
                with watch.on("a view, every part decoded"):
                    [getattr(view, part) for part in view.PARTS]
                with watch.on("a prompt from that view"):
                    dialogue.prompt(view)
    for work in ("summary", "state", "state_digest"):
        with watch.on(f"`{work}()`"):
            getattr(env, work)()
    with watch.on("`freeze()`"):
        portfolio = env.freeze()
    with watch.on("held-out assay"):
        evaluate_frozen(portfolio)


def _stepping(env: Any, watch: Stopwatch, work: str) -> None:
    observations, _ = env.reset(seed=SEED)
    rng = np.random.default_rng(0)
    for _ in range(NUMERIC_TICKS):
        masks = layout.part(layout.batch(list(observations.values())), "action_mask")
        actions = dict(zip(env.agents, sample_masked(masks, rng), strict=True))
        with watch.on(work, len(actions)):
            observations, *_ = env.step(actions)


def numeric(config: sw.Config, watch: Stopwatch) -> None:
    config = config.replace(interface="numeric", macroturn=1, plan_limit=1)
    _stepping(sw.parallel_env(config, flatten=True), watch, "a numeric agent-step, flat")
    _stepping(sw.parallel_env(config), watch, "a numeric agent-step, Dict")


def turn_based(config: sw.Config, watch: Stopwatch) -> None:
    env, turns = sw.env(config), max(2 * config.n_agents, 20_000)
    env.reset(seed=SEED)
    with watch.on("an AEC turn with no new plan", min(turns, config.n_agents * config.max_cycles)):
        for _ in env.agent_iter(turns):
            env.last()
            env.step(None)


def copied(config: sw.Config, watch: Stopwatch) -> None:
    env, policy = sw.parallel_env(config), HeuristicPolicy(seed=0)
    observations, _ = env.reset(seed=SEED)
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
    with watch.on("pickling and back"):
        pickle.loads(pickle.dumps(env))


def stored(config: sw.Config, watch: Stopwatch) -> None:
    from swarmworld_env.evaluation.analysis.report import write_report

    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "run")
        with watch.on("a run with its assay"):
            run_episode(config, SEED)
        with watch.on("the same, traced"):
            run_episode(config, SEED, out=out)
        with watch.on("verify"):
            verify_run(out)
        with watch.on("replay"):
            replay(out)
        with watch.on("viewer page"):
            write_page(open_run(out), Path(scratch, "replay.html"))
        with watch.on("report"):
            write_report(out, Path(scratch, "report"))


PARTS = {part.__name__: part for part in (semantic, numeric, turn_based, copied, stored)}


def measure(part: str, config: sw.Config) -> dict[str, str]:
    PARTS[part](config.replace(n_agents=2, width=16, height=16, max_cycles=NUMERIC_TICKS), Stopwatch())
    PARTS[part](config, watch := Stopwatch())
    return watch.report() | {f"peak memory, {part}": peak_megabytes()}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--society", type=int, nargs=4, action="append", metavar=("N", "W", "H", "TICKS"))
    parser.add_argument("--part", action="append", choices=list(PARTS), help="repeatable; all by default")
    parser.add_argument("--scenario", default="biofoundry")
    parser.add_argument("--condition", default="full", choices=list(CONTRACTS))
    options = parser.parse_args(arguments)
    societies = [Society(*sizes) for sizes in options.society or SOCIETIES]
    columns: list[dict[str, str]] = []
    for society in societies:
        config = sw.Config.of(**society._asdict(), scenario=options.scenario, condition=options.condition)
        columns.append({})
        for part in options.part or PARTS:
            columns[-1] |= apart(measure, part, config)
    print_columns(list(map(str, societies)), columns)


if __name__ == "__main__":
    main()
