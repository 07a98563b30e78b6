"""The floor that any policy should beat."""

from collections.abc import Mapping
from random import Random
from typing import Any

from swarmworld_env.numeric.layout import is_numeric
from swarmworld_env.policies.base import Mind, PerAgentPolicy
from swarmworld_env.policies.trained import ModelPolicy, indifferent
from swarmworld_env.sampling import PlanSampler
from swarmworld_env.view import View


class _Dice:
    def __init__(self, sampler: PlanSampler, rng: Random) -> None:
        self._sampler, self._rng = sampler, rng

    def decide(self, view: View) -> dict[str, Any]:
        return self._sampler.plan(self._rng)


class RandomPolicy(PerAgentPolicy):
    """Valid plans of permitted verbs, drawn with no regard to the view. Given arrays, it samples the mask."""

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self._masked = ModelPolicy(indifferent, seed=self._seed)

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        return self._masked.act(observations) if is_numeric(observations) else super().act(observations)

    def new_mind(self, view: View, rng: Random) -> Mind:
        return _Dice(PlanSampler(view.briefing), rng)
