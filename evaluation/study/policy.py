"""A study's policy, in a form that any worker can play."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from swarmworld_env.evaluation.study.design import Cell
from swarmworld_env.evaluation.study.shipping import Sources, gather_sources, script_hash
from swarmworld_env.policies.base import Policy
from swarmworld_env.policies.loading import (
    PolicyFactory,
    PolicySpec,
    close_policy,
    instantiate,
    policy_factory,
)
from swarmworld_env.records.manifest import hash_of


@dataclass(frozen=True)
class StudyPolicy(PolicySpec):
    """Identified once, by the coordinating process, so that every cell records the same."""

    identified: Mapping[str, Any] = field(default_factory=dict)
    source_hash: str | None = None
    sources: tuple[Sources, ...] = ()
    factory: PolicyFactory | None = None
    """A class from a script or notebook, which workers cannot import, and are sent by value."""
    make: Callable[[Cell], Policy] | None = None

    @classmethod
    def prepare(cls, spec: PolicySpec, make: Callable[[Cell], Policy] | None, travels: bool) -> "StudyPolicy":
        """A policy that cannot be made is one error now, and not one for every cell."""
        if make and spec == PolicySpec():
            return cls(identified={"name": "supplied", "options": {}}, make=make)
        factory = policy_factory(spec)
        if not make:
            close_policy(instantiate(factory, shared_world=True))
        modules = [name.removesuffix(".py") for name in re.findall(r"([^\s+:]+):", spec.name)]
        sources = gather_sources(modules)
        hashes = [one.hash for one in sources]
        hashes += [script_hash(name) for name in re.findall(r"(?<![\w.])__main__:(\w+)", spec.name)]
        return cls(
            spec.name,
            spec.options,
            spec.identity(),
            hash_of(hashes) if hashes else None,
            sources if travels else (),
            factory if "__main__" in modules else None,
            make,
        )

    def identity(self) -> dict[str, Any]:
        return dict(self.identified)

    @contextmanager
    def playing(self, cell: Cell, shared_world: bool) -> Iterator[Policy]:
        for sources in self.sources:
            sources.install()
        factory = partial(self.make, cell) if self.make else self.factory or policy_factory(self)
        policy = instantiate(factory, shared_world)
        try:
            yield policy
        finally:
            close_policy(policy)
