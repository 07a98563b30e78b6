"""What a due agent is shown. It draws on visible files and facilities only, and every list is bounded."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from swarmworld_env.actions import ResearchState
from swarmworld_env.engine.contract import Contract
from swarmworld_env.records.designs import Model
from swarmworld_env.repository.board import (
    GOAL,
    Candidate,
    Commitment,
    Evidence,
    Note,
    Outcome,
    Problem,
    Results,
    Task,
)
from swarmworld_env.repository.config import Budget, Category, PatchLimits, RepositoryConfig
from swarmworld_env.repository.graph import Neighbourhood, neighbourhood
from swarmworld_env.repository.organisations import permitted_verbs, station
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.worktree import content_hash

MAX_LISTED = 32
T = TypeVar("T")


class VisibleFacility(Model):
    name: str
    mandatory: bool
    category: Category | None


class Briefing(Model):
    """What never changes for an agent."""

    goal: str
    success_facilities: tuple[str, ...]
    success_confirmed_problems: int
    writable: bool
    allowed_paths: tuple[str, ...]
    patch_limits: PatchLimits
    facilities: tuple[VisibleFacility, ...]
    organisation: str
    stations: tuple[tuple[str, str], ...]
    contract: Contract
    verbs: tuple[str, ...]
    macroturn: int
    plan_limit: int
    lease_ticks: int
    checkpoint_interval: int


class OpenChange(Model):
    summary: str
    tasks: tuple[str, ...]
    targets: tuple[str, ...]
    written: tuple[tuple[str, str | None], ...]
    """Each changed path with its hash, which is None once it is deleted."""
    results: Results


class RepositoryView(Model):
    briefing: Briefing
    agent: str
    tick: int
    head: str
    budget_left: Budget
    research_state: ResearchState | None
    last_error: str | None
    """Why the agent's latest decision failed, if it did."""
    change: OpenChange | None
    outcomes: tuple[Outcome, ...]
    inbox: tuple[Note, ...]
    evidence: tuple[Evidence, ...]
    tasks: tuple[Task, ...]
    commitments: tuple[Commitment, ...]
    candidates: tuple[Candidate, ...]
    problems: tuple[Problem, ...]
    neighbourhood: Neighbourhood


def brief(config: RepositoryConfig, agents: list[str], index: int) -> Briefing:
    return Briefing(
        goal=config.goal.statement,
        success_facilities=config.criteria,
        success_confirmed_problems=config.goal.success.confirmed_problems,
        writable=config.writable,
        allowed_paths=config.paths.allowed,
        patch_limits=config.patch_limits,
        facilities=tuple(
            VisibleFacility(name=name, mandatory=facility.mandatory, category=facility.category)
            for name, facility in config.visible.items()
        ),
        organisation=config.organisation,
        stations=tuple(
            (agent, station(config, other))
            for other, agent in enumerate(agents)
            if config.contract.shared_world or other == index
        ),
        contract=config.contract,
        verbs=permitted_verbs(config, index),
        macroturn=config.macroturn,
        plan_limit=config.plan_limit,
        lease_ticks=config.lease_ticks,
        checkpoint_interval=config.goal.checkpoint_interval,
    )


def _latest(entries: Iterable[T], keep: Callable[[T], bool] = lambda _: False) -> tuple[T, ...]:
    """The newest, oldest first. Those to `keep` are the last to be dropped."""
    numbered = sorted(enumerate(entries), key=lambda pair: keep(pair[1]))[-MAX_LISTED:]
    return tuple(entry for _, entry in sorted(numbered, key=lambda pair: pair[0]))


def observe(
    society: Society, member: Member, briefing: Briefing, research: ResearchState | None, error: str | None
) -> RepositoryView:
    graphs, change = (society.work_graph(member), society.code), None
    focus = member.focus if any(member.focus in graph.nodes for graph in graphs) else GOAL
    if worktree := member.worktree:
        files = worktree.files
        change = OpenChange(
            summary=worktree.intent.summary,
            tasks=worktree.intent.tasks,
            targets=worktree.intent.targets,
            written=tuple(
                (path, content_hash(files[path]) if path in files else None)
                for path in worktree.changed_paths
            ),
            results=tuple(worktree.results.items()),
        )
    return RepositoryView(
        briefing=briefing,
        agent=member.name,
        tick=society.tick,
        head=society.head,
        budget_left=Budget(**society.budget),
        research_state=research,
        last_error=error,
        change=change,
        outcomes=tuple(member.outcomes),
        inbox=tuple(member.inbox),
        evidence=_latest(member.evidence.values()),
        tasks=_latest(society.tasks.values(), lambda task: task.author == "operator"),
        commitments=_latest(society.commitments.values(), lambda lease: lease.agent == member.name),
        candidates=_latest(society.candidates_for(member).values(), lambda each: each.status == "queued"),
        problems=_latest(society.problems.values()),
        neighbourhood=neighbourhood(graphs, focus, society.config.neighbourhood, member.page),
    )
