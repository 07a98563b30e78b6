"""The `swarmworld` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from swarmworld_env.cli import (
    demo,
    evaluate,
    export,
    replay,
    repo,
    report,
    run,
    scenario,
    study,
    verify,
    view,
)
from swarmworld_env.errors import Halted, InputError
from swarmworld_env.garbage import collect_rarely

app = typer.Typer(
    help="Run, score and study SwarmWorld societies.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(run.run)
app.command(cls=study.StudyCommand)(study.study)
app.command()(evaluate.evaluate)
app.command()(verify.verify)
app.command()(replay.replay)
app.command()(report.report)
app.command()(view.view)
app.command()(export.export)
app.add_typer(scenario.app, name="scenario")
app.add_typer(repo.app, name="repo")


def main() -> None:
    collect_rarely()
    try:
        app()
    except (InputError, Halted, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except MemoryError:
        sys.exit("error: out of memory; use fewer agents, ticks or jobs, or a smaller grid")
