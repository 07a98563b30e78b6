"""`swarmworld verify`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json


def verify(
    path: Annotated[Path, typer.Argument(help="A run's folder, or a trace file.")],
    as_json: AsJson = False,
) -> None:
    """Check that nothing stored was edited, reordered or cut short."""
    from swarmworld_env.evaluation.verification import verify_run

    verified = verify_run(path)
    if as_json:
        print_json({"ok": True, "records": verified.records, "trace_hash": verified.hash})
    else:
        print(f"ok: {verified.records:,} records, trace hash {verified.hash}")
