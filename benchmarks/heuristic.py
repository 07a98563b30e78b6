"""The heuristic policy: what a decision costs, whether it learns, and how it does under each treatment."""

import argparse
import sys
import time
from collections import defaultdict
from statistics import mean, stdev
from typing import Any

import numpy as np

import swarmworld_env as sw
from benchmarks.peer import peer_step_seconds
from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.evaluation import run_episode
from swarmworld_env.policies import HeuristicPolicy

FIRST_SEED = 3201
LONG_RUN = 3200
QUARTER = LONG_RUN // 4
AGES = 50, 150
"""Designs are compared at the same age, since artifacts both grow and wear."""


def spread(values: list[float]) -> str:
    """The mean and its standard error."""
    error = stdev(values) / len(values) ** 0.5 if len(values) > 1 else float("nan")
    digits = 1 if mean(values) >= 1 else 3
    return f"{mean(values):.{digits}f} ± {error:.{digits}f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def tick_seconds(env: Any) -> list[float]:
    """For each tick, the CPU time to make the views, decode what the policy reads of them, and plan."""
    policy, seconds = HeuristicPolicy(seed=0), []
    env.reset(seed=FIRST_SEED)
    while env.agents:
        start = time.process_time()
        # The environment made these views inside `step`, so they are made again on the clock.
        actions = policy.act({agent: {"due": 1, "view": env._view(agent)} for agent in env.due_agents})
        seconds.append(time.process_time() - start)
        env.step(actions)
    return seconds


def decision_seconds(**options: Any) -> tuple[float, float]:
    """The mean over three identical episodes, and that of each tick's quickest of the three."""
    env = sw.parallel_env(**options)
    runs = np.array([tick_seconds(env) for _ in range(3)]) / env.summary().counts["decisions"]
    return runs.mean(axis=0).sum(), runs.min(axis=0).sum()


def cost(scenario: str, seeds: range) -> None:
    peer = peer_step_seconds()
    print(f"A decision with its view. A MAgent2 step takes {peer * 1e3:.2f} ms.")
    row("Condition", "Agents", "ms", "MAgent2 steps", "ms, quickest of three")
    for condition in CONTRACTS:
        for agents in (50, 200):
            seconds, least = decision_seconds(scenario=scenario, condition=condition, n_agents=agents)
            row(condition, agents, f"{seconds * 1e3:.2f}", f"{seconds / peer:.2f}", f"{least * 1e3:.2f}")


def quarters(scenario: str, condition: str, seed: int) -> list[list[float]]:
    """By quarter of a long run: the mean performance of what was built, and utility of what was tested."""
    env = sw.parallel_env(scenario=scenario, condition=condition, max_cycles=LONG_RUN + AGES[1])
    policy, readings = HeuristicPolicy(seed), defaultdict(list)
    observations, _ = env.reset(seed=seed)
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
        for world in range(env.settings.members if env.tick % 25 == 0 else 0):
            artifacts = env.simulation.used("artifacts", world)[1:]
            age = env.tick - artifacts["built"]
            of_age = artifacts[(age >= AGES[0]) & (age < AGES[1])]
            for built, performance in zip(
                of_age["built"], of_age["performance"] * of_age["alive"], strict=True
            ):
                readings[built // QUARTER].append(performance)
    tests = [evidence for evidence in env.records.evidence() if evidence.kind == "test"]
    utilities = [[test.utility for test in tests if test.tick // QUARTER == part] for part in range(4)]
    return [[float(np.mean(values[part] or 0)) for part in range(4)] for values in (readings, utilities)]


def learning(scenario: str, seeds: range) -> None:
    print(f"Learning over {LONG_RUN:,} ticks with 50 agents, by the quarter in which a design was made.")
    row("Condition", "Measure", "First", "Second", "Third", "Last", "Seeds on which last beats first")
    for condition in CONTRACTS:
        runs = np.array([quarters(scenario, condition, seed) for seed in seeds])
        for measure, values in zip(("performance", "utility"), runs.transpose(1, 2, 0), strict=True):
            wins = f"{(values[-1] > values[0]).sum()} of {len(seeds)}"
            row(condition, measure, *map(spread, values.tolist()), wins)


def treatments(scenario: str, seeds: range) -> None:
    print("Endpoints with 50 agents after 800 ticks.")
    table: dict[str, list[dict[str, float]]] = defaultdict(list)
    for policy, condition in [*(("heuristic", condition) for condition in CONTRACTS), ("random", "full")]:
        for seed in seeds:
            summary = run_episode(sw.Config(scenario=scenario, condition=condition), seed, policy)
            table[f"{policy}, {condition}"].append(summary["endpoints"])
            if "pooled" in summary:
                table[f"{policy}, pooled control"].append(summary["pooled"])
    endpoints = list(table["random, full"][0])
    row("Policy and condition", *endpoints)
    for label, runs in table.items():
        row(label, *(spread([run[endpoint] for run in runs]) for endpoint in endpoints))
    pairs = list(zip(table["heuristic, full"], table["random, full"], strict=True))
    row(
        "Seeds on which heuristic beats random",
        *(sum(a[name] > b[name] for a, b in pairs) for name in endpoints),
    )


PARTS = {"cost": cost, "learning": learning, "treatments": treatments}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=list(PARTS), help="repeatable; all by default")
    parser.add_argument("--scenario", action="append", help="repeatable; biofoundry by default")
    parser.add_argument("--seeds", type=int, default=4, help=f"how many world seeds, from {FIRST_SEED}")
    options = parser.parse_args(arguments or [])
    for scenario in options.scenario or ["biofoundry"]:
        for part in options.part or PARTS:
            print(f"\n{scenario}: ", end="")
            PARTS[part](scenario, range(FIRST_SEED, FIRST_SEED + options.seeds))


if __name__ == "__main__":
    main(sys.argv[1:])
