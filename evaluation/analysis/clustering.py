"""k-means, with a check of whether the points hold any clusters at all."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from swarmworld_env.evaluation.study.statistics import ALPHA
from swarmworld_env.records.columns import Array

FEWEST_POINTS = 10
MOST_CLUSTERS = 5
WEAKEST_SILHOUETTE = 0.25
"""Below this, by the usual reading, a partition shows no substantial structure."""
_SAMPLE = 300
_NULL_DRAWS = 19
_TAIL = 0.025


@dataclass(frozen=True)
class Clusters:
    labels: Array
    count: int
    silhouette: float
    p: float
    """How often points without clusters split as cleanly, under the strictest null. At least 0.05."""

    @property
    def real(self) -> bool:
        return self.p <= ALPHA and self.silhouette >= WEAKEST_SILHOUETTE


def k_means(points: Array, count: int, starts: int = 1) -> Array:
    """Labels. Call it on one thread, since the order of a sum can move a point that lies on a border."""
    labels: Array = KMeans(count, n_init=starts, random_state=0).fit_predict(points)
    return labels


def _best_split(points: Array) -> tuple[float, int]:
    """The highest silhouette, and the number of clusters that gave it."""
    distances = pairwise_distances(points)
    most = min(MOST_CLUSTERS, len(np.unique(points, axis=0)), len(points) // 3)
    return max(
        (float(silhouette_score(distances, k_means(points, count), metric="precomputed")), count)
        for count in range(2, most + 1)
    )


def _standardised(features: Array) -> Array:
    """Each tail is clipped, by one row at least, so that a lone oddity cannot outweigh all other rows."""
    low = np.quantile(features, _TAIL, axis=0, method="higher")
    high = np.quantile(features, 1 - _TAIL, axis=0, method="lower")
    points: Array = scale(np.clip(features, low, high))
    return points


def _nulls(sample: Array, rng: np.random.Generator) -> list[Array]:
    """Draws of one cloud of the same covariance, bell-shaped and flat, and of each column shuffled.

    A rare event parts those who met it from the rest, and only the shuffle knows that this is chance.
    """
    spread = np.linalg.svd(sample - sample.mean(axis=0), compute_uv=False) / np.sqrt(len(sample))
    shape = _NULL_DRAWS, len(sample), len(spread)
    return [
        rng.normal(size=shape) * spread,
        rng.uniform(-(3**0.5), 3**0.5, shape) * spread,
        rng.permuted(np.tile(sample, (_NULL_DRAWS, 1, 1)), axis=1),
    ]


def find_clusters(features: Array) -> Clusters | None:
    """None if there are too few rows, or if they do not differ."""
    if len(features) < FEWEST_POINTS:
        return None
    rng, points = np.random.default_rng(0), _standardised(features.round(9))
    sample = points[rng.permutation(len(points))[:_SAMPLE]]
    if len(np.unique(sample, axis=0)) < 2:
        return None
    with threadpool_limits(1):
        silhouette, count = _best_split(sample)
        as_clean = max(
            sum(_best_split(draw)[0] >= silhouette - 1e-9 for draw in null) for null in _nulls(sample, rng)
        )
        return Clusters(
            k_means(points, count, starts=5), count, silhouette, (1 + as_clean) / (1 + _NULL_DRAWS)
        )
