"""What `swarmworld study` shows while it runs, and when it ends."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from swarmworld_env.cli.output import print_table
from swarmworld_env.cli.run import POOLED_NOTE

if TYPE_CHECKING:
    from swarmworld_env.evaluation.study import Progress, StoredStudy

_HEADINGS = {
    "discovery_frontier_auc": "frontier",
    "best_final_performance": "best",
    "portfolio_resilience": "portfolio",
    "held_out_resilience_auc": "held-out",
    "validated_inventions": "inventions",
}
_PRIMARY = "held_out_resilience_auc"


@contextmanager
def study_progress() -> Iterator[Callable[["Progress"], None]]:
    """A bar in a terminal, and a line for each cell in a log."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = rich.BarColumn(), rich.TaskProgressColumn(), rich.TextColumn("{task.description}")
    with rich.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=1)

        def show(progress: "Progress") -> None:
            left = (
                "unknown"
                if progress.seconds_left is None
                else timedelta(seconds=round(progress.seconds_left))
            )
            status = f"{progress.ended}/{progress.cells} cells, ETA {left}"
            bar.update(task, completed=progress.share, description=status)
            if progress.cell and progress.failure:
                why = "".join(char if char.isprintable() else "?" for char in progress.failure[:300])
                console.print(f"{status}: {progress.cell.name} failed: {why}")
            elif progress.cell and not console.is_terminal:
                console.print(f"{status}: {progress.cell.name} finished")

        yield show


def outcome(study: "StoredStudy", statistics: bool) -> dict[str, Any]:
    return {
        "path": str(study.path),
        "status": study.portfolio_report().status,
        "cells": len(study.cells),
        "finished": len(study.finished),
        "failures": {cell.name: details.partition("\n")[0] for cell, details in study.failures.items()},
        "audit": study.audit().to_dict(),
        "results": study.results(),
        "contrasts": study.contrasts() if statistics else None,
    }


def print_study(study: "StoredStudy", statistics: bool) -> None:
    if not study.finished:
        return
    groups = [group for group in study.portfolio_report().groups if group.checkpoint == study.design.ticks]
    counts = sorted({len(group.seeds) for group in groups})
    seeds = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
    print(f"Means at tick {study.design.ticks}; world seeds: {seeds}")
    print_table(
        ["condition", "N", *_HEADINGS.values()],
        (
            [
                "  pooled" if group.control == "pooled" else group.condition,
                group.population,
                *(_number(group.endpoints[name].mean, ".3f") for name in _HEADINGS),
            ]
            for group in groups
        ),
        POOLED_NOTE if any(group.control == "pooled" for group in groups) else "",
    )
    if statistics:
        _print_contrasts(study)
    _print_lost_decisions(study)
    for finding in study.audit().findings[:3]:
        print(f"Audit: {finding}")
    print(f"{len(study.finished)} of {len(study.cells)} cells are in {study.path}")


def _print_lost_decisions(study: "StoredStudy") -> None:
    """Otherwise a policy whose plans are all refused looks like one that plays and scores nothing."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, summary in study.summaries.items():
        counts[cell.condition].update(summary["counts"])
    for condition, total in counts.items():
        made, failed = total["decisions"], total["failed_decisions"]
        if not made:
            print(f"Warning: {condition}: the policy made no decisions")
        elif failed:
            print(
                f"Warning: {condition}: {failed:,} of {made:,} decisions failed; "
                "each trace's decisions table says why"
            )


def _print_contrasts(study: "StoredStudy") -> None:
    rows = [
        row
        for row in study.contrasts()
        if (row["endpoint"], row["checkpoint"]) == (_PRIMARY, study.design.ticks)
    ]
    rows = [row for row in rows if row["control"] != "shared"] or rows
    if not rows:
        return
    print("\nPaired gains in held-out resilience (contrasts.csv has the other endpoints)")
    notes = dict.fromkeys(note for row in rows for note in row["note"].split("; ") if note)
    print_table(
        ["condition", "over", "N", "gain", "95% interval", "p", "seeds\nneeded"],
        (
            [
                row["condition"],
                row["baseline"] if row["control"] == "shared" else row["control"],
                row["population"],
                _number(row["difference"], "+.3f"),
                "-" if row["low"] is None else f"{row['low']:+.3f} to {row['high']:+.3f}",
                _number(row["p"], ".3f"),
                _number(row["seeds_needed"], "d"),
            ]
            for row in rows
        ),
        "\n".join(f"Note: {note}." for note in notes),
    )


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
