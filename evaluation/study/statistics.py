"""Inference from paired differences, one for each world seed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from types import ModuleType

import numpy as np

from swarmworld_env.extras import needs

ALPHA = 0.05
POWER = 0.8
MAX_EXACT_SEEDS = 14
FEWEST_SEEDS = 6
"""With fewer, no two-sided sign-flip test can reach `ALPHA`."""
_MOST_SEEDS = 100_000
_RESAMPLES = 9999
_BATCH = 1000


@dataclass(frozen=True)
class PairedEffect:
    """What cannot be estimated from so few seeds is None."""

    seeds: int
    difference: float | None = None
    sd: float | None = None
    low: float | None = None
    """With `high`, the 95% bootstrap interval of the mean difference, by expanded percentiles."""
    high: float | None = None
    p: float | None = None
    """Two-sided, from flipping the signs of the differences."""
    smallest_p: float | None = None
    seeds_needed: int | None = None
    """For 80% power at the 5% level, if the true effect and spread are those observed."""
    note: str = ""


def scipy_stats() -> ModuleType:
    with needs("analysis"):
        from scipy import stats
    return stats  # type: ignore[no-any-return]


def paired_effect(differences: Sequence[float]) -> PairedEffect:
    """The same differences always give the same result."""
    count = len(differences)
    if count < 2:
        return PairedEffect(count, fmean(differences) if count else None, note="not enough seeds")
    stats, sample = scipy_stats(), (np.asarray(differences, float),)
    # Plain percentiles cover only 86% with six seeds. These are widened to the span of a t interval.
    tail = stats.norm.sf((count / (count - 1)) ** 0.5 * stats.t.isf(ALPHA / 2, count - 1))
    interval = stats.bootstrap(
        sample,
        np.mean,
        confidence_level=1 - 2 * tail,
        method="percentile",
        n_resamples=_RESAMPLES,
        batch=_BATCH,
        rng=0,
    ).confidence_interval
    exact = count <= MAX_EXACT_SEEDS
    flips = stats.permutation_test(
        sample,
        np.mean,
        permutation_type="samples",
        n_resamples=np.inf if exact else _RESAMPLES,
        batch=_BATCH,
        rng=0,
    )
    smallest = 2 / 2**count if exact else 2 / (_RESAMPLES + 1)
    note = "" if exact else f"p is from {_RESAMPLES} random sign flips"
    if smallest > ALPHA:  # no resampled mean lies outside the sample, which may all fall on one side
        note = (
            f"with {count} seeds the smallest two-sided p is {smallest:g}, "
            f"and the interval covers at most {1 - smallest:.0%}"
        )
    mean, sd = fmean(differences), stdev(differences)
    low, high = float(interval.low), float(interval.high)
    return PairedEffect(
        count, mean, sd, low, high, float(flips.pvalue), smallest, seeds_needed(mean, sd), note
    )


def seeds_needed(mean: float, sd: float) -> int | None:
    """By the power of a paired t-test, which the sign-flip test approaches. None if there is no effect."""
    stats = scipy_stats()
    if abs(mean) > 5 * sd:  # far past the point where six seeds suffice, and the spread may be zero
        return FEWEST_SEEDS

    def powerful(count: int) -> bool:
        if count == FEWEST_SEEDS:  # here the tests part: sign flips need every seed to agree
            return bool(stats.norm.cdf(abs(mean) / sd) ** count >= POWER)
        critical = stats.t.isf(ALPHA / 2, count - 1)
        return bool(stats.nct.sf(critical, count - 1, abs(mean) / sd * count**0.5) >= POWER)

    counts = range(FEWEST_SEEDS, _MOST_SEEDS)
    first = bisect_left(counts, True, key=powerful) if mean else len(counts)
    return counts[first] if first < len(counts) else None
