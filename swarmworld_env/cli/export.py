"""`swarmworld export`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json


def export(
    study: Annotated[Path, typer.Argument(help="A finished study's folder.")],
    out: Annotated[Path | None, typer.Option(help="A new folder.", show_default="STUDY-release")] = None,
    as_json: AsJson = False,
) -> None:
    """Check that a study is complete, and stage it as a data release with a SHA-256 inventory."""
    from swarmworld_env.evaluation.study import export_study

    release = export_study(study, out)
    if as_json:
        print_json(vars(release) | {"path": str(release.path)})
    else:
        print(
            f"Wrote {release.path}: {release.cells} cells, {release.files} files, {release.size / 1e6:.1f} MB"
        )
        print(f"SHA-256 of its inventory: {release.inventory_hash}")
