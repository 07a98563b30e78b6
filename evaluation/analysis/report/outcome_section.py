"""The report's section on outcomes."""

import pandas as pd
from matplotlib.figure import Figure

from swarmworld_env.evaluation.analysis import outcomes
from swarmworld_env.evaluation.analysis.report.blocks import Chart, Section, Table, effects, means
from swarmworld_env.evaluation.analysis.report.charts import Charts, panels, short_label
from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH
from swarmworld_env.evaluation.analysis.societies import RUN, Societies
from swarmworld_env.evaluation.study.scores import SERVICES

ENDPOINTS = {
    "held_out_resilience_auc": "held-out resilience AUC",
    "portfolio_resilience": "portfolio resilience",
    "mean_resilience": "mean resilience",
    "validated_inventions": "validated inventions",
    "best_final_performance": "best final performance",
    "discovery_frontier_auc": "discovery frontier AUC",
}
_OVER_TIME = (
    "held_out_resilience_auc",
    "portfolio_resilience",
    "validated_inventions",
    "best_final_performance",
)
_USAGE = (
    "decisions",
    "failed_decisions",
    "failed_action_share",
    "calls",
    "input_tokens",
    "output_tokens",
    "cost",
)
SEED_DOTS = "A dot is a world seed, and a bar is their mean."
SEED_LINES = "A thin line is a world seed, and a thick one is their mean."


def _last(table: pd.DataFrame) -> pd.DataFrame:
    return table.query("checkpoint == checkpoint.max()", engine="python")


def _gains(charts: Charts, gains: pd.DataFrame) -> Figure | None:
    gains = gains[(gains["control"] != "shared") & gains["difference"].notna()]
    if gains.empty:
        return None
    gains = gains[gains["baseline"] == gains["baseline"].iloc[0]]
    figure, axes = panels(len(ENDPOINTS))
    for panel, (endpoint, label) in zip(axes, ENDPOINTS.items(), strict=True):
        panel.axhline(0, color="0.5", lw=0.8)
        for look, x, _, rows in charts.dodged(panel, gains[gains["endpoint"] == endpoint]):
            difference, low, high = rows[["difference", "low", "high"]].astype(float).iloc[0]
            panel.plot([x, x], [low, high], color=look.colour, lw=1.2)
            panel.plot(x, difference, **look.dots(4.5))
        panel.set(title=label, ylabel="paired gain")
    charts.legend(figure, gains)
    for text in figure.legends[0].get_texts():
        text.set_text(text.get_text().replace(", ", " − "))
    return figure


def section(societies: Societies, charts: Charts) -> Section:
    scores, gains = outcomes.endpoints(societies), outcomes.paired_gains(societies)
    coverage, curves = outcomes.service_coverage(societies), outcomes.frontier_curves(societies)
    usage, failures = outcomes.model_usage(societies), outcomes.failed_decisions(societies)
    crossings, final = outcomes.crossovers(societies), _last(scores)
    services = _last(coverage).set_index([*RUN, "control", "service"])["coverage"].unstack(sort=False)
    services = services.reindex(columns=SERVICES).reset_index()
    comparable = gains["checkpoint"].nunique() > 1
    paragraphs = [f"Endpoints are those at tick {final['checkpoint'].max()}."] if len(final) else []
    if societies.shared != societies.conditions:
        paragraphs.append(
            "The envelope of an isolated search is its best member, for each endpoint and checkpoint "
            "separately. The pooled control scores all members as one portfolio. It is generous: it has N "
            "worlds' resources."
        )
    blocks: list[Chart | Table] = [
        Chart("endpoints", "Endpoints", SEED_DOTS, charts.strips(final, ENDPOINTS)),
        means("Mean endpoints", final, list(ENDPOINTS), ["control"]),
        Chart(
            "paired_gains",
            "Paired gains over isolated search",
            "The mean difference within a seed, over the envelope (filled) and the pooled control (hollow). "
            "Lines are 95% bootstrap intervals: absent for one seed, and too narrow with few.",
            _gains(charts, _last(gains)),
        ),
        effects("All paired differences", _last(gains).drop(columns="checkpoint")),
        Chart(
            "frontier",
            "Frontier and resilience, tick by tick",
            f"{SEED_LINES} Here the envelope is the best member at each tick, so the pooled frontier "
            "lies on it.",
            charts.curves(
                curves,
                "tick",
                "tick",
                {"frontier": "best performance so far", "resilience": "portfolio resilience"},
            ),
        ),
        Chart(
            "service_coverage",
            "Service coverage",
            "Each service's best value among live artifacts. The envelope shows the most resilient member. "
            f"{SEED_DOTS}",
            charts.strips(services, {name: short_label(societies.service_labels[name]) for name in SERVICES}),
        ),
        Chart(
            "checkpoints",
            "Checkpoints over time",
            f"This needs two checkpoints or more. {SEED_LINES}",
            charts.curves(
                scores, "checkpoint", "tick", {name: ENDPOINTS[name] for name in _OVER_TIME}, dots=True
            ),
        ),
        Table(
            "Crossovers between conditions",
            "The mean of condition less baseline changed its sign between these ticks. A crossover is "
            "clear if neither interval includes zero; the others may well be noise.",
            crossings,
            "No lead changed hands."
            if comparable
            else f"{NOT_ENOUGH.capitalize()}: this needs two conditions and two checkpoints.",
        ),
        means("Model usage and failed decisions, for one run", usage, _USAGE),
        Table(
            "Why decisions failed",
            "Totals over all runs of a condition.",
            failures.groupby(["condition", "reason"], as_index=False)[["decisions"]]
            .sum()
            .sort_values("decisions", ascending=False, kind="stable"),
            "No decision failed.",
        ),
    ]
    files = {
        "endpoints": scores,
        "paired_gains": gains,
        "frontier_curves": curves,
        "service_coverage": coverage,
        "crossovers": crossings,
        "model_usage": usage,
        "failed_decisions": failures,
    }
    return Section("Outcomes", paragraphs, blocks, files)
