"""`swarmworld run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from swarmworld_env.cli.llm import (
    LLMFlags,
    folder_for,
    noting_interruption,
    print_dry_run,
    print_usage,
    with_llm_flags,
)
from swarmworld_env.cli.output import AsJson, print_json, print_table, progress

POOLED_NOTE = (
    "Independent search shows its best member for each endpoint. "
    "Pooled scores all members as one; it is generous, since it has N worlds' resources."
)
ScenarioFlag = Annotated[
    str | None, typer.Option(help="A built-in name or a path.", show_default="biofoundry")
]
PolicyFlag = Annotated[
    str | None,
    typer.Option(
        help="heuristic, random, llm, module:Class, or a mix such as llm+heuristic=4.",
        show_default="heuristic",
    ),
]


def print_endpoints(results: dict[str, dict[str, Any]]) -> None:
    """A column for each run's summary, and one for its pooled control."""
    columns = {}
    for name, result in results.items():
        columns[name] = result["endpoints"] | result["counts"]
        if "pooled" in result:
            columns["pooled"] = result["pooled"]
    rows = (
        [key, *(column.get(key, "") for column in columns.values())] for key in next(iter(columns.values()))
    )
    print_table(
        ["", *(name.replace("-", " ") for name in columns)], rows, POOLED_NOTE * ("pooled" in columns)
    )


@with_llm_flags
def run(
    config: Annotated[Path | None, typer.Argument(help="A YAML file of options. Flags override it.")] = None,
    condition: Annotated[str | None, typer.Option(help="The treatment.", show_default="full")] = None,
    agents: Annotated[int | None, typer.Option(help="Population.", show_default="50")] = None,
    ticks: Annotated[int | None, typer.Option(help="Length of the episode.", show_default="800")] = None,
    seed: Annotated[int | None, typer.Option(help="World seed.", show_default="0")] = None,
    scenario: ScenarioFlag = None,
    policy: PolicyFlag = None,
    checkpoints: Annotated[
        str | None, typer.Option(help="Further ticks at which to freeze and assay, such as 200,400.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Folder to save the trace, portfolio and summary in.")
    ] = None,
    as_json: AsJson = False,
    *,
    llm: LLMFlags,
) -> None:
    """Run one society, then score its frozen portfolio on held-out weather."""
    from swarmworld_env.evaluation.run_file import RunFile
    from swarmworld_env.evaluation.runner import run_episode

    flags = {"condition": condition, "n_agents": agents, "max_cycles": ticks, "scenario": scenario}
    options = RunFile.read(config, **flags, seed=seed, policy=policy, checkpoints=checkpoints)
    spec = llm.applied_to(options.policy_spec)
    if llm.dry_run:
        return print_dry_run([options.environment], options.seed, spec, False, as_json)
    if spec.calls_model:
        out = out or folder_for(options.environment, options.seed, spec)
    with noting_interruption(out, spec), progress(options.condition_name, options.max_cycles) as advance:
        result = run_episode(
            options.environment,
            options.seed,
            spec,
            out,
            advance,
            checkpoints=options.checkpoints,
        )
    if as_json:
        print_json(result)
    else:
        print_endpoints({options.condition_name: result})
        print_usage([result])
