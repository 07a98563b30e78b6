"""One episode from a config and a policy to a scored patch, and the same for each organisation."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from swarmworld_env.documents import echo, suggest
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import (
    SUMMARY,
    claiming,
    differences,
    file_hash,
    read_json,
    restart,
    write_json,
)
from swarmworld_env.files import replacing
from swarmworld_env.lifecycle import check_seed
from swarmworld_env.policies.base import Policy
from swarmworld_env.policies.llm import Coordinator, LLMOptions, LLMPolicy
from swarmworld_env.policies.llm.journal import JOURNAL
from swarmworld_env.policies.loading import PolicySpec, close_policy, instantiate, policy_factory
from swarmworld_env.recording import TRACE, as_json
from swarmworld_env.records.manifest import software
from swarmworld_env.records.trace import TraceWriter
from swarmworld_env.repository.config import ORGANISATIONS, RepositoryConfig
from swarmworld_env.repository.dialogue import dialogue_for
from swarmworld_env.repository.environment import REVISION, RepositoryWorld
from swarmworld_env.repository.evaluation import evaluate_frozen
from swarmworld_env.repository.git import Source

FORMAT_VERSION = 1
PATCH, MBOX, CHECKS, COMPARISON = "change.patch", "change.mbox", "checks.json", "comparison.json"
_SURVEY = "swarmworld_env.repository:SurveyPolicy"
Folder = str | os.PathLike[str]


def check_policy(spec: PolicySpec) -> None:
    if spec.name not in ("survey", "llm") and ":" not in spec.name:
        mend = suggest(spec.name, ["survey", "llm"]) or "; use survey, llm or module:Class"
        raise InputError(f"the repository world has no policy {echo(spec.name)}{mend}")


class _Agents:
    """Makes each run's policy. Runs share a model's journal, and a limit bounds them all together."""

    def __init__(self, config: RepositoryConfig, policy: str | PolicySpec, out: Path) -> None:
        self._spec = spec = PolicySpec.of(policy)
        check_policy(spec)
        self.identity = {"name": "survey", "options": {}} if spec.name == "survey" else spec.identity()
        if journal := spec.calls_model and spec.options.get("journal"):
            Source(config.root).check_outside(Path(journal), "the journal")
        self._out = out
        self._coordinator: Coordinator | None = None

    def make(self, config: RepositoryConfig) -> Policy:
        if self._spec.name != "llm":
            spec = PolicySpec(_SURVEY) if self._spec.name == "survey" else self._spec
            return instantiate(policy_factory(spec), config.contract.shared_world)
        options = LLMOptions.of(**{"journal": self._out / JOURNAL, **self._spec.options})
        self._coordinator = self._coordinator or Coordinator(options)
        return LLMPolicy(
            coordinator=self._coordinator, cell=config.organisation, dialogue=dialogue_for(options)
        )

    def close(self) -> None:
        if self._coordinator:
            self._coordinator.close()


def _keeping_private(config: RepositoryConfig, out: Path) -> RepositoryConfig:
    """Results hold the hidden checks' output, so no check may see them."""
    Source(config.root).check_outside(out, "the output folder")
    return config.replace(private=(*config.private, out.absolute()))


def _experiment(config: RepositoryConfig, agents: _Agents, seed: int) -> dict[str, Any]:
    about = {"format_version": FORMAT_VERSION, "world": "repository", "engine_revision": REVISION}
    return about | {"config": config.stored(), "seed": check_seed(seed), "policy": as_json(agents.identity)}


def run_society(
    config: RepositoryConfig,
    policy: str | PolicySpec,
    out: Folder,
    seed: int = 0,
    on_tick: Callable[[], None] = lambda: None,
) -> dict[str, Any]:
    """Play, freeze and evaluate. `out` gets the trace, the patch, the mbox and, last, the summary."""
    out = Path(out).expanduser()
    with closing(_Agents(config, policy, out)) as agents:
        return _run(_keeping_private(config, out), agents, out, seed, on_tick)


def compare_organisations(
    config: RepositoryConfig,
    policy: str | PolicySpec,
    out: Folder,
    seed: int = 0,
    on_tick: Callable[[], None] = lambda: None,
) -> dict[str, dict[str, Any]]:
    """Each organisation's summary, on one commit, goal and budget. Finished runs in `out` are kept."""
    out = Path(out).expanduser()
    config = _keeping_private(config, out)
    summaries: dict[str, dict[str, Any]] = {}
    if (out / COMPARISON).exists():
        raise InputError(f"{out} holds a finished comparison; choose another folder")
    with closing(_Agents(config, policy, out)) as agents:
        for name in ORGANISATIONS:
            each, folder = config.replace(organisation=name), out / name
            if not (folder / SUMMARY).exists():
                summaries[name] = _run(each, agents, folder, seed, on_tick)
                continue
            summaries[name], wanted = read_json(folder / SUMMARY), _experiment(each, agents, seed)
            for difference in differences({key: summaries[name].get(key) for key in wanted}, wanted):
                raise InputError(
                    f"{folder} holds a different experiment ({difference}); choose another folder"
                )
    write_json(out / COMPARISON, {"format_version": FORMAT_VERSION, "rows": comparison_rows(summaries)})
    return summaries


def comparison_rows(summaries: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "completed": summary["completed"],
            "hard_gates": summary["hard_gates"],
            **summary["scores"],
            "trace_hash": summary["trace_hash"],
            "stopping_reason": summary["stopping_reason"],
        }
        for name, summary in summaries.items()
    }


def _run(
    config: RepositoryConfig, agents: _Agents, out: Path, seed: int, on_tick: Callable[[], None]
) -> dict[str, Any]:
    experiment = _experiment(config, agents, seed)
    with ExitStack() as stack:
        env = stack.enter_context(RepositoryWorld(config))
        stack.enter_context(claiming(out, experiment))
        policy = agents.make(config)
        stack.callback(close_policy, policy)
        restart(out, experiment)
        description = as_json(policy.describe()) if hasattr(policy, "describe") else None
        manifest = {**experiment, "policy_description": description, **software()}
        trace = stack.enter_context(TraceWriter(out / TRACE, manifest))
        _play(env, policy, seed, trace, on_tick)

        frozen = env.freeze()
        summary = {**experiment, **env.summary(), "state_digest": env.state_digest(), "commit": frozen.commit}
        env.close()
        evaluation = evaluate_frozen(config, frozen)
        for name, data in (PATCH, frozen.patch), (MBOX, frozen.mbox):
            with replacing(out / name) as draft:
                draft.write_bytes(data)
        write_json(out / CHECKS, {name: asdict(result) for name, result in evaluation.results.items()})
        summary |= {
            "hard_gates": evaluation.hard_gates,
            "scores": evaluation.scores,
            "results": {name: result.status for name, result in evaluation.results.items()},
            "file_hashes": {name: file_hash(out / name) for name in (PATCH, MBOX)},
        }
        summary["trace_hash"] = trace.finish({"summary": summary})
        if hasattr(policy, "usage"):
            summary["usage"] = as_json(policy.usage())
        write_json(out / SUMMARY, summary)
    return summary


def _play(
    env: RepositoryWorld, policy: Policy, seed: int, trace: TraceWriter, on_tick: Callable[[], None]
) -> None:
    observations, _ = env.reset(seed=seed)
    policy.reset(seed)
    written = 0
    while env.agents:
        tick = env.tick
        observations, *_ = env.step(policy.act(observations))
        for agent, decision in env.last_decisions.items():
            made = {"plan": decision.plan, "failure": decision.failure, "metadata": decision.metadata}
            trace.write("decision", {"tick": tick, "agent": agent, **as_json(made)})
        for entry in env.ledger(written):
            trace.write("ledger", {"entry": entry})
            written += 1
        trace.flush()
        on_tick()
