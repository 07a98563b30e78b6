"""The rules of entering, verifying and recommending candidates."""

from typing import Any

from swarmworld_env.repository.actions import Queue, Recommend, Verify
from swarmworld_env.repository.board import ENVIRONMENT, Candidate, Verification
from swarmworld_env.repository.organisations import has_peer_review
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.worktree import Refused


def unverified(society: Society) -> list[Candidate]:
    """The queued candidates that integration is waiting for."""
    return [
        each for each in society.candidates.values() if each.status == "queued" and not each.verifications
    ]


def _require_spare_verification(society: Society) -> None:
    """One is kept back for each waiting candidate, so that spending cannot block integration for good."""
    society.require("verifications")
    if society.budget["verifications"] <= len(unverified(society)):
        raise Refused("the verifications that are left are kept for queued candidates that have none")


def _open_candidate(society: Society, member: Member, name: str, own: bool) -> Candidate:
    candidate = member.find("candidate", name, society.candidates_for(member))
    if (candidate.author == member.name) != own:
        raise Refused(f"{candidate.id} is {'not ' * own}your own")
    if candidate.status not in ("built", "queued"):
        raise Refused(f"{candidate.id} is already {candidate.status}")
    return candidate


def _check(society: Society, candidate: Candidate, verifier: str) -> dict[str, Any]:
    names = (
        *candidate.checks,
        *(name for task in candidate.tasks for name in society.tasks[task].facilities),
    )
    results = society.workspace.run_visible(names, candidate.commit)
    society.budget["verifications"] -= 1
    if not candidate.verifications:
        society.last_progress = society.tick
    statuses = tuple((name, result.status) for name, result in results.items())
    society.revise(
        candidate, verifications=(*candidate.verifications, Verification(verifier=verifier, results=statuses))
    )
    society.log("verified", candidate=candidate.id, verifier=verifier, results=dict(statuses))
    return {
        "reason": ", ".join(f"{name} {status}" for name, status in statuses),
        "text": "\n".join(
            f"{name}:\n{result.output}" for name, result in results.items() if not result.passed
        ),
    }


def queue(society: Society, member: Member, action: Queue) -> dict[str, Any]:
    candidate = _open_candidate(society, member, action.candidate, own=True)
    if candidate.status == "queued":
        raise Refused(f"{candidate.id} is already queued")
    if not candidate.verifications:
        _require_spare_verification(society)
    society.revise(candidate, status="queued")
    return {} if has_peer_review(society.config) else _check(society, candidate, ENVIRONMENT)


def verify(society: Society, member: Member, action: Verify) -> dict[str, Any]:
    candidate = _open_candidate(society, member, action.candidate, own=False)
    if any(each.verifier == member.name for each in candidate.verifications):
        raise Refused(f"you have verified {candidate.id} already")
    if candidate.verifications or candidate.status != "queued":
        _require_spare_verification(society)
    found = _check(society, candidate, member.name)
    if not (society.contract.read_programs and society.contract.read_design_text):
        del found["text"]  # the author's code could print anything
    return {"id": member.earn(f"verified {candidate.id}: {found['reason']}"), **found}


def recommend(society: Society, member: Member, action: Recommend) -> dict[str, Any]:
    candidate = _open_candidate(society, member, action.candidate, own=False)
    if not candidate.passes(society.config.gates):
        raise Refused(f"{candidate.id} has not passed an independent verification")
    if member.name in candidate.recommended_by:
        raise Refused(f"you have recommended {candidate.id} already")
    society.revise(candidate, recommended_by=(*candidate.recommended_by, member.name))
    return {}
