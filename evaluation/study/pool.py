"""Worker processes that fail one at a time, and never outlive their study."""

import os
import signal
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread, local
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from swarmworld_env.garbage import collect_rarely

ATTEMPTS = 2


def _follow(lifeline: Connection) -> None:
    """Exit once the other end closes, which the system does even for a study that was killed outright."""

    def watch() -> None:
        try:
            lifeline.recv()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the study's to handle
    os.dup2(2, 1)  # what a policy prints must not mix with the results
    Thread(target=watch, daemon=True).start()
    collect_rarely()


class Pool(Executor):
    """Each worker is a pool of its own, since a death in a shared pool takes every running task with it."""

    def __init__(self, jobs: int | None) -> None:
        self._drivers = ThreadPoolExecutor(jobs or cpu_count())
        self._own = local()
        self._workers: list[ProcessPoolExecutor] = []
        self._lifeline, self._held = Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        return self._drivers.submit(self._run, function, *arguments, **options)

    def _run(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        for _ in range(ATTEMPTS):
            if self._held.closed:
                break
            if getattr(self._own, "worker", None) is None:
                self._own.worker = ProcessPoolExecutor(1, initializer=_follow, initargs=(self._lifeline,))
                self._workers.append(self._own.worker)
            try:
                return self._own.worker.submit(function, *arguments, **options).result()
            except BrokenProcessPool:
                self._own.worker = None
        raise ChildProcessError(
            f"its worker process died {ATTEMPTS} times; if memory ran out, run fewer jobs at once"
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the workers at once, whatever they are running."""
        self._drivers.shutdown(wait=False, cancel_futures=True)
        self._held.close()
        self._drivers.shutdown()
        for worker in self._workers:
            worker.shutdown(kill_workers=True)
        self._lifeline.close()
