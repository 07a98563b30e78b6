"""Plans and their actions. A model's docstring is its verb's entry in the manual."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from swarmworld_env.actions import MAX_PLAN, Id, Remark, ResearchState
from swarmworld_env.records.designs import Model, Numeric

MAX_WRITE = 50_000

Ids = Annotated[tuple[Id, ...], Field(min_length=1, max_length=8)]
Location = Annotated[str, Field(min_length=1, max_length=1000)]
Locations = Annotated[tuple[Location, ...], Field(min_length=1, max_length=32)]
Checks = Annotated[tuple[Id, ...], Field(max_length=32)]
Line = Annotated[str, Field(min_length=1, max_length=200)]
Code = Annotated[str, Field(max_length=MAX_WRITE)]
Count = Annotated[int, Field(ge=1, le=1_000_000), Numeric]


class BaseAction(Model):
    verb: str


class Wait(BaseAction):
    """Do nothing for a tick. It costs no budget."""

    verb: Literal["wait"] = "wait"


class Inspect(BaseAction):
    """Read a node, given by id or path, earn evidence and centre your view on it. A file gives its hash
    and its text from line `start`, a folder its entries from number `start`, a candidate its patch."""

    verb: Literal["inspect"] = "inspect"
    node: Location
    start: Count | None = None


class Search(BaseAction):
    """Find literal text, in any case, in the names and contents of files, and earn evidence."""

    verb: Literal["search"] = "search"
    text: Line
    under: Location | None = None


class Run(BaseAction):
    """Run a facility on your worktree, or on the head if you have no open change, and earn evidence."""

    verb: Literal["run"] = "run"
    facility: Id


class Formulate(BaseAction):
    """Spend an attempt to open a change in a fresh worktree, in place of any that you have open. It names
    its tasks, your evidence, the files it will touch and further checks. `parent` is a candidate to fork."""

    verb: Literal["formulate"] = "formulate"
    summary: Line
    tasks: Ids
    evidence: Ids
    targets: Locations
    checks: Checks | None = None
    parent: Id | None = None


class Edit(BaseAction):
    """In a target, replace the one occurrence of `old`. `expected_hash` is from your inspection, or "last"
    for a file that you have just written. Any write voids your facility results."""

    verb: Literal["edit"] = "edit"
    path: Location
    expected_hash: Id
    old: Code
    new: Code


class Create(BaseAction):
    """Add a target that does not exist yet."""

    verb: Literal["create"] = "create"
    path: Location
    text: Code


class Delete(BaseAction):
    """Remove a target."""

    verb: Literal["delete"] = "delete"
    path: Location
    expected_hash: Id


class Construct(BaseAction):
    """Commit your worktree as a candidate. Each mandatory facility must have passed since your last write."""

    verb: Literal["construct"] = "construct"


class Queue(BaseAction):
    """Enter your candidate for integration, which waits until all that are queued have been verified."""

    verb: Literal["queue"] = "queue"
    candidate: Id


class Verify(BaseAction):
    """Spend a verification to run the checks of another agent's candidate in a clean checkout."""

    verb: Literal["verify"] = "verify"
    candidate: Id


class Recommend(BaseAction):
    """Back another agent's candidate that has passed verification."""

    verb: Literal["recommend"] = "recommend"
    candidate: Id
    reason: Remark


class Publish(BaseAction):
    """Publish a problem, citing your own evidence."""

    verb: Literal["publish"] = "publish"
    text: Remark
    evidence: Ids


class Confirm(BaseAction):
    """Back another agent's problem with your own evidence. It counts as confirmed while more back it than
    challenge it."""

    verb: Literal["confirm"] = "confirm"
    problem: Id
    evidence: Ids


class Challenge(BaseAction):
    """Dispute another agent's problem with your own evidence."""

    verb: Literal["challenge"] = "challenge"
    problem: Id
    reason: Remark
    evidence: Ids


class ProposeTask(BaseAction):
    """Split a part off a task. Its paths, facilities and attempts are its parent's or fewer. A task directly
    under "goal" must cite a confirmed problem."""

    verb: Literal["propose_task"] = "propose_task"
    parent: Id
    text: Remark
    problem: Id | None = None
    paths: Locations | None = None
    facilities: Checks | None = None
    attempts: Count | None = None


class Commit(BaseAction):
    """Lease a task, with a role and an approach in your own words. Others may compete with other approaches.
    Work renews the lease, and idleness ends it. The role grants nothing."""

    verb: Literal["commit"] = "commit"
    task: Id
    role: Line
    approach: Line


class Assign(BaseAction):
    """As commit, on behalf of a worker."""

    verb: Literal["assign"] = "assign"
    to: Id
    task: Id
    role: Line
    approach: Line


class Release(BaseAction):
    """Give up your lease on a task."""

    verb: Literal["release"] = "release"
    task: Id


class Message(BaseAction):
    """Speak to all agents, or to one. They read it at their next decision."""

    verb: Literal["message"] = "message"
    text: Remark
    to: Id | None = None


Action = (
    Wait
    | Inspect
    | Search
    | Run
    | Formulate
    | Edit
    | Create
    | Delete
    | Construct
    | Queue
    | Verify
    | Recommend
    | Publish
    | Confirm
    | Challenge
    | ProposeTask
    | Commit
    | Assign
    | Release
    | Message
)
ACTIONS: dict[str, type[BaseAction]] = {
    model.model_fields["verb"].default: model for model in get_args(Action)
}


class RepositoryPlan(Model):
    """Actions to attempt in order, one a tick. A new plan replaces what is left of the old."""

    research_state: ResearchState | None = None
    plan: Annotated[tuple[Annotated[Action, Field(discriminator="verb")], ...], Field(max_length=MAX_PLAN)]
