"""One cell, as a worker runs it. A worker is given all that it needs, and never touches the results."""

import errno
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from swarmworld_env.config import Config
from swarmworld_env.engine import REVISION
from swarmworld_env.errors import Halted
from swarmworld_env.evaluation.runner import run_episode
from swarmworld_env.evaluation.study.design import Cell
from swarmworld_env.evaluation.study.policy import StudyPolicy
from swarmworld_env.scenarios import Scenario

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def software() -> dict[str, Any]:
    return {"version": version("swarmworld-env"), "engine_revision": REVISION}


@dataclass(frozen=True)
class Failure:
    """Text, since a policy's own error might not survive the journey between processes."""

    details: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """The first line says what went wrong, and the traceback follows."""
        headline = " ".join(f"{type(error).__name__}: {error}".split())
        return cls(f"{headline}\n\n{''.join(traceback.format_exception(error))}")


@dataclass(frozen=True, eq=False)
class Job:
    cell: Cell
    config: Config
    scenario: Scenario
    checkpoints: tuple[int, ...]
    policy: StudyPolicy
    software: dict[str, Any]
    scratch: Path | None
    """Where the episode is written while it runs; the worker's temporary folder by default."""


def run_job(job: Job, on_tick: Callable[[], None] = lambda: None) -> dict[str, bytes] | Failure:
    """The files of the cell's run folder, by relative path."""
    if software() != job.software:
        raise Halted(f"a worker has swarmworld-env {software()}, but the study needs {job.software}")
    try:
        with (
            job.policy.playing(job.cell, job.config.contract.shared_world) as agents,
            tempfile.TemporaryDirectory(prefix=f"{job.cell.name}.", dir=job.scratch) as scratch,
        ):
            out = Path(scratch)
            run_episode(
                job.config,
                job.cell.seed,
                job.policy,
                out,
                on_tick,
                checkpoints=job.checkpoints,
                trial=job.cell.trial,
                scenario=job.scenario,
                make_policy=lambda: agents,
            )
            return {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    except Halted:
        raise
    except (Exception, SystemExit) as error:
        halt_if_disk_is_full(error)
        return Failure.of(error)


def halt_if_disk_is_full(error: BaseException | None) -> None:
    """That is no fault of one cell, and would fail all the others too."""
    while error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise Halted(
                f"the study cannot write its files: {error}. Finished cells are kept; "
                "make room, and the same command resumes"
            ) from None
        error = error.__context__
