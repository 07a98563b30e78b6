"""`swarmworld verify`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json


def verify(
    path: Annotated[Path, typer.Argument(help="A run, a study, a release or a trace file.")],
    as_json: AsJson = False,
) -> None:
    """Check that nothing stored was edited, reordered or cut short."""
    from swarmworld_env.evaluation.study import is_study
    from swarmworld_env.evaluation.verification import verify_run

    if is_study(path.expanduser()):
        _verify_study(path, as_json)
        return
    verified = verify_run(path)
    if as_json:
        print_json({"ok": True, "records": verified.records, "trace_hash": verified.hash})
    else:
        print(f"ok: {verified.records:,} records, trace hash {verified.hash}")


def _verify_study(path: Path, as_json: bool) -> None:
    from swarmworld_env.evaluation.study import verify_study

    found = verify_study(path)
    if as_json:
        print_json({"ok": True, **found})
    else:
        inventory = f", inventory hash {found['inventory_hash']}" if found["inventory_hash"] else ""
        print(f"ok: {found['finished']} of {found['cells']} cells finished and sound{inventory}")
