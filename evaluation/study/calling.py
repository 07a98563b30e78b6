"""A study whose agents call a model. Its cells run on threads of this process, under one coordinator."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from swarmworld_env.evaluation.dry_run import first_prompt
from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.policies.base import Policy
from swarmworld_env.policies.llm import Coordinator, LLMOptions
from swarmworld_env.policies.loading import PolicySpec, instantiate, policy_factory
from swarmworld_env.scenarios import Scenario

_MANY_CELLS = 256  # each open cell holds a world and a few files


class CallingPool(ThreadPoolExecutor):
    """Keeps more cells open than the limit has calls, since a cell may have only one agent due at a time."""

    def __init__(self, design: Study, scenario: Scenario, out: Path, jobs: int | None) -> None:
        self._design = design
        self._options = LLMOptions.of(**design.policy_spec.journalled_in(out).options)
        widest = min(design.conditions, key=lambda name: len(design.contract(name).removed_verbs()))
        # A prompt that cannot be made is one error now, before the folder is bound to it.
        self._prompt = first_prompt(design.config(widest, 1), design.seeds[0], self._options, scenario)
        calls = self._options.concurrency
        super().__init__(jobs or min(4 * calls, max(_MANY_CELLS, calls)), "llm-cell")

    def __enter__(self) -> Self:
        self.coordinator = Coordinator(self._options)
        return self

    def probe(self) -> None:
        if self._options.probe:
            self.coordinator.probe(self._prompt.schema)

    def make_policy(self, cell: Cell) -> Policy:
        options = {"coordinator": self.coordinator, "cell": cell.name, "trial": cell.trial}
        factory = policy_factory(PolicySpec(self._design.policy.name, options))
        return instantiate(factory, self._design.contract(cell.condition).shared_world)

    def abandon(self) -> None:
        """Cells that wait for a queued call, or through an outage, return at once."""
        self.coordinator.stop("the study is stopping")

    def __exit__(self, *_: Any) -> None:
        self.abandon()
        self.shutdown()
        self.coordinator.close()
