"""The rules of problems and messages."""

from typing import Any

from swarmworld_env.repository.actions import Challenge, Confirm, Message, Publish
from swarmworld_env.repository.board import Note, Problem, Stance
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.tasks import wording
from swarmworld_env.repository.worktree import Refused


def publish(society: Society, member: Member, action: Publish) -> dict[str, Any]:
    evidence = member.cite(action.evidence)
    for problem in society.problems.values():
        if wording(problem.text) == wording(action.text):
            raise Refused(f"{problem.id} says the same; confirm it instead")
    name = member.new_id("problem")
    society.problems[name] = Problem(id=name, author=member.name, text=action.text, evidence=evidence)
    return {"id": name}


def take_stance(society: Society, member: Member, action: Confirm | Challenge) -> dict[str, Any]:
    """An agent has one stance on a problem, and may change it."""
    problem = member.find("problem", action.problem, society.problems)
    if problem.author == member.name:
        raise Refused(f"you cannot {action.verb} your own problem")
    stance = Stance(
        agent=member.name,
        confirms=isinstance(action, Confirm),
        reason=action.reason if isinstance(action, Challenge) else "",
        evidence=member.cite(action.evidence),
    )
    others = tuple(each for each in problem.stances if each.agent != member.name)
    confirmed = sum(1 if each.confirms else -1 for each in (*others, stance)) > 0
    # Only a first stance is progress, or else changing one's mind would keep a run alive for ever.
    if confirmed and not problem.confirmed and others == problem.stances:
        society.last_progress = society.tick
    society.problems[problem.id] = problem.model_copy(
        update={"stances": (*others, stance), "confirmed": confirmed}
    )
    return {"reason": f"{problem.id} is {'' if confirmed else 'not '}confirmed"}


def message(society: Society, member: Member, action: Message) -> dict[str, Any]:
    others = {name: other for name, other in society.members.items() if other is not member}
    for recipient in (
        others.values() if action.to is None else [member.find("other agent", action.to, others)]
    ):
        recipient.inbox.append(Note(sender=member.name, text=action.text))
    return {}
