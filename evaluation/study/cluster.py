"""Cells on a Dask cluster."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor, Future
from itertools import count
from typing import Any

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.extras import needs

CONNECT_SECONDS = 10


class Cluster(Executor):
    """Runs tasks in the order submitted. The scheduler gives a lost worker's tasks to another."""

    def __init__(self, address: str) -> None:
        with needs("cluster"):
            from distributed import Client
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("the scheduler's address is empty; give one such as tcp://127.0.0.1:8786")
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {echo(address)}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._priorities = count(0, -1)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        import dask

        with dask.annotate(priority=next(self._priorities)):
            future: Future[Any] = self._executor.submit(function, *arguments, **options)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Gives up this study's tasks, and leaves the cluster running."""
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True  # it logs a traceback if the scheduler is gone
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled
