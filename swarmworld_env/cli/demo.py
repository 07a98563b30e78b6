"""`swarmworld demo`."""

import sys
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

from swarmworld_env.cli.output import AsJson, print_json
from swarmworld_env.cli.report import write_with_progress
from swarmworld_env.cli.run import print_endpoints
from swarmworld_env.cli.study_output import study_progress
from swarmworld_env.extras import MissingExtraError

POPULATION, SEEDS = 20, (0, 1, 2)


def _means(summaries: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """Of the parts of a summary that are printed."""
    parts = [part for part in ("endpoints", "counts", "pooled") if part in summaries[0]]
    return {
        part: {name: fmean(one[part][name] for one in summaries) for name in summaries[0][part]}
        for part in parts
    }


def demo(
    out: Annotated[
        Path | None,
        typer.Option(help="The folder for the runs.", show_default="runs/demo-1, or the next free"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a small society under each of the four treatments, and write a report and a replay."""
    from swarmworld_env.evaluation import run_study
    from swarmworld_env.evaluation.viewer import write_page

    out = out or next(path for number in count(1) if not (path := Path("runs", f"demo-{number}")).exists())
    with study_progress() as show:
        study = run_study(
            out=out,
            populations=[POPULATION],
            seeds=SEEDS,
            checkpoints=[200, 400, 600],
            statistics=False,
            on_progress=show,
        )
    for cell, details in study.failures.items():
        sys.exit(f"error: {cell.name} failed: {details}")
    results = {
        condition: _means([one for cell, one in study.summaries.items() if cell.condition == condition])
        for condition in study.design.conditions
    }
    if not as_json:
        print(f"{POPULATION} agents for {study.design.ticks} ticks; means over {len(SEEDS)} world seeds")
        print_endpoints(results)
    pages = {"replay": study.path / "replay.html"}
    write_page(study.run(study.finished[0]), pages["replay"])
    try:
        pages = {"report": write_with_progress(study.path), **pages}
    except MissingExtraError as error:
        print(f"No report: {error}, then run: swarmworld report {study.path}", file=sys.stderr)
    if as_json:
        print_json(
            {"results": results, "path": str(study.path), **{name: str(page) for name, page in pages.items()}}
        )
    else:
        for name, page in pages.items():
            print(f"{name.capitalize()}: {page}")
