"""From the name that a user types to a policy."""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env.documents import echo, suggest
from swarmworld_env.errors import InputError
from swarmworld_env.policies.base import Policy
from swarmworld_env.records.ids import agent_index

BUILT_IN = {
    "heuristic": "swarmworld_env.policies:HeuristicPolicy",
    "random": "swarmworld_env.policies:RandomPolicy",
}
PolicyFactory = Callable[[], Policy]


@dataclass(frozen=True)
class PolicySpec:
    """A policy as data: a built-in name or `module:Class`, and its constructor's keyword arguments."""

    name: str = "heuristic"
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, policy: "str | PolicySpec | Mapping[str, Any]") -> "PolicySpec":
        if isinstance(policy, Mapping):
            return cls(**policy)
        return cls(policy) if isinstance(policy, str) else policy

    def identity(self) -> dict[str, Any]:
        """What is part of an experiment, as JSON. A server's address and limits are not."""
        identify = getattr(_load(self.name), "identify", dict)
        return {"name": self.name, "options": identify(self.options)}


def policy_factory(policy: str | PolicySpec) -> PolicyFactory:
    """What makes the policy. For `module:Class`, the current folder is searched first."""
    spec = PolicySpec.of(policy)
    return partial(_load(spec.name), **spec.options)


def _load(name: str) -> Callable[..., Policy]:
    module_name, _, attribute = BUILT_IN.get(name.lower(), name).partition(":")
    if not module_name or not attribute:
        choices = ", ".join(BUILT_IN)
        raise InputError(
            f"unknown policy {echo(name)}{suggest(name, BUILT_IN) or f'; use {choices} or module:Class'}"
        )
    if name.lower() not in BUILT_IN and str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = import_module(module_name.removesuffix(".py"))
    except (ImportError, TypeError) as error:
        raise InputError(f"policy {echo(name)} cannot be imported: {error}") from None
    factory: Callable[..., Policy] | None = getattr(module, attribute, None)
    if not callable(factory):
        raise InputError(
            f"policy {echo(name)}: {module_name} has no class {attribute}{suggest(attribute, dir(module))}"
        )
    return factory


def instantiate(factory: PolicyFactory, shared_world: bool) -> Policy:
    """One policy for a society. Isolated members get an instance each, so that it is no side channel."""
    try:
        inspect.signature(factory).bind()
    except TypeError as error:
        raise InputError(f"a policy's constructor should need no arguments: {error}") from None
    policy = factory()
    if not isinstance(policy, Policy):
        raise InputError(
            f"{type(policy).__name__} is no policy: it needs the methods reset(seed) and act(observations)"
        )
    return policy if shared_world or getattr(policy, "keeps_agents_apart", False) else _OneEach(factory)


class _OneEach:
    def __init__(self, factory: PolicyFactory) -> None:
        self._factory = factory
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        self._seed = seed
        self._members: dict[str, Policy] = {}

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        return {
            agent: self._member(agent).act({agent: seen}).get(agent) for agent, seen in observations.items()
        }

    def _member(self, agent: str) -> Policy:
        if agent not in self._members:
            # With one seed for all, a policy that has a single random stream would make every member alike.
            seeds = np.random.SeedSequence(self._seed, spawn_key=(agent_index(agent),))
            self._members[agent] = self._factory()
            self._members[agent].reset(int(seeds.generate_state(1)[0]))
        return self._members[agent]
