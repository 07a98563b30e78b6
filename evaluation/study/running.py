"""Running a study, or what is left of it."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.runner import run_episode
from swarmworld_env.evaluation.study import folder
from swarmworld_env.evaluation.study.calling import CallingPool
from swarmworld_env.evaluation.study.cluster import Cluster
from swarmworld_env.evaluation.study.design import SET_BY_THE_STUDY, Cell, Study
from swarmworld_env.evaluation.study.dispatch import Dispatch, Progress
from swarmworld_env.evaluation.study.job import Job, halt_if_disk_is_full, software
from swarmworld_env.evaluation.study.policy import StudyPolicy
from swarmworld_env.evaluation.study.statistics import scipy_stats
from swarmworld_env.evaluation.study.stored import StoredStudy, open_study
from swarmworld_env.evaluation.study.verification import verify_cells
from swarmworld_env.extras import MissingExtraError
from swarmworld_env.policies.base import Policy
from swarmworld_env.scenarios import Scenario, load_scenario


def run_study(
    study: Study | str | PathLike[str] | None = None,
    out: str | PathLike[str] = "study",
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    make_policy: Callable[[Cell], Policy] | None = None,
    statistics: bool = True,
    accept_edited_policy: bool = False,
    on_progress: Callable[[Progress], None] = lambda _: None,
    **overrides: Any,
) -> StoredStudy:
    """Run every cell that `out` lacks, then write the tables. `overrides` are fields of `Study`.

    Cells run in `jobs` processes (one for each core by default), on the Dask cluster at `scheduler`, or on
    `executor`, which is left open. `make_policy` gives a cell's ready policy in place of the study's, and is
    called where the cell runs, while the folder is locked. A policy with a `close` is closed after its cell.

    The `llm` policy's cells run on `jobs` threads of this process instead, and share its limits and journal.

    A cell that fails is listed in the result's `failures`. `Halted` from a policy stops the whole study.
    """
    design, out = Study.of(study, **overrides), Path(out).expanduser()
    _check_back_end(jobs, scheduler, executor)
    if statistics and len(design.conditions) > 1:
        try:
            scipy_stats()
        except MissingExtraError as error:
            raise MissingExtraError(
                f"{error}, or leave the contrasts for later with --no-statistics"
            ) from None
    scenario = load_scenario(design.scenario)
    design = design.model_copy(update={"scenario": scenario.id})
    calls_model = design.policy_spec.calls_model and not make_policy
    if calls_model and (scheduler or executor):
        raise InputError(
            "an llm study runs in one process, which owns its limits; leave out the scheduler or executor"
        )
    threaded = calls_model or isinstance(executor, ThreadPoolExecutor)
    calling = CallingPool(design, scenario, out, jobs) if calls_model else None
    policy = StudyPolicy.prepare(
        design.policy_spec, calling.make_policy if calling else make_policy, travels=not threaded
    )
    scratch = (out / folder.WORK).absolute() if threaded or not (scheduler or executor) else None

    with ExitStack() as stack:
        stack.enter_context(folder.writing(out))
        executor = stack.enter_context(calling) if calling else executor
        if calling and not folder.is_study(out):
            calling.probe()  # first, so that a mistyped model does not become the folder's experiment
        made_with = software() | {"scenario_hash": scenario.hash}
        folder.register(out, _identity(design, policy), made_with, policy.source_hash, accept_edited_policy)
        verify_cells(open_study(out))
        shared = scenario, design.checkpoints, policy, software(), scratch
        work = {
            Job(cell, design.config(cell.condition, cell.population), *shared): design.cost(cell)
            for cell in design.cells()
            if not folder.is_finished(out, cell)
        }
        try:
            if work:
                if calling:
                    calling.probe()
                executor = executor or stack.enter_context(
                    _pool(design, scenario, jobs) if scheduler is None else Cluster(scheduler)
                )
                for name in folder.DERIVED:
                    (out / name).unlink(missing_ok=True)
                Dispatch(out, work, len(design.cells()), on_progress).run(executor)
            stored = open_study(out)
            stored.write_tables(out, statistics)
        except OSError as error:
            halt_if_disk_is_full(error)
            raise
    return stored


def _check_back_end(jobs: int | None, scheduler: str | None, executor: Executor | None) -> None:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs should be a whole number, 1 or more, got {echo(jobs)}")
    if scheduler is not None and executor is not None:
        raise InputError("give a scheduler or an executor, not both")


def _identity(design: Study, policy: StudyPolicy) -> dict[str, Any]:
    """The same experiment gives the same value, however it was spelt."""
    config = design.config(design.conditions[0], design.populations[0]).stored()
    return design.model_dump(mode="json") | {
        "checkpoints": design.scored_ticks,
        "policy": policy.identity(),
        "contracts": {
            name: contract.model_dump()
            for name, contract in design.contracts.items()
            if name in design.conditions
        },
        "options": {key: value for key, value in config.items() if key not in SET_BY_THE_STUDY},
    }


def _pool(design: Study, scenario: Scenario, jobs: int | None) -> Executor:
    """A brief episode first fills the cache of compiled code, so that the workers do not each compile it."""
    from swarmworld_env.evaluation.study.pool import Pool  # importing loky alters multiprocessing

    for condition in design.conditions[:1] + design.conditions[-1:]:
        run_episode(
            design.config(condition, 2).replace(max_cycles=2), design.seeds[0], "random", scenario=scenario
        )
    return Pool(jobs)
