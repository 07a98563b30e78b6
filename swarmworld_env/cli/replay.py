"""`swarmworld replay`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json, print_table, progress


def replay(
    path: Annotated[Path, typer.Argument(help="A run's folder, or a trace file.")],
    without: Annotated[
        list[str] | None, typer.Option(help="An agent that only waits, such as agent_3; repeat it for more.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a stored run's decisions again, with no policy, and compare the state digests."""
    from swarmworld_env import evaluation

    run = evaluation.open_run(path)
    absent = [agent for named in without or () for agent in named.replace(",", " ").split()]
    with progress("replay", run.ticks * (2 if absent else 1)) as advance:
        result = evaluation.replay(run, absent, advance)
    if as_json:
        print_json({"ok": True, "finished": run.finished, **asdict(result)})
        return
    unfinished = "" if run.finished else " of an unfinished run"
    print(
        f"ok: {result.ticks:,} ticks{unfinished} replayed; all {result.digests_checked} stored digests match"
    )
    if result.endpoints_without and result.changes:
        columns = result.endpoints, result.endpoints_without, result.changes
        print_table(
            ["", "as played", f"without {', '.join(result.without)}", "change"],
            ([name, *(column[name] for column in columns)] for name in result.endpoints),
            "The others repeat their plans, whether or not these still work.",
        )
