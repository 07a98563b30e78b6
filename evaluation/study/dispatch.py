"""Handing cells to an executor, and keeping each as it ends."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from swarmworld_env.errors import Halted
from swarmworld_env.evaluation.study.design import Cell
from swarmworld_env.evaluation.study.folder import failure_file, keep
from swarmworld_env.evaluation.study.job import Failure, Job, run_job
from swarmworld_env.files import replacing

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Progress:
    """Given a few times a second, and whenever a cell ends."""

    ended: int
    """Cells that have finished, in this sitting or before, or failed."""
    cells: int
    share: float
    """Of this sitting's work, with cells weighted by their size."""
    seconds_left: float | None
    cell: Cell | None = None
    """The cell that has just ended, if any."""
    failure: str | None = None


class Dispatch:
    """One sitting of a study. Only this, in the coordinating process, writes results."""

    def __init__(
        self, out: Path, jobs: Mapping[Job, float], cells: int, report: Callable[[Progress], None]
    ) -> None:
        """`jobs` gives each job's cost."""
        self._out, self._costs, self._cells, self._report = out, jobs, cells, report
        self._running: dict[Future[Any], Job] = {}
        self._ticks = dict.fromkeys(jobs, 0)
        self._stop = Event()
        self._started = time.monotonic()

    def run(self, executor: Executor) -> None:
        self._wake = getattr(executor, "abandon", lambda: None)  # wakes cells that wait on a model
        threaded = isinstance(executor, ThreadPoolExecutor)
        ended: SimpleQueue[Future[Any]] = SimpleQueue()
        try:
            # Long cells go first, so that no worker starts one while the others run out of work.
            for job in sorted(self._costs, key=self._costs.__getitem__, reverse=True):
                future = executor.submit(run_job, job, *([partial(self._tick, job)] if threaded else []))
                self._running[future] = job
                future.add_done_callback(ended.put)
            while self._running:
                try:
                    self._settle(ended.get(timeout=_POLL_SECONDS))
                except Empty:
                    self._announce()
        except (Halted, KeyboardInterrupt):
            self._abandon(threaded)
            for future in [future for future in self._running if future.done()]:
                with suppress(Halted):
                    self._settle(future)
            raise
        finally:
            self._abandon(threaded)

    def _tick(self, job: Job) -> None:
        """Threads cannot be killed, so they are stopped here."""
        if self._stop.is_set():
            raise Halted("the study is stopping")
        self._ticks[job] += 1

    def _abandon(self, threaded: bool) -> None:
        started = [future for future in self._running if not future.cancel()]
        self._stop.set()
        self._wake()
        if threaded:
            wait(started)

    def _settle(self, future: Future[Any]) -> None:
        job = self._running.pop(future)
        if future.cancelled():
            raise Halted(
                "the scheduler is gone or dropped the work. Finished cells are kept; the same command resumes"
            )
        error = future.exception()
        if isinstance(error, Halted | KeyboardInterrupt):
            raise error
        result, headline = Failure.of(error) if error else future.result(), None
        if isinstance(result, Failure):
            headline = result.details.partition("\n")[0]
            with replacing(failure_file(self._out, job.cell)) as draft:
                draft.write_text(result.details, encoding="utf-8", errors="replace")
        else:
            keep(self._out, job.cell, result)
        self._ticks[job] = job.config.max_cycles
        self._announce(job.cell, headline)

    def _announce(self, cell: Cell | None = None, failure: str | None = None) -> None:
        done = sum(cost * self._ticks[job] / job.config.max_cycles for job, cost in self._costs.items())
        share = done / sum(self._costs.values())
        left = (time.monotonic() - self._started) * max(0, 1 - share) / share if share else None
        self._report(Progress(self._cells - len(self._running), self._cells, share, left, cell, failure))
