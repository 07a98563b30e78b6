"""Scoring a society at chosen ticks while it runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from swarmworld_env.assay import ASSAY_SEEDS, ASSAY_TICKS, Evaluation, check_assay, evaluate_frozen
from swarmworld_env.documents import echo
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.summary import Summary
from swarmworld_env.wrappers.base import Wrapper


@dataclass(frozen=True)
class Checkpoint:
    portfolio: Portfolio
    summary: Summary
    evaluation: Evaluation

    def scores(self) -> dict[str, Any]:
        """The endpoints as JSON, with the best members and the pooled control under independent search."""
        summary, held_out = self.summary, self.evaluation
        result = {
            "endpoints": summary.endpoints() | {"held_out_resilience_auc": held_out.resilience_auc},
            "coverage": summary.coverage._asdict(),
            "counts": summary.counts,
            "held_out": held_out.to_dict(),
        }
        if summary.pooled and held_out.pooled:
            best = held_out.best_members["resilience_auc"]
            result["best_members"] = summary.best_members | {"held_out_resilience_auc": best}
            result["pooled_coverage"] = summary.pooled.coverage._asdict()
            result["pooled"] = summary.pooled.endpoints() | {
                "held_out_resilience_auc": held_out.pooled.resilience_auc
            }
        return result


def take_checkpoint(env: Any, seeds: Iterable[int] = ASSAY_SEEDS, ticks: int = ASSAY_TICKS) -> Checkpoint:
    portfolio = env.freeze()
    return Checkpoint(portfolio, env.summary(), evaluate_frozen(portfolio, seeds, ticks))


class FrozenEvaluation(Wrapper):
    """Freezes and assays the world at each checkpoint, and at the end of the episode.

    Results go to `checkpoints`, by tick, and never to the agents: evaluating must not inform the run.
    """

    def __init__(
        self,
        env: Any,
        checkpoints: Iterable[int] = (),
        seeds: Iterable[int] = ASSAY_SEEDS,
        ticks: int = ASSAY_TICKS,
    ) -> None:
        if not isinstance(getattr(env, "unwrapped", None), SwarmWorld):
            raise InputError(f"FrozenEvaluation takes a parallel_env(), got {type(env).__name__}")
        if not isinstance(checkpoints, Iterable):
            raise InputError(f"checkpoints should be a list of ticks, such as [400], got {echo(checkpoints)}")
        super().__init__(env)
        self._seeds, self._ticks = check_assay(seeds, ticks), ticks
        self._due: set[int] = set()
        for tick in checkpoints:
            if not isinstance(tick, Integral) or not 1 <= tick <= self.max_cycles:
                raise InputError(
                    f"a checkpoint should be a tick from 1 to {self.max_cycles}, got {echo(tick)}"
                )
            self._due.add(tick)
        self.checkpoints: dict[int, Checkpoint] = {}

    @property
    def evaluations(self) -> dict[int, Evaluation]:
        return {tick: checkpoint.evaluation for tick, checkpoint in self.checkpoints.items()}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self.checkpoints = {}
        return self.env.reset(seed=seed, options=options)

    def step(self, actions: dict[str, Any]) -> Any:
        result, world = self.env.step(actions), self.unwrapped
        if world.tick in self._due or not world.agents:
            self.checkpoints[world.tick] = take_checkpoint(world, self._seeds, self._ticks)
        return result
