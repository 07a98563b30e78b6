"""The state of one society: all agents together, or a single isolated member."""

import json
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from swarmworld_env.documents import echo
from swarmworld_env.repository.actions import Action
from swarmworld_env.repository.board import (
    ENVIRONMENT,
    GOAL,
    Candidate,
    Commitment,
    Evidence,
    Note,
    Outcome,
    Problem,
    Task,
)
from swarmworld_env.repository.graph import Graph, Indexer, Node
from swarmworld_env.repository.workspace import Workspace
from swarmworld_env.repository.worktree import Refused, Worktree

MAX_INBOX = 16
T = TypeVar("T")


class Ledger:
    """All that happened, in order. Entries are kept as JSON text, so no reader can alter one."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def append(self, tick: int, agent: str, event: str, **fields: Any) -> None:
        self.lines.append(json.dumps({"tick": tick, "agent": agent, "event": event, **fields}))


@dataclass
class Member:
    name: str
    index: int
    outcomes: deque[Outcome]
    queue: deque[Action] = field(default_factory=deque)
    focus: str = GOAL
    page: int = 0
    evidence: dict[str, Evidence] = field(default_factory=dict)
    inbox: deque[Note] = field(default_factory=lambda: deque(maxlen=MAX_INBOX))
    worktree: Worktree | None = None
    newest: dict[str, str] = field(default_factory=dict)
    _made: Counter[str] = field(default_factory=Counter)

    def new_id(self, kind: str) -> str:
        self._made[kind] += 1
        self.newest[kind] = f"{kind}_{self.index}_{self._made[kind]}"
        return self.newest[kind]

    def find(self, kind: str, name: str, among: Mapping[str, T]) -> T:
        """The thing with this id. "last" names the newest that this member made."""
        name = self.newest.get(kind, name) if name == "last" else name
        if name not in among:
            raise Refused(f"you know of no {kind} {echo(name)}")
        return among[name]

    def earn(self, about: str) -> str:
        name = self.new_id("evidence")
        self.evidence[name] = Evidence(id=name, about=about)
        return name

    def cite(self, names: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(dict.fromkeys(self.find("evidence", name, self.evidence) for name in names))


class Society:
    def __init__(
        self,
        workspace: Workspace,
        indexer: Indexer,
        ledger: Ledger,
        members: list[Member],
        budget: dict[str, int],
    ) -> None:
        self.workspace, self.config, self.ledger = workspace, workspace.config, ledger
        self.contract = self.config.contract
        self.members = {member.name: member for member in members}
        self.budget = budget
        """What is left."""
        self.tick = self.last_progress = 0
        self.held = 0
        """Checkpoints in a row at which the goal was met."""
        self.stopping_reason: str | None = None
        self.problems: dict[str, Problem] = {}
        self.commitments: dict[tuple[str, str], Commitment] = {}
        self.tried: list[Commitment] = []
        """Commitments that gave a candidate. Their approaches stay taken."""
        self.candidates: dict[str, Candidate] = {}
        goal = self.config.goal
        whole = Task(
            id=GOAL,
            author="operator",
            text=goal.statement,
            parent=None,
            paths=(),
            facilities=tuple(self.config.visible),
            attempts=budget["attempts"],
        )
        issues = (
            whole.model_copy(update={"id": f"issue_{name}", "text": text, "parent": GOAL, "paths": paths})
            for name, text, paths in ((issue.name, issue.text, issue.paths) for issue in goal.issues)
        )
        self.tasks = {task.id: task for task in (whole, *issues)}
        self._indexer = indexer
        self.move_head(self.config.base_commit)
        can_confirm = self.contract.shared_world and self.contract.archive
        if goal.success.confirmed_problems and not can_confirm and not self.config.writable:
            self.stop("goal-unreachable")

    def stop(self, reason: str) -> None:
        self.stopping_reason = reason
        self.log("stopped", reason=reason, head=self.head)

    def move_head(self, commit: str) -> None:
        self.head = commit
        self.code = self._indexer.index(commit, self.workspace.files(commit))

    def log(self, event: str, **fields: Any) -> None:
        """Record something that the environment did."""
        isolated = {} if self.contract.shared_world else {"member": next(iter(self.members))}
        self.ledger.append(self.tick, ENVIRONMENT, event, **isolated, **fields)

    def require(self, kind: str) -> None:
        if self.budget[kind] <= 0:
            raise Refused(f"the budget of {kind} is spent")

    def lineage(self, task: Task) -> list[Task]:
        """A task and all above it."""
        line = [task]
        while line[-1].parent:
            line.append(self.tasks[line[-1].parent])
        return line

    def candidates_for(self, member: Member) -> dict[str, Candidate]:
        """Those that the treatment lets a member know of, with the text that it lets them read."""
        blank = {} if self.contract.read_design_text else {"summary": ""}
        return {
            name: each if each.author == member.name else each.model_copy(update=blank)
            for name, each in self.candidates.items()
            if each.author == member.name or self.contract.see_artifacts
        }

    def revise(self, candidate: Candidate, **changes: Any) -> None:
        self.candidates[candidate.id] = self.candidates[candidate.id].model_copy(update=changes)

    def work_graph(self, member: Member) -> Graph:
        """Tasks, facilities and candidates, with their edges into the graph of the code."""
        graph = Graph()
        for name in self.config.visible:
            graph.add(Node(f"facility:{name}", "facility"))
        for task in self.tasks.values():
            graph.add(Node(task.id, "task"), task.parent)
            for place in filter(None, map(self.code.locate, task.paths or ["."])):
                graph.link(task.id, "concerns", place)
            for name in task.facilities:
                graph.link(f"facility:{name}", "checks", task.id)
        for candidate in self.candidates_for(member).values():
            graph.add(Node(candidate.id, "candidate"))
            for name in candidate.tasks:
                graph.link(candidate.id, "addresses", name)
            for place in filter(None, map(self.code.locate, candidate.paths)):
                graph.link(candidate.id, "changes", place)
        return graph
