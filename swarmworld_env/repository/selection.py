"""Deterministic selection and integration. No agent has a hand in either."""

from collections.abc import Sequence
from typing import Literal

from swarmworld_env.repository.board import Candidate
from swarmworld_env.repository.review import unverified
from swarmworld_env.repository.society import Society
from swarmworld_env.repository.tasks import in_scope
from swarmworld_env.repository.worktree import collides


def _touched_tasks(society: Society, candidate: Candidate) -> set[str]:
    """Naming a task is not enough: the candidate must change one of its paths."""
    return {
        name
        for name in candidate.tasks
        if any(in_scope(path, society.tasks[name]) for path in candidate.paths)
    }


def covered_tasks(society: Society, candidate: Candidate) -> set[str]:
    return {
        name
        for name in _touched_tasks(society, candidate)
        if candidate.passes(society.tasks[name].facilities)
    }


def rank(society: Society, candidate: Candidate) -> tuple[bool, int, int, int, str]:
    """The least is the best."""
    return (
        not candidate.passes(society.config.gates),
        -len(candidate.recommended_by),
        -len(covered_tasks(society, candidate)),
        candidate.changed_lines,
        candidate.id,
    )


def integrate(society: Society) -> None:
    """Settle every queued candidate, best first, once all of them have independent results."""
    if unverified(society):
        return
    queued = [candidate for candidate in society.candidates.values() if candidate.status == "queued"]
    served: set[str] = set()
    for candidate in sorted(queued, key=lambda candidate: rank(society, candidate)):
        status = _settle(society, candidate, served)
        society.revise(candidate, status=status)
        society.log(status, candidate=candidate.id, head=society.head)
        if status == "integrated":
            served |= _touched_tasks(society, candidate)
            society.last_progress = society.tick
            for name in covered_tasks(society, candidate):
                society.tasks[name] = society.tasks[name].model_copy(update={"integrated": True})


def _settle(
    society: Society, candidate: Candidate, served: set[str]
) -> Literal["integrated", "rejected", "outcompeted", "conflicting"]:
    if not candidate.passes(society.config.gates):
        return "rejected"
    if served >= _touched_tasks(society, candidate):
        return "outcompeted"
    commit = candidate.commit if candidate.base == society.head else _rebased(society, candidate)
    if commit is None:
        return "conflicting"
    society.move_head(commit)
    return "integrated"


def _rebased(society: Society, candidate: Candidate) -> str | None:
    """The change on top of the head, if it touches other files, fits the limits and passes the gates."""
    workspace, clone = society.workspace, society.workspace.clone
    base, head, own = map(clone.tree, (candidate.base, society.head, candidate.commit))
    if any(
        base.get(path) != head.get(path) or (path not in base and collides(path, head))
        for path in candidate.paths
    ):
        return None
    tree = clone.changed(society.head, {path: own.get(path) for path in candidate.paths})
    if workspace.excess(tree) or not all(
        r.passed for r in workspace.run_visible(society.config.gates, tree).values()
    ):
        return None
    return clone.commit(tree, society.head, candidate.summary)


def best_society(societies: Sequence[Society]) -> Society:
    """Among isolated members, by the same order as candidates. Hidden facilities have no say."""

    def standing(society: Society) -> tuple[bool, bool, bool, int, int, str]:
        base = society.config.base_commit
        return (
            society.stopping_reason != "goal-met",
            not society.held,
            society.head == base,
            -sum(task.integrated for task in society.tasks.values()),
            society.workspace.clone.size(base, society.head)[1],
            society.head,
        )

    return min(societies, key=standing)
