"""`swarmworld repo`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from swarmworld_env.cli.llm import LLMFlags, print_usage, with_llm_flags
from swarmworld_env.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from swarmworld_env.policies.loading import PolicySpec
    from swarmworld_env.repository import RepositoryConfig

app = typer.Typer(help="Let a society work on a Git repository.", no_args_is_help=True)

ConfigFile = Annotated[Path, typer.Argument(help="The YAML file that binds the repository, checks and goal.")]
PolicyName = Annotated[str, typer.Option(help="survey (scripted; it never writes), llm or module:Class.")]
Seed = Annotated[int, typer.Option(help="Seed for the policy.")]
Out = Annotated[
    Path | None,
    typer.Option(help="Folder for the results, outside the repository.", show_default="under runs/"),
]
_SHORT_HASH = 12
_LISTED_PROBLEMS = 20


def _cell(key: str, value: Any) -> Any:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "null"}[value]
    return value[:_SHORT_HASH] if key == "trace_hash" else value


def print_results(summaries: dict[str, dict[str, Any]]) -> None:
    """A column for each run."""
    from swarmworld_env.repository import comparison_rows

    columns = list(comparison_rows(summaries).values())
    rows = ([key.replace("_", " "), *(_cell(key, column[key]) for column in columns)] for key in columns[0])
    note = "A score is the share of that category's facilities that passed, and null where there are none."
    print_table(["", *(name.replace("-", " ") for name in summaries)], rows, note)


@contextmanager
def _counting_ticks() -> Iterator[Callable[[], None]]:
    """A society stops when it is done, so there is no total for a bar."""
    from rich.console import Console

    ticks = count(1)
    with Console(stderr=True).status("indexing") as status:
        yield lambda: status.update(f"tick {next(ticks)}")


def _print_dry_run(config: "RepositoryConfig", policy: "PolicySpec", runs: int, as_json: bool) -> None:
    from swarmworld_env.repository.dry_run import dry_run

    result = dry_run(config, policy, runs)
    if as_json:
        print_json(result)
        return
    print(*result["prompt"].values(), sep="\n---\n")
    rows = (
        [key.replace("_", " "), "needs prices" if most is None else most]
        for key, most in result["at_most"].items()
    )
    print_table(["", "at most"], rows, "Nothing was called.")


@app.command()
@with_llm_flags
def run(
    config: ConfigFile,
    organisation: Annotated[str | None, typer.Option(help="In place of the config's.")] = None,
    policy: PolicyName = "survey",
    seed: Seed = 0,
    out: Out = None,
    as_json: AsJson = False,
    *,
    llm: LLMFlags,
) -> None:
    """Run one society, then score its patch in a clean checkout."""
    from swarmworld_env.policies.llm import quote
    from swarmworld_env.policies.loading import PolicySpec
    from swarmworld_env.repository import RepositoryConfig, run_society

    options, spec = RepositoryConfig.from_yaml(config), llm.applied_to(PolicySpec(policy))
    options = options.replace(organisation=organisation or options.organisation)
    if llm.dry_run:
        return _print_dry_run(options, spec, 1, as_json)
    out = out or Path("runs", f"{config.stem}-{options.organisation}")
    with _counting_ticks() as advance:
        summary = run_society(options, spec, out, seed, advance)
    if as_json:
        return print_json(summary)
    print_results({options.organisation: summary})
    print_usage([summary])
    for problem in [problem for problem in summary["problems"] if problem["confirmed"]][:_LISTED_PROBLEMS]:
        print(f"Confirmed: {quote(problem['text'])}")
    if summary["commit"] == options.base_commit:
        print(f"Nothing was changed. The results are in {out}")
    else:
        print(
            f"The patch is {out / 'change.patch'}"
            + ("" if summary["hard_gates"] else ", but it FAILS a hard gate")
        )


@app.command()
@with_llm_flags
def compare(
    config: ConfigFile,
    policy: PolicyName = "survey",
    seed: Seed = 0,
    out: Out = None,
    as_json: AsJson = False,
    *,
    llm: LLMFlags,
) -> None:
    """Run all four organisations on the same commit, goal and budget."""
    from swarmworld_env.policies.loading import PolicySpec
    from swarmworld_env.repository import (
        ORGANISATIONS,
        RepositoryConfig,
        compare_organisations,
        comparison_rows,
    )

    options, spec = RepositoryConfig.from_yaml(config), llm.applied_to(PolicySpec(policy))
    if llm.dry_run:
        return _print_dry_run(options, spec, len(ORGANISATIONS), as_json)
    out = out or Path("runs", f"{config.stem}-compared")
    with _counting_ticks() as advance:
        summaries = compare_organisations(options, spec, out, seed, advance)
    if as_json:
        return print_json(comparison_rows(summaries))
    print_results(summaries)
    print_usage(summaries.values())
    print(f"The runs are in {out}")
