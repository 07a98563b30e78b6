"""Graph measures on cases with known answers, and the null on random data."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from swarmworld_env.evaluation.analysis import graphs


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        (np.tri(5), 100),
        (np.eye(4), 0),
        (np.ones((3, 3)), 0),  # equal fills never nest
        ([[1, 1, 0], [0, 1, 1], [0, 0, 1]], 100 * (0 + 0 + 1 + 1 + 0 + 0) / 6),
        ([[1, 1, 1, 0], [0, 0, 1, 1]], 100 * (0.5 + 3) / 7),
        (np.pad(np.tri(3), 2), 100),
        ([[1, 1, 1]], None),
    ],
)
def test_nodf(matrix, expected):
    assert graphs.nodf(np.array(matrix)) == approx(expected)


def test_a_growing_clique_has_an_exponent_near_two_and_a_chain_near_one():
    def exponent(edges):
        edges = np.array(sorted(edges, key=max))
        return graphs.scaling_exponent(*graphs.growth(edges.max(axis=1), edges)[1:])

    assert exponent(combinations(range(400), 2)) == approx(2, abs=0.02)
    assert exponent((node, node + 1) for node in range(400)) == approx(1, abs=0.02)
    assert exponent([(0, 1), (1, 2)]) is None


def test_a_star_falls_apart_without_its_hub_only():
    star, removed = np.array([(0, leaf) for leaf in range(1, 5)]), np.array([0, 1, 2])
    assert graphs.largest_component(star, 5, np.array([0, 1]), removed).tolist() == [1, 1 / 4, 1 / 3]
    assert graphs.largest_component(star, 5, np.array([1, 2]), removed).tolist() == [1, 1, 1]


def test_overlaps_are_corrected_for_every_pair_even_those_that_share_nothing():
    work = np.zeros((5, 20), int)
    work[0, :4] = work[1, :4] = work[2, 3:9] = work[3, 10] = work[4, 11] = 1
    pairs = graphs.significant_overlaps(work)
    assert pairs[["first", "second", "shared", "kept"]].to_numpy().tolist() == [
        [0, 1, 4, True],
        [0, 2, 1, False],
        [1, 2, 1, False],
    ]
    p = [1 / comb(20, 4), *[1 - comb(16, 6) / comb(20, 6)] * 2]
    assert pairs.p.tolist() == approx(p)
    assert pairs.q.tolist() == approx(stats.false_discovery_control([*p, *[1] * 7])[:3])


def test_busy_agents_that_choose_at_random_are_rarely_called_coordinated():
    rng, alarms, small = np.random.default_rng(0), [], []
    for _ in range(200):
        pairs = graphs.significant_overlaps(rng.random((20, 200)) < rng.uniform(0.05, 0.7, (20, 1)))
        alarms.append(pairs.kept.any())
        small.append((pairs.p <= 0.05).sum() / comb(20, 2))
    assert np.mean(alarms) <= 0.05
    assert 0.02 < np.mean(small) <= 0.05  # a discrete test falls somewhat short of its level
