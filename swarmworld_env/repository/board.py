"""What a society shares. Every entry is immutable, so a view can hold it as it is."""

from typing import Literal

from swarmworld_env.records.designs import Model
from swarmworld_env.repository.supervision import Status

GOAL = "goal"
ENVIRONMENT = "environment"
Results = tuple[tuple[str, Status], ...]


class Evidence(Model):
    id: str
    about: str
    """What was inspected, sought or run, and what came of it."""


class Stance(Model):
    agent: str
    confirms: bool
    reason: str
    evidence: tuple[Evidence, ...]


class Problem(Model):
    id: str
    author: str
    text: str
    evidence: tuple[Evidence, ...]
    stances: tuple[Stance, ...] = ()
    confirmed: bool = False


class Task(Model):
    id: str
    author: str
    text: str
    parent: str | None
    problem: str | None = None
    paths: tuple[str, ...]
    """Files and folders. None at all stands for every path that the operator allows."""
    facilities: tuple[str, ...]
    attempts: int
    """Those left. An attempt is charged to the task and to all above it."""
    integrated: bool = False


class Commitment(Model):
    agent: str
    task: str
    role: str
    approach: str
    expires: int


class Verification(Model):
    verifier: str
    results: Results


class Candidate(Model):
    id: str
    author: str
    summary: str
    commit: str
    base: str
    parent: str | None
    tasks: tuple[str, ...]
    checks: tuple[str, ...]
    paths: tuple[str, ...]
    changed_lines: int
    status: Literal["built", "queued", "integrated", "rejected", "outcompeted", "conflicting"] = "built"
    verifications: tuple[Verification, ...] = ()
    recommended_by: tuple[str, ...] = ()

    def passes(self, facilities: tuple[str, ...]) -> bool:
        """Whether there are independent results, and every one of them passes these facilities."""
        results = [dict(verification.results) for verification in self.verifications]
        return bool(results) and all(each.get(name) == "passed" for each in results for name in facilities)


class Note(Model):
    sender: str
    text: str


class Outcome(Model):
    """What came of one action."""

    tick: int
    verb: str
    ok: bool
    reason: str = ""
    id: str | None = None
    """Of the evidence, problem, task or candidate that it made."""
    path: str | None = None
    hash: str | None = None
    """Of the file at `path`, as an edit must expect it."""
    text: str = ""
