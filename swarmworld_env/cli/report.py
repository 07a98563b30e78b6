"""`swarmworld report`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json, progress


def write_with_progress(source: Path, out: Path | None = None) -> Path:
    from swarmworld_env.evaluation.analysis import open_societies, write_report
    from swarmworld_env.evaluation.analysis.report import SECTIONS

    societies = open_societies(source)
    with progress("report", len(societies.traces) + SECTIONS) as advance:
        return write_report(societies, out, on_step=advance)


def report(
    source: Annotated[Path, typer.Argument(metavar="DIR", help="A run, a study or a release.")],
    out: Annotated[Path | None, typer.Option(help="The folder to write.", show_default="DIR/report")] = None,
    as_json: AsJson = False,
) -> None:
    """Analyse a run or a study, and write one HTML report with its figures and tables."""
    page = write_with_progress(source, out)
    if as_json:
        print_json({"path": str(page), "folder": str(page.parent)})
    else:
        print(f"Wrote {page}")
