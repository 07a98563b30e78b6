"""The repository world as a PettingZoo parallel environment."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Mapping
from os import PathLike
from typing import Any, ClassVar, Self

from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import Macroturns
from swarmworld_env.repository.actions import RepositoryPlan
from swarmworld_env.repository.config import RepositoryConfig
from swarmworld_env.repository.evaluation import FrozenCandidate
from swarmworld_env.repository.graph import Graph, Indexer
from swarmworld_env.repository.selection import best_society
from swarmworld_env.repository.society import Ledger, Member, Society
from swarmworld_env.repository.spaces import RepositoryPlanSpace
from swarmworld_env.repository.turns import advance
from swarmworld_env.repository.view import RepositoryView, brief, observe
from swarmworld_env.repository.workspace import Workspace

REVISION = 0
"""Rises with any change to the rules."""


class RepositoryWorld(Macroturns):
    """Agents improve a private clone. The reward is 1, once, on the tick at which their goal is met.

    The rules draw nothing at random, so the seed matters only to policies.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"swarmworld_repository_v{REVISION}",
        "render_modes": [],
        "is_parallelizable": True,
    }
    render_mode = None
    config: RepositoryConfig

    def __init__(self, config: RepositoryConfig) -> None:
        super().__init__(config)
        self._schedule(RepositoryView)
        self._briefings = {
            agent: brief(config, self.possible_agents, i) for agent, i in self._indices.items()
        }
        self._action_spaces = {agent: RepositoryPlanSpace(each) for agent, each in self._briefings.items()}
        self._workspace: Workspace | None = Workspace(config, needs_clean=config.writable)
        self._indexer = Indexer()

    def action_space(self, agent: str) -> RepositoryPlanSpace:
        self._check_agents({agent: None})
        return self._action_spaces[agent]

    @property
    def tick(self) -> int:
        self._check_started()
        return self._tick

    @property
    def due_agents(self) -> list[str]:
        """Each decision is a model call, so nobody is due in a society that has stopped or cannot pay."""
        due: list[str] = []
        for agent in super().due_agents:
            society = self._society_of[agent]
            calls_left = society.budget["model_calls"] - sum(other in society.members for other in due)
            if calls_left > 0 and society.budget["actions"] and society.stopping_reason is None:
                due.append(agent)
        return due

    def _create(self, seed: int) -> None:
        self._workspace = workspace = self._workspace or Workspace(
            self.config, needs_clean=self.config.writable
        )
        members = [
            Member(agent, index, deque(maxlen=2 * self.config.plan_limit))
            for agent, index in self._indices.items()
        ]
        groups = [members] if self.config.contract.shared_world else [[member] for member in members]
        self._ledger, self._tick, self._rewarded = Ledger(), 0, list[str]()
        self._societies = [
            Society(
                workspace,
                self._indexer,
                self._ledger,
                group,
                self.config.goal.budget.share(number, len(groups)),
            )
            for number, group in enumerate(groups)
        ]
        self._society_of = {agent: society for society in self._societies for agent in society.members}

    def _admit(self, agent: str, sent: object) -> tuple[RepositoryPlan, None]:
        return self._action_spaces[agent].validate(sent), None

    def _queue(self, agent: str, plan: RepositoryPlan | None, prepared: None) -> None:
        society = self._society_of[agent]
        society.budget["model_calls"] -= 1
        society.members[agent].queue = deque(plan.plan if plan else ())
        society.members[agent].inbox.clear()

    def _advance(self, actions: Mapping[str, Any]) -> bool:
        self._submit(actions)
        self._tick += 1
        running = [society for society in self._societies if society.stopping_reason is None]
        for society in running:
            advance(society, self._tick >= self.config.max_cycles)
        self._rewarded = [
            agent for each in running if each.stopping_reason == "goal-met" for agent in each.members
        ]
        return all(society.stopping_reason not in (None, "tick-limit") for society in self._societies)

    def _rewards(self) -> dict[str, float]:
        return {agent: float(agent in self._rewarded) for agent in self.possible_agents}

    def _view(self, agent: str) -> RepositoryView:
        society = self._society_of[agent]
        return observe(
            society,
            society.members[agent],
            self._briefings[agent],
            self._research.get(agent),
            self._errors.get(agent),
        )

    def _best(self) -> Society:
        self._check_started()
        if self._workspace is None:
            raise InputError("the environment is closed, and its clone is gone; ask before close()")
        return best_society(self._societies)

    @property
    def graph(self) -> Graph:
        """The whole graph of the head's code. Agents see a neighbourhood of it."""
        return self._best().code

    def ledger(self, start: int = 0) -> list[dict[str, Any]]:
        """Copies of the entries from number `start`: each attempted action, and what the environment did."""
        self._check_started()
        return [json.loads(line) for line in self._ledger.lines[start:]]

    def state_digest(self) -> str:
        """A SHA-256 of the base commit and the ledger, from which the rest follows."""
        self._check_started()
        return hashlib.sha256("\n".join([self.config.base_commit, *self._ledger.lines]).encode()).hexdigest()

    def summary(self) -> dict[str, Any]:
        """How the society stands, as JSON values. Under independent search, `member` names the chosen one."""
        best, societies = self._best(), self._societies
        left = sum((Counter(society.budget) for society in societies), Counter[str]())
        return {
            "completed": best.stopping_reason == "goal-met",
            "stopping_reason": best.stopping_reason,
            "ticks": self.tick,
            "member": None if self.config.contract.shared_world else next(iter(best.members)),
            "spent": {kind: total - left[kind] for kind, total in self.config.goal.budget},
            "counts": {
                kind: self._decisions[kind] for kind in ("decisions", "failed_decisions", "ignored_actions")
            },
            "graph": dict(Counter(node.kind for node in best.code.nodes.values())),
            **{
                board: [
                    entry.model_dump(mode="json")
                    for each in societies
                    for entry in getattr(each, board).values()
                ]
                for board in ("problems", "tasks", "candidates")
            },
        }

    def freeze(self) -> FrozenCandidate:
        """Fix the head as it stands. The run goes on unaffected, and the result outlives the clone."""
        best, base = self._best(), self.config.base_commit
        clone, head = best.workspace.clone, best.head
        return FrozenCandidate(
            base, head, clone.tree_id(head), clone.patch(base, head), clone.mbox(base, head)
        )

    def render(self) -> None:
        return None

    def close(self) -> None:
        """Delete the private clone."""
        if self._workspace:
            self._workspace.close()
        self._workspace, self.agents = None, []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def parallel_env(
    config: RepositoryConfig | str | PathLike[str] | None = None, **options: Any
) -> RepositoryWorld:
    """From a config or a YAML file, with `options` in place of its keys, or from options alone."""
    if config is None:
        return RepositoryWorld(RepositoryConfig.of(**options))
    loaded = config if isinstance(config, RepositoryConfig) else RepositoryConfig.from_yaml(config)
    return RepositoryWorld(loaded.replace(**options))
