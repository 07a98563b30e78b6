"""The threads that run kernels side by side. Kernels release the GIL, so they are plain threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(usable_cores(), "swarmworld")


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but none of its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def run_all(function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
    """The results of the calls, of which this thread makes the first."""
    others = [_pool().submit(function, *arguments) for arguments in calls[1:]]
    try:
        return [function(*calls[0]), *(other.result() for other in others)]
    except BaseException:
        wait(others)  # they write through raw addresses, so they must not outlive the caller's tables
        raise
