"""`swarmworld study`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from swarmworld_env.cli.llm import LLMFlags, print_dry_run, print_usage, with_llm_flags
from swarmworld_env.cli.output import AsJson, print_json
from swarmworld_env.cli.run import PolicyFlag, ScenarioFlag
from swarmworld_env.cli.study_output import outcome, print_study, study_progress
from swarmworld_env.errors import InputError

_LISTS = ("--conditions", "--populations", "--seeds", "--checkpoints")


class StudyCommand(TyperCommand):
    """Reads `--seeds 1 2 3` as `--seeds 1,2,3`, where Click would take 2 for the study's file."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined: list[str] = []
        for word in args:
            names_a_study = word.startswith("paper-") or word.lower().endswith((".yaml", ".yml"))
            if len(joined) > 1 and joined[-2] in _LISTS and not word.startswith("-") and not names_a_study:
                joined[-1] += f",{word}"
            else:
                joined.append(word)
        return super().parse_args(ctx, joined)


def _list(text: str, default: str) -> Any:
    return typer.Option(help=text, metavar="LIST", show_default=default)


@with_llm_flags
def study(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[STUDY]", help="paper-800, paper-3200 or a YAML file. Flags override it."),
    ] = None,
    conditions: Annotated[
        list[str] | None, _list("Treatments, such as full,independent-search.", "all four")
    ] = None,
    populations: Annotated[list[str] | None, _list("Numbers of agents, such as 50,100.", "50")] = None,
    seeds: Annotated[list[str] | None, _list("World seeds, such as 1,2,3 or 1-8.", "3201-3204")] = None,
    ticks: Annotated[int | None, typer.Option(help="Length of each episode.", show_default="800")] = None,
    checkpoints: Annotated[list[str] | None, _list("Ticks to score at, besides the last.", "none")] = None,
    trials: Annotated[int | None, typer.Option(help="Repeats within each seed.", show_default="1")] = None,
    scenario: ScenarioFlag = None,
    policy: PolicyFlag = None,
    jobs: Annotated[int | None, typer.Option(help="Worker processes.", show_default="one a core")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The study's folder. It resumes if it exists.", show_default="runs/STUDY"),
    ] = None,
    statistics: Annotated[bool, typer.Option(help="Compute the contrasts, which needs scipy.")] = True,
    accept_edited_policy: Annotated[
        bool, typer.Option("--accept-edited-policy", help="Resume although the policy's source has changed.")
    ] = False,
    as_json: AsJson = False,
    *,
    llm: LLMFlags,
) -> None:
    """Run conditions × populations × seeds, and compare the conditions seed by seed."""
    from swarmworld_env.evaluation.study import Study, run_study

    flags = {
        "conditions": conditions,
        "populations": populations,
        "seeds": seeds,
        "ticks": ticks,
        "checkpoints": checkpoints,
        "trials": trials,
        "scenario": scenario,
        "policy": policy,
    }
    design = Study.of(source, **{key: value for key, value in flags.items() if value is not None})
    design = Study.of(design, policy=llm.applied_to(design.policy_spec))
    if llm.dry_run:
        configs = (design.config(cell.condition, cell.population) for cell in design.cells())
        return print_dry_run(configs, design.seeds[0], design.policy_spec, True, as_json)
    out = out or Path("runs", Path(source or "study").stem)
    try:
        with study_progress() as on_progress:
            stored = run_study(
                design,
                out,
                jobs=jobs,
                scheduler=scheduler,
                statistics=statistics,
                accept_edited_policy=accept_edited_policy,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        print(f"Interrupted. Finished cells are kept in {out}; the same command resumes.", file=sys.stderr)
        raise typer.Exit(130) from None
    if as_json:
        print_json(outcome(stored, statistics))
    else:
        print_study(stored, statistics)
        print_usage(stored.summaries.values())
    if stored.missing:
        raise InputError(
            f"{len(stored.missing)} of {len(stored.cells)} cells failed, so the study is "
            f"{stored.portfolio_report().status}. See {out / 'failures'}; the same command tries them again"
        )
    if not stored.audit().comparable:
        raise InputError(f"the cells do not share one protocol; see {out / 'audit.json'}")
