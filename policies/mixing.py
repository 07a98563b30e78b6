"""Several policies in one society."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from swarmworld_env.errors import InputError
from swarmworld_env.policies.base import Policy
from swarmworld_env.records.ids import agent_index


class MixedPolicy:
    """Deals agents to policies in a repeating pattern, so that smaller populations nest in larger ones.

    `MixedPolicy(a, (b, 4))` gives agent 0 to `a`, agents 1 to 4 to `b`, agent 5 to `a`, and so on.
    Each policy sees its own agents' observations alone. Override `part_of` to deal them otherwise.
    """

    def __init__(self, *parts: Policy | tuple[Policy, int]) -> None:
        shared = [part if isinstance(part, tuple) else (part, 1) for part in parts]
        if not shared or not all(
            isinstance(policy, Policy) and type(n) is int and n > 0 for policy, n in shared
        ):
            raise InputError(
                "a mix takes policies, or pairs of a policy and a whole number of agents above 0"
            )
        self.policies = [policy for policy, _ in shared]
        self.keeps_agents_apart = all(
            getattr(policy, "keeps_agents_apart", False) for policy in self.policies
        )
        self._ends = list(accumulate(share for _, share in shared))
        if any(
            hasattr(policy, "anticipate") for policy in self.policies
        ):  # looking ahead costs the runner time
            self.anticipate = self._anticipate

    def part_of(self, agent: str) -> int:
        """The index in `policies` of the one that plays this agent."""
        return bisect_right(self._ends, agent_index(agent) % self._ends[-1])

    def reset(self, seed: int | None = None) -> None:
        for policy in self.policies:
            policy.reset(seed)

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        actions: dict[str, Any] = {}
        for policy, theirs in self._dealt(observations):
            actions |= {agent: action for agent, action in policy.act(theirs).items() if agent in theirs}
        return actions

    def _anticipate(self, observations: Mapping[str, Any]) -> None:
        for policy, theirs in self._dealt(observations):
            if hasattr(policy, "anticipate"):
                policy.anticipate(theirs)

    def describe(self) -> dict[str, Any]:
        return self._gathered("describe")

    def usage(self) -> dict[str, Any]:
        return self._gathered("usage")

    def close(self) -> None:
        self._gathered("close")

    def _dealt(self, observations: Mapping[str, Any]) -> list[tuple[Policy, dict[str, Any]]]:
        hands: list[dict[str, Any]] = [{} for _ in self.policies]
        for agent, seen in observations.items():
            hands[self.part_of(agent)][agent] = seen
        return list(zip(self.policies, hands, strict=True))

    def _gathered(self, method: str) -> dict[str, Any]:
        """The result of the one policy that has the method, or each one's under its index."""
        found = {
            str(i): getattr(one, method)() for i, one in enumerate(self.policies) if hasattr(one, method)
        }
        return next(iter(found.values())) if len(found) == 1 else found
