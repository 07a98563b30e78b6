"""From the name that a user types to a policy."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env.documents import echo, hint, suggest
from swarmworld_env.errors import InputError
from swarmworld_env.policies.base import Policy
from swarmworld_env.policies.imports import load
from swarmworld_env.policies.llm.journal import JOURNAL
from swarmworld_env.policies.mixing import MixedPolicy
from swarmworld_env.records.ids import agent_index

BUILT_IN = {
    "heuristic": "swarmworld_env.policies:HeuristicPolicy",
    "random": "swarmworld_env.policies:RandomPolicy",
    "llm": "swarmworld_env.policies:LLMPolicy",
    "model": "swarmworld_env.policies:ModelPolicy",
}
_ONLY_INTERFACE = {"heuristic": "semantic", "llm": "semantic", "model": "numeric"}
_READS = {"semantic": "views", "numeric": "arrays"}
PolicyFactory = Callable[[], Policy]


@dataclass(frozen=True)
class PolicySpec:
    """A policy as data: a built-in name or `module:Class`, and its constructor's keyword arguments.

    A name such as `llm+heuristic=4` is a `MixedPolicy`, and the options are then those of its `llm`.
    """

    name: str = "heuristic"
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, policy: "str | PolicySpec | Mapping[str, Any]") -> "PolicySpec":
        if isinstance(policy, Mapping):
            return cls(**policy)
        return cls(policy) if isinstance(policy, str) else policy

    @property
    def calls_model(self) -> bool:
        return any(_is_llm(name) for name, _ in _parts(self.name))

    def model_plays(self, index: int) -> bool:
        """Whether the agent with this index is played by the model."""
        pattern = [name for name, share in _parts(self.name) for _ in range(share)]
        return _is_llm(pattern[index % len(pattern)])

    def check_interface(self, interface: str) -> None:
        for name, _ in _parts(self.name):
            if (needed := _ONLY_INTERFACE.get(name.lower(), interface)) != interface:
                raise InputError(
                    f"the {name} policy reads {_READS[needed]}; set the option interface: {needed}"
                )

    def journalled_in(self, folder: Path | None) -> "PolicySpec":
        """A model's answers are kept in the folder, unless the options name another place."""
        if folder is None or not self.calls_model or self.options.get("journal"):
            return self
        return PolicySpec(self.name, {**self.options, "journal": folder / JOURNAL})

    def identity(self) -> dict[str, Any]:
        """What is part of an experiment, as JSON. A server's address and limits are not."""
        makers = [_load(name) for name, _ in _parts(self.name)]
        identify = next((maker.identify for maker in makers if hasattr(maker, "identify")), dict)
        return {"name": self.name, "options": identify(self.options)}


def policy_factory(policy: str | PolicySpec) -> PolicyFactory:
    """What makes the policy. For `module:Class`, the current folder is searched first."""
    spec = PolicySpec.of(policy)
    parts = _parts(spec.name)
    if len(parts) == 1:
        return _with_options(parts[0][0], spec.options)
    if spec.options and not spec.calls_model:
        raise InputError(f"policy {echo(spec.name)}: the options of a mix are its llm's, and it has none")
    return _Mix(
        [(partial(_load(name), **(spec.options if _is_llm(name) else {})), share) for name, share in parts]
    )


def _with_options(name: str, options: Mapping[str, Any]) -> PolicyFactory:
    maker = _load(name)
    signature = inspect.signature(maker)
    for key, value in options.items():
        try:
            signature.bind_partial(**{key: value})
        except TypeError:
            mend = hint(key, signature.parameters) or f"; {echo(name)} takes no options"
            raise InputError(f"policy.options: unknown key {echo(key)}{mend}") from None
    return partial(maker, **options)


def _is_llm(name: str) -> bool:
    return name.lower() == "llm"


def _parts(name: str) -> list[tuple[str, int]]:
    parts = []
    for part in name.split("+"):
        match = re.fullmatch(r"\s*([^=]*?)\s*(?:=\s*([1-9][0-9]{0,3})\s*)?", part)
        if not match:
            raise InputError(
                f"policy {echo(name)}: write a mix as names and whole shares, like llm+heuristic=4"
            )
        parts.append((match[1], int(match[2] or 1)))
    if sum(_is_llm(part) for part, _ in parts) > 1:
        raise InputError(
            f"policy {echo(name)}: name llm once; to mix models, give MixedPolicy several LLMPolicy"
        )
    return parts


def _load(name: str) -> Callable[..., Policy]:
    if name.lower() not in BUILT_IN and ":" not in name:
        choices = ", ".join(BUILT_IN)
        raise InputError(
            f"unknown policy {echo(name)}{suggest(name, BUILT_IN) or f'; use {choices} or module:Class'}"
        )
    return load(BUILT_IN.get(name.lower(), name), "policy")


@dataclass(frozen=True)
class _Mix:
    parts: list[tuple[PolicyFactory, int]]

    def __call__(self, shared_world: bool = True) -> Policy:
        return MixedPolicy(*((instantiate(factory, shared_world), share) for factory, share in self.parts))


def instantiate(factory: PolicyFactory, shared_world: bool) -> Policy:
    """One policy for a society. Isolated members get an instance each, so that it is no side channel."""
    if isinstance(factory, _Mix):
        return factory(shared_world)
    try:
        inspect.signature(factory).bind()
    except TypeError as error:
        raise InputError(f"a policy's constructor should need no arguments: {error}") from None
    policy = factory()
    if not isinstance(policy, Policy):
        raise InputError(
            f"{type(policy).__name__} is no policy: it needs the methods reset(seed) and act(observations)"
        )
    if shared_world or getattr(policy, "keeps_agents_apart", False):
        return policy
    if (another := factory()) is policy:
        raise InputError(
            f"isolated members cannot share one {type(policy).__name__}; make a new one on each call, "
            "or set keeps_agents_apart = True if nothing passes between its agents"
        )
    close_policy(policy)
    close_policy(another)
    return _OneEach(factory)


def close_policy(policy: Policy) -> None:
    getattr(policy, "close", lambda: None)()


class _OneEach:
    keeps_agents_apart = True

    def __init__(self, factory: PolicyFactory) -> None:
        self._factory = factory
        self._members: dict[str, Policy] = {}
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        self.close()
        self._seed = seed

    def close(self) -> None:
        while self._members:
            close_policy(self._members.popitem()[1])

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
