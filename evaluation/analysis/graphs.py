"""Measures of any graph. Nothing here knows of runs."""

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from swarmworld_env.evaluation.study.statistics import ALPHA
from swarmworld_env.records.columns import Array

_GROWTH_POINTS = 16


def _overlaps(incidence: sparse.csr_array) -> tuple[Array, Array, Array, Array]:
    """Each pair of rows that shares a column, how many it shares, and every row's degree."""
    shared = sparse.triu(incidence @ incidence.T, k=1, format="csr").sorted_indices().tocoo()
    return shared.row, shared.col, shared.data, incidence.sum(axis=1)


def nodf(incidence: Array | sparse.sparray) -> float | None:
    """Nestedness by overlap and decreasing fill, from 0 to 100. Empty rows and columns are left out."""
    matrix, total, pairs = sparse.csr_array(incidence, dtype=int), 0.0, 0
    for side in (matrix, matrix.T.tocsr()):
        first, second, shared, degrees = _overlaps(side)
        unequal = degrees[first] != degrees[second]
        total += (shared / np.minimum(degrees[first], degrees[second]))[unequal].sum()
        filled = int(np.count_nonzero(degrees))
        if filled < 2:
            return None
        pairs += filled * (filled - 1) // 2
    return float(100 * total / pairs)


def significant_overlaps(incidence: Array | sparse.sparray) -> pd.DataFrame:
    """Test each pair of rows against columns drawn at random, with both degrees kept.

    Pairs that share nothing are not listed, but they count among the tests that `q` corrects for.
    """
    matrix = sparse.csr_array(incidence, dtype=int)
    first, second, shared, degrees = _overlaps(matrix)
    columns, rows = matrix.shape[1], int(np.count_nonzero(degrees))
    cases, case = np.unique([shared, degrees[first], degrees[second]], axis=1, return_inverse=True)
    p = q = np.clip(stats.hypergeom.sf(cases[0] - 1, columns, cases[1], cases[2])[case.ravel()], 0, 1)
    if len(p):
        q = np.minimum(1, stats.false_discovery_control(p) * (rows * (rows - 1) / 2) / len(p))
    expected = degrees[first] * degrees[second] / max(1, columns)
    table = {"first": first, "second": second, "shared": shared, "expected": expected, "p": p, "q": q}
    return pd.DataFrame({**table, "kept": q <= ALPHA})


def growth(ticks: Array, edges: Array) -> tuple[Array, Array, Array]:
    """Evenly spaced ticks, and the nodes and edges seen by each. `edges` are distinct, and oldest first."""
    moments = (
        np.unique(np.linspace(ticks[0], ticks[-1], _GROWTH_POINTS + 1)[1:].round()) if len(ticks) else ticks
    )
    born = np.sort(ticks[np.unique(edges.ravel(), return_index=True)[1] // 2])
    return (
        moments.astype(int),
        np.searchsorted(born, moments, "right"),
        np.searchsorted(ticks, moments, "right"),
    )


def scaling_exponent(nodes: Array, ties: Array) -> float | None:
    """α in ties ∝ nodes^α, by least squares on logarithms. It needs three different sizes."""
    return float(stats.linregress(np.log(nodes), np.log(ties)).slope) if len(np.unique(nodes)) > 2 else None


def largest_component(edges: Array, nodes: int, order: Array, removed: Array) -> Array:
    """The largest component's share of the nodes left, once each number in `removed` of `order` has gone."""
    place = np.full(nodes, nodes)
    place[order] = np.arange(len(order))
    # One copy of the graph for each number removed, so that one search serves them all.
    copy, edge = (place[edges].min(axis=1) >= removed[:, None]).nonzero()
    ends = edges[edge] + nodes * copy[:, None]
    graph = sparse.coo_array((np.ones(len(ends), bool), tuple(ends.T)), shape=(nodes * len(removed),) * 2)
    labels = connected_components(graph, directed=False)[1]
    shares: Array = np.bincount(labels)[labels].reshape(len(removed), nodes).max(axis=1) / (nodes - removed)
    return shares
