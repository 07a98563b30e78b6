"""Tick 3,200 against tick 400, with the number of live artifacts held level. Times are CPU time."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import swarmworld_env as sw
from benchmarks.builders import act_at_random, build_and_wander
from benchmarks.timing import Stopwatch, print_columns
from swarmworld_env.numeric import layout
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.policies.llm.lattice import LatticeDialogue
from swarmworld_env.wrappers import RecordTrace

SEED = 7105
AGENTS = 200
ARTIFACTS = 50
"""Building stops at this many. What stands at the first moment is then kept up."""
MOMENTS = (400, 3200)
REACH = 100
"""Ticks timed on each side of a moment."""
OPTIONS = {"n_agents": AGENTS, "max_cycles": MOMENTS[-1] + REACH + 1}


def live(env: Any) -> int:
    return int(env.unwrapped.simulation.tables["artifacts"]["alive"].sum())


def watch_at(tick: int, watches: dict[int, Stopwatch]) -> Stopwatch:
    return next((watches[moment] for moment in MOMENTS if abs(tick - moment) <= REACH), Stopwatch())


def without_building(sent: Any) -> sw.Plan:
    plan = sw.Plan.model_validate(sent)
    return plan.model_copy(update={"plan": tuple(action for action in plan.plan if action.verb != "build")})


def semantic(watches: dict[int, Stopwatch], scratch: Path) -> None:
    env, traced = sw.parallel_env(**OPTIONS), RecordTrace(sw.parallel_env(**OPTIONS), scratch / "run")
    policy, dialogue, level = HeuristicPolicy(seed=0), LatticeDialogue(), ARTIFACTS
    (observations, _), _ = env.reset(seed=SEED), traced.reset(seed=SEED)
    while env.agents:
        watch = watch_at(env.tick, watches)
        with watch.on("a heuristic decision", len(env.due_agents)):
            actions = policy.act(observations)
        for agent in env.due_agents if watch in watches.values() else ():
            with watch.on("a prompt, with its view's decoding"):
                dialogue.prompt(observations[agent]["view"])
        if live(env) >= level:
            actions = {agent: without_building(sent) for agent, sent in actions.items()}
        with watch.on("a semantic step"):
            observations, *_ = env.step(actions)
        with watch.on("the same, traced"):
            traced.step(actions)
        if env.tick in MOMENTS:
            level = live(env)
            print(f"semantic, tick {env.tick}: {level} live artifacts")
    traced.close()


def numeric(watches: dict[int, Stopwatch]) -> None:
    env = sw.parallel_env(interface="numeric", flatten=True, macroturn=1, plan_limit=1, **OPTIONS)
    (observations, _), rng = env.reset(seed=SEED), np.random.default_rng(0)
    while env.agents:
        seen = layout.batch(list(observations.values()))
        chosen = act_at_random(seen, rng, but=("dismantle", "build"))
        if live(env) < ARTIFACTS:  # half of the agents restock the world
            chosen[::2] = build_and_wander(seen, rng)[::2]
        actions = dict(zip(env.agents, chosen, strict=True))
        with watch_at(env.tick, watches).on("a numeric step"):
            observations, *_ = env.step(actions)
        if env.tick in MOMENTS:
            print(f"numeric, tick {env.tick}: {live(env)} live artifacts")


def main() -> None:
    watches = {moment: Stopwatch() for moment in MOMENTS}
    with tempfile.TemporaryDirectory() as scratch:
        semantic(watches, Path(scratch))
    numeric(watches)
    early, late = (watch.means() for watch in watches.values())
    ratios = {work: f"{late[work] / early[work]:.2f}×" for work in early}
    titles = [*(f"Tick {moment:,}" for moment in MOMENTS), "Ratio"]
    print_columns(titles, [*(watch.report() for watch in watches.values()), ratios])


if __name__ == "__main__":
    main()
