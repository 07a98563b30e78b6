"""The rules of tasks and of leased commitments to them."""

import re
from collections.abc import Iterable
from typing import Any

from swarmworld_env.documents import echo
from swarmworld_env.repository.actions import Assign, Commit, ProposeTask, Release
from swarmworld_env.repository.board import GOAL, Commitment, Task
from swarmworld_env.repository.paths import within
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.worktree import Refused, named_path


def wording(text: str) -> frozenset[str]:
    """What makes two texts the same: their words, in any case, order or punctuation."""
    return frozenset(re.findall(r"\w+", text.casefold()))


def in_scope(path: str, task: Task) -> bool:
    return not task.paths or within(path, task.paths)


def attempts_left(society: Society, task: Task) -> int:
    return min(each.attempts for each in society.lineage(task))


def _is_allowed(society: Society, path: str) -> bool:
    """Whether the operator lets work happen at or below a path."""
    access = society.workspace.access
    if not society.config.writable:
        return society.code.locate(path) is not None
    below = (file for file in society.workspace.files(society.head) if within(file, [path]))
    return any(map(access.writable, (path, path + "/", *below)))


def propose_task(society: Society, member: Member, action: ProposeTask) -> dict[str, Any]:
    parent = member.find("task", action.parent, society.tasks)
    problem = member.find("problem", action.problem, society.problems) if action.problem else None
    needs_problem = parent.id == GOAL and society.contract.archive and society.contract.shared_world
    if not problem.confirmed if problem else needs_problem:
        raise Refused("this task needs a `problem` that another agent has confirmed")
    paths = tuple(dict.fromkeys(map(named_path, action.paths or ())))
    for path in paths:
        if not in_scope(path, parent) or not _is_allowed(society, path):
            raise Refused(f"{echo(path)} would widen the paths of {parent.id}")
    facilities = parent.facilities if action.facilities is None else tuple(dict.fromkeys(action.facilities))
    for name in facilities:
        if name not in parent.facilities:
            raise Refused(f"{echo(name)} would widen the facilities of {parent.id}")
    left = attempts_left(society, parent)
    if (action.attempts or 0) > left:
        raise Refused(f"that would widen the budget of {parent.id}, which has {left} attempts left")
    for task in society.tasks.values():
        if task.parent == parent.id and wording(task.text) == wording(action.text):
            raise Refused(f"{task.id} says the same; commit to that")
    name = member.new_id("task")
    society.tasks[name] = Task(
        id=name,
        author=member.name,
        text=action.text,
        parent=parent.id,
        problem=problem.id if problem else None,
        paths=paths or parent.paths,
        facilities=facilities,
        attempts=action.attempts or left,
    )
    return {"id": name}


def commit(society: Society, member: Member, action: Commit | Assign) -> dict[str, Any]:
    task, holder = member.find("task", action.task, society.tasks), member
    if isinstance(action, Assign):
        workers = {name: other for name, other in society.members.items() if other is not member}
        holder = member.find("worker", action.to, workers)
    if not wording(action.approach):
        raise Refused("describe the approach in words")
    for rival in (*society.commitments.values(), *society.tried):
        if rival.task == task.id and wording(rival.approach) == wording(action.approach):
            raise Refused(f"{rival.agent} has taken that approach to {task.id}; choose another")
    expires = society.tick + society.config.lease_ticks
    society.commitments[holder.name, task.id] = Commitment(
        agent=holder.name, task=task.id, role=action.role, approach=action.approach, expires=expires
    )
    return {"reason": f"{holder.name} holds {task.id} until tick {expires}"}


def release(society: Society, member: Member, action: Release) -> dict[str, Any]:
    task = member.find("task", action.task, society.tasks)
    if society.commitments.pop((member.name, task.id), None) is None:
        raise Refused(f"you hold no lease on {task.id}")
    return {}


def require_leases(society: Society, member: Member, tasks: Iterable[str]) -> None:
    for name in tasks if society.contract.task_board else ():
        if (member.name, name) not in society.commitments:
            raise Refused(f"you hold no lease on {name}; it takes a commitment")


def renew_leases(society: Society, member: Member, tasks: Iterable[str]) -> None:
    for name in tasks:
        if lease := society.commitments.get((member.name, name)):
            expires = society.tick + society.config.lease_ticks
            society.commitments[member.name, name] = lease.model_copy(update={"expires": expires})


def expire_leases(society: Society) -> None:
    for key, lease in list(society.commitments.items()):
        if lease.expires <= society.tick:
            del society.commitments[key]
            society.log("lease-expired", holder=lease.agent, task=lease.task)
