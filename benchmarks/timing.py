"""CPU time by kind of work, and tables of it."""

import resource
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Any


class Stopwatch:
    def __init__(self) -> None:
        self._seconds: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()

    @contextmanager
    def on(self, work: str, count: float = 1) -> Iterator[None]:
        """Time `count` units of this work."""
        start = time.process_time()
        yield
        self._seconds[work] += time.process_time() - start
        self._counts[work] += count

    def means(self) -> dict[str, float]:
        """The seconds for a unit of each work."""
        return {work: self._seconds[work] / count for work, count in self._counts.items() if count}

    def report(self) -> dict[str, str]:
        return {work: duration(seconds) for work, seconds in self.means().items()}


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.{2 if seconds * scale < 10 else 0}f} {unit}"


def peak_megabytes() -> str:
    """Of this process so far."""
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB"


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call in a new process, since a peak of memory belongs to a whole one."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def print_columns(titles: Sequence[str], columns: Sequence[Mapping[str, str]]) -> None:
    """A Markdown table with a row for each work."""
    print("| Work |", " | ".join(titles), "|")
    print("|---" * (1 + len(titles)) + "|")
    for work in dict.fromkeys(work for column in columns for work in column):
        print(f"| {work} |", " | ".join(column.get(work, "") for column in columns), "|", flush=True)
