"""One tick of a society: its members act, leases lapse, and a checkpoint judges the goal."""

from collections.abc import Callable
from typing import Any

from swarmworld_env.repository import building, discourse, inquiry, review, tasks
from swarmworld_env.repository.board import Outcome
from swarmworld_env.repository.selection import integrate
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.worktree import Refused

RULES: dict[str, Callable[[Society, Member, Any], dict[str, Any]]] = {
    "inspect": inquiry.inspect,
    "search": inquiry.search,
    "run": inquiry.run,
    "formulate": building.formulate,
    "edit": building.write,
    "create": building.write,
    "delete": building.write,
    "construct": building.construct,
    "queue": review.queue,
    "verify": review.verify,
    "recommend": review.recommend,
    "publish": discourse.publish,
    "confirm": discourse.take_stance,
    "challenge": discourse.take_stance,
    "message": discourse.message,
    "propose_task": tasks.propose_task,
    "commit": tasks.commit,
    "assign": tasks.commit,
    "release": tasks.release,
}


def advance(society: Society, last_tick: bool) -> None:
    members = list(society.members.values())
    first = society.tick % len(members)  # so that no index always wins a race
    for member in members[first:] + members[:first]:
        _attempt(society, member)
    society.tick += 1
    tasks.expire_leases(society)
    if society.tick % society.config.goal.checkpoint_interval == 0:
        _checkpoint(society)
    if last_tick and society.stopping_reason is None:
        integrate(society)
        society.stop("tick-limit")


def _attempt(society: Society, member: Member) -> None:
    """A refused action costs as much as another, and does not cancel the rest of the queue."""
    action = member.queue.popleft() if member.queue else None
    if action is None or action.verb == "wait":
        return
    try:
        society.require("actions")
        society.budget["actions"] -= 1
        found = {"ok": True, **RULES[action.verb](society, member, action)}
    except Refused as refusal:
        found = {"ok": False, "reason": str(refusal)}
    outcome = Outcome(tick=society.tick, verb=action.verb, **found)
    member.outcomes.append(outcome)
    # A check's output holds timings, which would give every run another trace.
    result = outcome.model_dump(exclude={"tick", "verb", "text"}, exclude_defaults=True)
    fields = action.model_dump(mode="json", exclude={"verb"}, exclude_none=True)
    society.ledger.append(society.tick, member.name, action.verb, action=fields, **result)


def _checkpoint(society: Society) -> None:
    config, goal = society.config, society.config.goal
    integrate(society)
    files = society.workspace.files
    has_work = not config.writable or files(society.head) != files(config.base_commit)
    results = society.workspace.run_visible(config.criteria if has_work else (), society.head)
    confirmed = sum(problem.confirmed for problem in society.problems.values())
    met = (
        has_work and confirmed >= goal.success.confirmed_problems and all(r.passed for r in results.values())
    )
    society.held = society.held + 1 if met else 0
    statuses = {name: result.status for name, result in results.items()}
    society.log(
        "checkpoint", head=society.head, results=statuses, confirmed_problems=confirmed, held=society.held
    )
    if society.held >= goal.hold_checkpoints:
        society.stop("goal-met")
    elif not met and (kind := _exhausted(society)):
        society.stop(f"out-of-{kind.replace('_', '-')}")
    elif not met and society.tick - society.last_progress >= goal.no_progress_ticks:
        society.stop("no-progress")


def _exhausted(society: Society) -> str | None:
    """A budget that is spent, once nothing that was begun can be finished without it."""
    members = society.members.values()
    pending = any(candidate.status in ("built", "queued") for candidate in society.candidates.values())
    settled = society.config.writable and not pending and not any(member.worktree for member in members)
    needed = {
        "actions": True,
        "model_calls": not any(member.queue for member in members),
        **dict.fromkeys(("attempts", "writes", "verifications"), settled),
    }
    return next((kind for kind, is_needed in needed.items() if is_needed and not society.budget[kind]), None)
