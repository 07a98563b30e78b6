"""A paper-protocol episode through the semantic interface, and the held-out assay."""

import time
from dataclasses import replace
from random import Random
from typing import Any

import swarmworld_env as sw
from benchmarks.peer import peer_step_seconds
from swarmworld_env.evaluation import evaluate_frozen
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.records.programs import FORMS, OPS
from swarmworld_env.sampling import PlanSampler

SEED = 3205


def play(env: Any, seed: int = SEED) -> list[dict[str, Any]]:
    """Run the heuristic policy to the end, and return each tick's actions."""
    policy, script = HeuristicPolicy(seed=0), []
    observations, _ = env.reset(seed=seed)
    while env.agents:
        script.append(policy.act(observations))
        observations, *_ = env.step(script[-1])
    return script


def replay_seconds(env: Any, script: list[dict[str, Any]], parts: tuple[str, ...] = ()) -> float:
    """The environment's own share of an episode, reset included, when these parts of each view are read."""
    start = time.process_time()
    observations, _ = env.reset(seed=SEED)
    for actions in script:
        for agent in env.due_agents if parts else ():
            for part in parts:
                getattr(observations[agent]["view"], part)
        observations, *_ = env.step(actions)
    return time.process_time() - start


def crowded(env: Any, count: int) -> sw.Portfolio:
    """The society's own designs on `count` random cells, each with its own controller of 16 instructions."""
    portfolio, rng, sampler = env.freeze(), Random(0), PlanSampler(env.briefing)
    walkable = [terrain.walkable for terrain in env.scenario.terrains]
    rows = portfolio.ground["terrain"].tolist()
    cells = [(x, y) for y, row in enumerate(rows) for x, terrain in enumerate(row) if walkable[terrain]]
    artifacts = []
    for x, y in rng.sample(cells, count):
        operations = [*rng.choices(OPS, k=13), *["actuate"] * 3]
        program = [
            " ".join([op, *(sampler.operand(rng, form) for form in FORMS[op].split())]) for op in operations
        ]
        fresh = {"x": x, "y": y, "program": tuple(program), "damage": 0.0, "wear": 0.0}
        artifacts.append(rng.choice(portfolio.artifacts).model_copy(update=fresh))
    return replace(portfolio, artifacts=tuple(artifacts))


def assay_seconds(portfolio: sw.Portfolio) -> float:
    start = time.process_time()
    evaluate_frozen(portfolio)
    return time.process_time() - start


def main() -> None:
    env = sw.parallel_env(n_agents=200)
    script = play(env)
    portfolio = crowded(env, 400)
    print(f"200 agents, 800 ticks, heuristic plans: {env.summary().counts}")
    peer = peer_step_seconds()
    print(f"MAgent2 step: {peer * 1e6:.0f} µs, {200 / peer:,.0f} agent-steps/s")
    for label, parts in (("steps and views", ()), ("with every part of every view decoded", sw.View.PARTS)):
        step = min(replay_seconds(env, script, parts) for _ in range(3)) / len(script)
        print(f"{label}: {step * 1e6:.0f} µs a tick, {peer / step:.2f}× MAgent2")
    seconds = min(assay_seconds(portfolio) for _ in range(3))
    print(
        f"assay of 400 artifacts × 8 seeds × 288 ticks: {seconds:.3f} s, {seconds / peer:.0f} MAgent2 steps"
    )


if __name__ == "__main__":
    main()
