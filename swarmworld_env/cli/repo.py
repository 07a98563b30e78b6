"""`swarmworld repo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from swarmworld_env.cli.output import AsJson, print_json, print_table, progress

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


@app.command()
def run(
    config: ConfigFile,
    organisation: Annotated[str | None, typer.Option(help="In place of the config's.")] = None,
    policy: PolicyName = "survey",
    seed: Seed = 0,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Run one society, then score its patch in a clean checkout."""
    from swarmworld_env.policies.llm import quote
    from swarmworld_env.repository import RepositoryConfig, run_society

    options = RepositoryConfig.from_yaml(config)
    options = options.replace(organisation=organisation or options.organisation)
    out = out or Path("runs", f"{config.stem}-{options.organisation}")
    with progress(options.organisation, options.max_cycles) as advance:
        summary = run_society(options, policy, out, seed, advance)
    if as_json:
        print_json(summary)
        return
    print_results({options.organisation: summary})
    for problem in [problem for problem in summary["problems"] if problem["confirmed"]][:_LISTED_PROBLEMS]:
        print(f"Confirmed: {quote(problem['text'])}")
    changed = summary["commit"] != options.base_commit
    print(
        f"The patch is {out / 'change.patch'}"
        if changed
        else f"Nothing was changed. The results are in {out}"
    )


@app.command()
def compare(
    config: ConfigFile,
    policy: PolicyName = "survey",
    seed: Seed = 0,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Run all four organisations on the same commit, goal and budget."""
    from swarmworld_env.repository import (
        ORGANISATIONS,
        RepositoryConfig,
        compare_organisations,
        comparison_rows,
    )

    options = RepositoryConfig.from_yaml(config)
    out = out or Path("runs", f"{config.stem}-compared")
    with progress("comparing", len(ORGANISATIONS) * options.max_cycles) as advance:
        summaries = compare_organisations(options, policy, out, seed, advance)
    if as_json:
        print_json(comparison_rows(summaries))
    else:
        print_results(summaries)
        print(f"The runs are in {out}")
