"""`swarmworld evaluate`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json, print_table, progress
from swarmworld_env.cli.run import POOLED_NOTE
from swarmworld_env.errors import InputError

if TYPE_CHECKING:
    from swarmworld_env.evaluation import Knockout


def evaluate(
    path: Annotated[Path, typer.Argument(help="A run's folder, or a saved portfolio.")],
    seeds: Annotated[
        list[int] | None, typer.Option("--seed", help="A weather seed; repeat it for more.")
    ] = None,
    ticks: Annotated[int, typer.Option(help="Length of the assay.")] = 288,
    with_knockouts: Annotated[
        bool, typer.Option("--knockouts", help="Also remove each artifact in turn, under the same weather.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score a frozen portfolio, with no agents, on held-out weather."""
    from swarmworld_env.assay import ASSAY_SEEDS, evaluate_frozen
    from swarmworld_env.engine import REVISION
    from swarmworld_env.evaluation.knockout import knockouts
    from swarmworld_env.evaluation.run_folder import PORTFOLIO
    from swarmworld_env.portfolio import Portfolio

    path = path.expanduser()
    if path.is_dir() and not (path / PORTFOLIO).exists():
        raise InputError(
            f"{path}: holds no {PORTFOLIO}; give a finished run's folder, such as a study's cell"
        )
    portfolio = Portfolio.load(path / PORTFOLIO if path.is_dir() else path)
    if portfolio.engine_revision != REVISION:
        print(
            f"note: frozen under engine revision {portfolio.engine_revision} and scored under {REVISION}, "
            "so the scores may differ from its run's",
            file=sys.stderr,
        )
    result = evaluate_frozen(portfolio, seeds or ASSAY_SEEDS, ticks)
    missed = []
    if with_knockouts:
        with progress("knockouts", len(portfolio)) as advance:
            missed = knockouts(portfolio, seeds or ASSAY_SEEDS, ticks, advance)
    if as_json:
        print_json(
            result.to_dict() | ({"knockouts": [one.to_dict() for one in missed]} if with_knockouts else {})
        )
        return
    rows = [
        ("balanced coverage", result.resilience_auc, result.final_resilience),
        *zip(
            portfolio.scenario.service_labels.values(), result.service_auc, result.final_coverage, strict=True
        ),
    ]
    if result.pooled:
        rows.append(("pooled", result.pooled.resilience_auc, result.pooled.final_resilience))
    print_table(["", "mean", "final"], rows, POOLED_NOTE if result.pooled else "")
    if with_knockouts:
        _print_knockouts(missed, isolated=result.pooled is not None)


def _print_knockouts(missed: "list[Knockout]", isolated: bool) -> None:
    own_world = ["own world"] if isolated else []
    rows = (
        [
            one.artifact,
            one.performance,
            one.resilience_change,
            *([one.own_world_change] if isolated else []),
            one.others_change,
            next(iter(one.affected), ""),
        ]
        for one in missed
    )
    print_table(
        ["without", "performance", "resilience", *own_world, "others", "most affected"],
        rows,
        "Its mean performance, then the change in resilience and in the others' summed performance.",
    )
