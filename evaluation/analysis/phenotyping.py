"""Kinds of behaviour, fitted jointly to the agents of all the conditions that are compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmworld_env.documents import echo, hint
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.analysis.behaviour import (
    FEATURES,
    PHYSICAL,
    WINDOW,
    agent_features,
    window_features,
)
from swarmworld_env.evaluation.analysis.clustering import Clusters, find_clusters
from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH
from swarmworld_env.evaluation.analysis.societies import RUN, Source, open_societies

Conditions = Sequence[str] | None
CENTRED_MARGIN = 0.2
"""In standard deviations. Without it, clusters that differ only in other ways would be named by chance."""


class _Fit(NamedTuple):
    table: pd.DataFrame
    clusters: Clusters | None


def _fit(source: Source, physical: bool, windows: bool, conditions: Conditions) -> _Fit:
    societies = open_societies(source)
    # An isolated agent meets nobody by construction, and would form a cluster for that reason alone.
    chosen = tuple(conditions or societies.shared or societies.conditions)
    if unknown := [name for name in chosen if name not in societies.conditions]:
        raise InputError(f"there is no condition {echo(unknown[0])}{hint(unknown[0], societies.conditions)}")
    key = physical, windows, chosen
    if key not in societies.fits:
        table = (window_features if windows else agent_features)(societies)
        societies.fits[key] = _labelled(
            table[table["condition"].isin(chosen)], PHYSICAL if physical else FEATURES
        )
    fit: _Fit = societies.fits[key]
    return fit


def _labelled(table: pd.DataFrame, features: Sequence[str]) -> _Fit:
    # Rates have long tails, and k-means would spend its clusters on them.
    clusters = find_clusters(np.sqrt(table[list(features)].to_numpy(float)))
    if clusters is None:
        return _Fit(table.assign(phenotype=0, artifact_centred=False).iloc[:0], None)
    contact = table["contact"].groupby(clusters.labels).mean()
    numbers = contact.rank(method="first", ascending=False).astype(int)
    rest = pd.Series({label: table["contact"][clusters.labels != label].mean() for label in contact.index})
    centred = contact - rest > CENTRED_MARGIN * table["contact"].std()
    table = table.assign(
        phenotype=numbers.loc[clusters.labels].to_numpy(),
        artifact_centred=centred.loc[clusters.labels].to_numpy(),
    )
    return _Fit(table.reset_index(drop=True), clusters)


def phenotypes(
    source: Source, *, physical: bool = False, windows: bool = False, conditions: Conditions = None
) -> pd.DataFrame:
    """Each agent's features and phenotype, or those of each of its `windows`. Empty for too little data.

    Phenotype 1 has the most artifact contact, and those clearly above the other agents are artifact-centred.
    `physical` leaves out the cultural features. `conditions` are by default those with a shared world.
    """
    return _fit(source, physical, windows, conditions).table.copy()


def cluster_quality(source: Source, *, conditions: Conditions = None) -> pd.DataFrame:
    """Whether the phenotypes are real clusters, for each of the fits that the report uses."""
    societies, rows = open_societies(source), []
    for physical, windows in ((False, False), (True, False), (True, True)):
        table, found = _fit(societies, physical, windows, conditions)
        row: dict[str, object] = {
            "features": "physical" if physical else "all",
            "unit": "window" if windows else "agent",
        }
        if found is None:
            rows.append({**row, "verdict": NOT_ENOUGH})
        else:
            verdict = "real clusters" if found.real else "no real clusters"
            numbers = {
                "points": len(table),
                "clusters": found.count,
                "silhouette": found.silhouette,
                "p": found.p,
            }
            rows.append({**row, **numbers, "verdict": verdict})
    kinds = {"points": "Int64", "clusters": "Int64", "silhouette": "Float64", "p": "Float64"}
    return pd.DataFrame(rows, columns=["features", "unit", *kinds, "verdict"]).astype(kinds)


def artifact_centred_fraction(source: Source, *, conditions: Conditions = None) -> pd.DataFrame:
    """The share of each run's agents that are artifact-centred, by all features and by physical ones."""
    societies = open_societies(source)
    shares = {
        name: _fit(societies, physical, False, conditions)
        .table.groupby(RUN, sort=False)["artifact_centred"]
        .mean()
        for name, physical in (("artifact_centred", False), ("artifact_centred_physical", True))
    }
    return pd.DataFrame(shares).astype("Float64").reset_index()


def transitions(source: Source, *, physical: bool = True, conditions: Conditions = None) -> pd.DataFrame:
    """Phenotypes in each 200-tick window and the next. `share` is of the agents that were in `before`."""
    fit = _fit(source, physical, True, conditions)
    windows = fit.table[[*RUN, "agent", "start", "phenotype"]]
    later = windows.assign(start=windows["start"] - WINDOW).rename(columns={"phenotype": "after"})
    moves = windows.rename(columns={"phenotype": "before"}).merge(later, on=[*RUN, "agent", "start"])
    kinds = range(1, fit.clusters.count + 1) if fit.clusters else ()
    rows = [
        (*key, after, count := int((own["after"] == after).sum()), count / len(own))
        for key, own in moves.sort_values("before", kind="stable").groupby([*RUN, "before"], sort=False)
        for after in kinds
    ]
    return pd.DataFrame(rows, columns=[*RUN, "before", "after", "moves", "share"])
