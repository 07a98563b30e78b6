"""The rules of making a candidate: formulate, write and construct."""

from typing import Any

from swarmworld_env.documents import echo
from swarmworld_env.repository.actions import Construct, Create, Delete, Edit, Formulate
from swarmworld_env.repository.board import Candidate
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.tasks import attempts_left, in_scope, renew_leases, require_leases
from swarmworld_env.repository.worktree import Refused, Worktree, content_hash, named_path


def _parent(society: Society, member: Member, name: str) -> Candidate:
    parent = member.find("candidate", name, society.candidates_for(member))
    if not society.contract.forking or not (parent.author == member.name or society.contract.read_programs):
        raise Refused("this treatment does not let you start from that candidate")
    if parent.base != society.head:
        raise Refused(f"the head has moved since {parent.id} was built; start afresh")
    return parent


def formulate(society: Society, member: Member, action: Formulate) -> dict[str, Any]:
    society.require("attempts")
    tasks = list(dict.fromkeys(member.find("task", name, society.tasks) for name in action.tasks))
    require_leases(society, member, (task.id for task in tasks))
    evidence = member.cite(action.evidence)
    parent = _parent(society, member, action.parent) if action.parent else None
    targets = tuple(dict.fromkeys((*map(named_path, action.targets), *(parent.paths if parent else ()))))
    for path in targets:
        if not society.workspace.access.writable(path):
            raise Refused(f"{echo(path)} is outside the paths that may be edited")
        if not any(in_scope(path, task) for task in tasks):
            raise Refused(f"{echo(path)} is outside the paths of your tasks")
    facilities = [name for task in tasks for name in task.facilities]
    for name in action.checks or ():
        if name not in (*facilities, *society.config.gates):
            raise Refused(f"{echo(name)} is not a facility of your tasks")
    for task in tasks:
        if not attempts_left(society, task):
            raise Refused(f"{task.id} has no attempts left")

    society.budget["attempts"] -= 1
    for charged in {each for task in tasks for each in society.lineage(task)}:
        society.tasks[charged.id] = charged.model_copy(update={"attempts": charged.attempts - 1})
    resolved = {
        "tasks": tuple(task.id for task in tasks),
        "evidence": tuple(each.id for each in evidence),
        "targets": targets,
        "checks": tuple(dict.fromkeys((*society.config.gates, *(action.checks or ())))),
        "parent": parent.id if parent else None,
    }
    intent = action.model_copy(update=resolved)
    member.worktree = Worktree(
        society.workspace, intent, society.head, parent.commit if parent else society.head
    )
    renew_leases(society, member, intent.tasks)
    return {}


def _open_change(society: Society, member: Member) -> Worktree:
    if member.worktree is None:
        raise Refused("you have no open change; formulate one")
    require_leases(society, member, member.worktree.intent.tasks)
    return member.worktree


def write(society: Society, member: Member, action: Edit | Create | Delete) -> dict[str, Any]:
    worktree = _open_change(society, member)
    society.require("writes")
    if isinstance(action, Edit):
        path = worktree.edit(action.path, action.expected_hash, action.old, action.new)
    elif isinstance(action, Create):
        path = worktree.create(action.path, action.text)
    else:
        path = worktree.delete(action.path, action.expected_hash)
    society.budget["writes"] -= 1
    renew_leases(society, member, worktree.intent.tasks)
    return {"path": path, "hash": content_hash(worktree.files[path]) if path in worktree.files else None}


def construct(society: Society, member: Member, action: Construct) -> dict[str, Any]:
    worktree, clone = _open_change(society, member), society.workspace.clone
    intent, paths = worktree.intent, worktree.changed_paths
    if not paths:
        raise Refused("your worktree holds no change")
    for name in society.config.gates:
        if worktree.results.get(name) != "passed":
            raise Refused(f"the mandatory facility {name} has not passed since your last write")
    for rival in society.candidates.values():
        if rival.base == worktree.base and clone.tree_id(rival.commit) == worktree.tree:
            raise Refused("a candidate with exactly this change exists")

    commit = clone.commit(worktree.tree, worktree.base, intent.summary)
    name = member.newest["candidate"] = f"candidate_{commit[:12]}"
    society.candidates[name] = Candidate(
        id=name,
        author=member.name,
        summary=intent.summary,
        commit=commit,
        base=worktree.base,
        parent=intent.parent,
        tasks=intent.tasks,
        checks=intent.checks or (),
        paths=paths,
        changed_lines=worktree.changed_lines,
    )
    renew_leases(society, member, intent.tasks)
    if society.contract.task_board:
        society.tried += [society.commitments[member.name, task] for task in intent.tasks]
    member.worktree, society.last_progress = None, society.tick
    return {"id": name}
