"""One episode, from a config and a policy to its scores."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from swarmworld_env.config import Config
from swarmworld_env.engine import REVISION
from swarmworld_env.errors import InputError
from swarmworld_env.factory import parallel_env
from swarmworld_env.files import replacing
from swarmworld_env.policies.loading import instantiate, policy_factory
from swarmworld_env.wrappers import FrozenEvaluation
from swarmworld_env.wrappers.frozen import Checkpoint

SUMMARY = "summary.json"
PORTFOLIO = "portfolio.zip"


def scores(checkpoint: Checkpoint) -> dict[str, Any]:
    """The endpoints, with the best members and the pooled control under independent search."""
    summary, held_out = checkpoint.summary, checkpoint.evaluation
    result = {
        "endpoints": summary.endpoints() | {"held_out_resilience_auc": held_out.resilience_auc},
        "coverage": summary.coverage._asdict(),
        "counts": summary.counts,
        "held_out": held_out.to_dict(),
    }
    if summary.pooled and held_out.pooled:
        best = held_out.best_members["resilience_auc"]
        result["best_members"] = summary.best_members | {"held_out_resilience_auc": best}
        result["pooled"] = summary.pooled.endpoints() | {
            "held_out_resilience_auc": held_out.pooled.resilience_auc
        }
    return result


def run_episode(
    config: Config,
    seed: int,
    policy: str = "heuristic",
    out: Path | None = None,
    on_tick: Callable[[], None] = lambda: None,
) -> dict[str, Any]:
    """Play, freeze and assay. With `out`, save the portfolio and then the summary that this returns."""
    if out and (out / SUMMARY).exists():
        raise InputError(f"{out} holds a finished run; choose another folder")
    env = FrozenEvaluation(parallel_env(config))
    agents = instantiate(policy_factory(policy), config.contract.shared_world)
    observations, _ = env.reset(seed=seed)
    agents.reset(seed)
    while env.agents:
        observations, *_ = env.step(agents.act(observations))
        on_tick()
    final = env.checkpoints[config.max_cycles]
    summary = {
        "engine_revision": REVISION,
        "config": config.stored(),
        "scenario": {"id": env.scenario.id, "version": env.scenario.version, "hash": env.scenario.hash},
        "seed": seed,
        "policy": policy,
        "state_digest": env.state_digest(),
        **scores(final),
    }
    if out:
        final.portfolio.save(out / PORTFOLIO)
        with replacing(out / SUMMARY) as draft:
            draft.write_text(json.dumps(summary, indent=2) + "\n")
    return summary
