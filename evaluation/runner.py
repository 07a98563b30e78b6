"""One episode, from a config and a policy to its scores."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env.config import Config
from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.look_ahead import look_ahead
from swarmworld_env.evaluation.run_folder import PORTFOLIO, SUMMARY, claiming, file_hash, restart, write_json
from swarmworld_env.factory import parallel_env
from swarmworld_env.lifecycle import check_seed
from swarmworld_env.policies.base import Policy
from swarmworld_env.policies.loading import PolicySpec, close_policy, instantiate, policy_factory
from swarmworld_env.recording import as_json, describe_setting
from swarmworld_env.scenarios import Scenario, load_scenario
from swarmworld_env.wrappers import FrozenEvaluation, RecordTrace

__all__ = ["PORTFOLIO", "SUMMARY", "run_episode"]

FORMAT_VERSION = 1
_TRIAL_STREAM = 0x747269


def run_episode(
    config: Config,
    seed: int,
    policy: str | PolicySpec | None = None,
    out: str | os.PathLike[str] | None = None,
    on_tick: Callable[[], None] = lambda: None,
    *,
    checkpoints: Iterable[int] = (),
    trial: int = 0,
    scenario: Scenario | None = None,
    make_policy: Callable[[], Policy] | None = None,
) -> dict[str, Any]:
    """Play, then freeze and assay at each checkpoint and at the end. Returns the summary.

    With `out`, that folder gets the trace, the final portfolio and, last of all, `summary.json`.
    `policy` is the heuristic one by default. `make_policy` supplies instances instead, one for each isolated
    member, which the caller closes; `policy` then only names them. Each `trial` plays the same world with
    another seed for the policy.
    """
    if not isinstance(config, Config):
        raise InputError(f"config should be a Config, such as Config(n_agents=50), got {echo(config)}")
    if isinstance(policy, Policy) or callable(policy):
        raise InputError(
            'policy should be a name, such as "random" or "module:Class"; '
            "give a class, or a function that returns a policy, as make_policy="
        )
    seed, trial = check_seed(seed), check_seed(trial)
    checkpoints = list(checkpoints) if isinstance(checkpoints, Iterable) else checkpoints
    env = FrozenEvaluation(
        parallel_env(config, scenario=scenario or load_scenario(config.scenario)), checkpoints
    )
    spec = PolicySpec.of(policy or "heuristic")
    if not make_policy:
        spec.check_interface(config.interface)
    experiment = as_json(
        {
            "format_version": FORMAT_VERSION,
            **describe_setting(config, env.scenario),
            "seed": seed,
            "trial": trial,
            "policy": {"name": "supplied", "options": {}} if make_policy and not policy else spec.identity(),
            "scored_ticks": sorted({*map(int, checkpoints), config.max_cycles}),
        }
    )
    with ExitStack() as stack:
        folder = None if out is None else Path(out).expanduser()
        if folder:
            stack.enter_context(claiming(folder, experiment))
        if make_policy:
            agents = instantiate(make_policy, config.contract.shared_world)
        else:
            agents = instantiate(policy_factory(spec.journalled_in(folder)), config.contract.shared_world)
            stack.callback(close_policy, agents)
        if folder:
            restart(folder, experiment)
            summary = _play_traced(env, agents, experiment, folder, on_tick)
        else:
            _play(env, agents, experiment, on_tick)
            summary = _summarize(env, experiment, env.state_digest())
        # What was spent depends on interruptions, so the trace does not vouch for it.
        if hasattr(agents, "usage"):
            summary["usage"] = as_json(agents.usage())
        if folder:
            write_json(folder / SUMMARY, summary)
    return summary


def _play(env: Any, agents: Policy, experiment: dict[str, Any], on_tick: Callable[[], None]) -> None:
    seed, trial = experiment["seed"], experiment["trial"]
    observations, _ = env.reset(seed=seed)
    streams = np.random.SeedSequence(seed, spawn_key=(_TRIAL_STREAM, trial))
    agents.reset(int(streams.generate_state(1)[0]) if trial else seed)
    while env.agents:
        look_ahead(env, observations, agents)
        observations, *_ = env.step(agents.act(observations))
        on_tick()


def _play_traced(
    env: FrozenEvaluation, agents: Policy, experiment: dict[str, Any], out: Path, on_tick: Callable[[], None]
) -> dict[str, Any]:
    summary: dict[str, Any] = {}

    def conclude(digest: str) -> dict[str, Any]:
        env.checkpoints[env.max_cycles].portfolio.save(out / PORTFOLIO)
        summary.update(_summarize(env, experiment, digest), portfolio_hash=file_hash(out / PORTFOLIO))
        return {"summary": summary}

    about = {key: experiment[key] for key in ("policy", "trial", "scored_ticks")}
    about["policy_description"] = agents.describe() if hasattr(agents, "describe") else None
    traced = RecordTrace(env, out, about, conclude)
    try:
        _play(traced, agents, experiment, on_tick)
    finally:
        traced.close()
    return summary | {"trace_hash": traced.trace_hash}


def _summarize(env: FrozenEvaluation, experiment: dict[str, Any], digest: str) -> dict[str, Any]:
    scored = [{"tick": tick, **checkpoint.scores()} for tick, checkpoint in env.checkpoints.items()]
    final = {key: value for key, value in scored[-1].items() if key != "tick"}
    named = {"protocol": env.config.protocol, "state_digest": digest}
    return as_json({**experiment, **named, **final, "checkpoints": scored})  # type: ignore[no-any-return]
