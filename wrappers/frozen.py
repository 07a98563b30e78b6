"""Scoring a society at chosen ticks while it runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from swarmworld_env.assay import ASSAY_SEEDS, ASSAY_TICKS, Evaluation, check_assay, evaluate_frozen
from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.summary import Summary
from swarmworld_env.wrappers.base import Wrapper


@dataclass(frozen=True)
class Checkpoint:
    portfolio: Portfolio
    summary: Summary
    evaluation: Evaluation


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
        super().__init__(env)
        self._seeds, self._ticks, self._due = check_assay(seeds, ticks), ticks, frozenset(checkpoints)
        for tick in self._due:
            if not isinstance(tick, Integral) or not 1 <= tick <= self.max_cycles:
                raise InputError(
                    f"a checkpoint should be a tick from 1 to {self.max_cycles}, got {echo(tick)}"
                )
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
            portfolio = world.freeze()
            evaluation = evaluate_frozen(portfolio, self._seeds, self._ticks)
            self.checkpoints[world.tick] = Checkpoint(portfolio, world.summary(), evaluation)
        return result
