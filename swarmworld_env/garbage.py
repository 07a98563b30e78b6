"""Python's collector, tuned for work that makes many lasting objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 50_000


def collect_rarely() -> None:
    """For a process of our own. By default a fifth of an episode goes on scanning objects that all live."""
    gc.set_threshold(_NEW_OBJECTS)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a user's process, whose setting comes back afterwards."""
    before = gc.get_threshold()[0]
    collect_rarely()
    try:
        yield
    finally:
        if before != _NEW_OBJECTS:  # or another thread raised it, and puts it back
            gc.set_threshold(before)
