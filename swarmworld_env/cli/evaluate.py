"""`swarmworld evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmworld_env.cli.output import AsJson, print_json, print_table
from swarmworld_env.cli.run import POOLED_NOTE


def evaluate(
    path: Annotated[Path, typer.Argument(help="A run's folder, or a saved portfolio.")],
    seeds: Annotated[
        list[int] | None, typer.Option("--seed", help="A weather seed; repeat it for more.")
    ] = None,
    ticks: Annotated[int, typer.Option(help="Length of the assay.")] = 288,
    as_json: AsJson = False,
) -> None:
    """Score a frozen portfolio, with no agents, on held-out weather."""
    from swarmworld_env.assay import ASSAY_SEEDS, evaluate_frozen
    from swarmworld_env.evaluation.runner import PORTFOLIO
    from swarmworld_env.portfolio import Portfolio

    portfolio = Portfolio.load(path / PORTFOLIO if path.is_dir() else path)
    result = evaluate_frozen(portfolio, seeds or ASSAY_SEEDS, ticks)
    if as_json:
        print_json(result.to_dict())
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
