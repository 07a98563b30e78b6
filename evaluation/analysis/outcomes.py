"""What the societies achieved, and what it cost."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from swarmworld_env.evaluation.analysis.episode import Episode
from swarmworld_env.evaluation.analysis.seeds import effects_table, mean, one_row
from swarmworld_env.evaluation.analysis.societies import Source, open_societies, per_run
from swarmworld_env.evaluation.study.contrasts import CONTRAST_COLUMNS
from swarmworld_env.evaluation.study.scores import ENDPOINTS, SERVICES

CURVE_POINTS = 101
_USAGE = ("calls", "input_tokens", "output_tokens")


def _scored(episode: Episode) -> Iterator[tuple[str, int, Any, Any, Any]]:
    """The control, tick, endpoints, coverage and held-out results of each scoring."""
    own = "shared" if episode.contract.shared_world else "envelope"
    for one in episode.run.checkpoints:
        yield own, one["tick"], one["endpoints"], one["coverage"], one["held_out"]
        if "pooled" in one:
            yield "pooled", one["tick"], one["pooled"], one["pooled_coverage"], one["held_out"]["pooled"]


@per_run
def endpoints(episode: Episode) -> pd.DataFrame:
    """The endpoints at each checkpoint. `control` is shared, envelope or pooled."""
    rows = [{"control": control, "checkpoint": tick, **ends} for control, tick, ends, *_ in _scored(episode)]
    return pd.DataFrame(rows, columns=["control", "checkpoint", *ENDPOINTS])


@per_run
def service_coverage(episode: Episode) -> pd.DataFrame:
    """Each service's best live value at each checkpoint, and its mean under held-out weather."""
    rows = [
        (control, tick, service, coverage[service], held_out["service_auc"][service])
        for control, tick, _, coverage, held_out in _scored(episode)
        for service in SERVICES
    ]
    return pd.DataFrame(rows, columns=["control", "checkpoint", "service", "coverage", "held_out"])


@per_run
def frontier_curves(episode: Episode) -> pd.DataFrame:
    """The best performance so far, and the portfolio's resilience, at up to 101 evenly spaced ticks."""
    own = "shared" if episode.contract.shared_world else "envelope"
    curves = []
    for control, table in {own: "scores", "pooled": "pooled_scores"}.items():
        grid = episode.run.grid(table)
        if grid.axes:
            ticks = grid.axes["tick"]
            shown = np.unique(np.linspace(0, len(ticks) - 1, CURVE_POINTS).round().astype(int))
            best = {
                name: grid.values[name][shown].reshape(len(shown), -1).max(axis=1)
                for name in ("frontier", "resilience")
            }
            curves.append(pd.DataFrame({"control": control, "tick": ticks[shown], **best}))
    return pd.concat(curves, ignore_index=True)


def paired_gains(source: Source) -> pd.DataFrame:
    """A study's contrasts: each shared world less the envelope, the pooled control and the other worlds."""
    study = open_societies(source).study
    return effects_table(pd.DataFrame(study.contrasts() if study else [], columns=list(CONTRAST_COLUMNS)))


def crossovers(source: Source) -> pd.DataFrame:
    """Where a mean paired difference changes its sign from one checkpoint to a later one."""
    return sign_changes(paired_gains(source))


def sign_changes(gains: pd.DataFrame) -> pd.DataFrame:
    """A tie is no lead. `clear` says that neither checkpoint's interval includes zero."""
    pair, rows = ["condition", "baseline", "control", "population", "endpoint"], []
    leads = gains[gains["difference"].fillna(0) != 0].sort_values("checkpoint", kind="stable")
    leads = leads.assign(clear=((leads["low"] > 0) | (leads["high"] < 0)).fillna(False))
    for key, series in leads.groupby(pair, sort=False):
        for early, late in pairwise(series.to_dict("records")):
            before, after = early["difference"], late["difference"]
            if (before > 0) != (after > 0):
                ticks = early["checkpoint"], late["checkpoint"]
                rows.append((*key, *ticks, before, after, early["clear"] and late["clear"]))
    return pd.DataFrame(rows, columns=[*pair, "from_tick", "to_tick", "before", "after", "clear"])


@per_run
def model_usage(episode: Episode) -> pd.DataFrame:
    """Decisions and actions that failed, and what a model used. `cost` needs the run to have had prices."""
    decisions = episode.rows("decisions")
    used = [usage for row in decisions if isinstance(usage := (row["metadata"] or {}).get("usage"), dict)]
    totals = {name: sum(usage.get(name, 0) for usage in used) for name in _USAGE}
    billed = (episode.run.summary or {}).get("usage", {})
    bills = [billed] if "cost" in billed else [part for part in billed.values() if isinstance(part, dict)]
    costs = [bill["cost"] for bill in bills if bill.get("cost") is not None]
    failed = [row["failure"] is not None for row in decisions]
    return one_row(
        decisions=len(decisions),
        failed_decisions=sum(failed),
        failed_decision_share=mean(failed),
        failed_action_share=mean((~episode.attempts["ok"]).tolist()),
        **totals,
        cost=sum(costs) if costs or not totals["calls"] else None,
    )


@per_run
def failed_decisions(episode: Episode) -> pd.DataFrame:
    """How often each reason was given for a failed decision."""
    reasons = Counter(row["failure"] for row in episode.rows("decisions") if row["failure"] is not None)
    return pd.DataFrame(reasons.most_common(), columns=["reason", "decisions"])
