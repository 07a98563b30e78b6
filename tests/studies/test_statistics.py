import csv
from itertools import product

import numpy as np
import pytest
from scipy import stats

from swarmworld_env.evaluation import paired_effect
from swarmworld_env.evaluation.spreadsheet import write_csv
from swarmworld_env.evaluation.study.statistics import seeds_needed


def test_four_seeds_cannot_beat_one_eighth_and_the_result_says_so():
    effect = paired_effect([0.3, 0.31, 0.29, 0.32])
    assert (effect.p, effect.smallest_p, effect.seeds_needed) == (0.125, 0.125, 6)
    assert "0.125" in effect.note
    assert 0.29 <= effect.low < effect.difference < effect.high <= 0.32


@pytest.mark.parametrize("count", [2, 5, 9])
def test_p_is_the_share_of_sign_flips_that_are_as_extreme(count):
    differences = np.random.default_rng(count).normal(0.5, 1, count)
    sums = np.abs(np.array(list(product((-1, 1), repeat=count))) @ differences)
    assert paired_effect(list(differences)).p == pytest.approx(
        np.mean(sums >= abs(differences.sum()) - 1e-12)
    )


def test_with_many_seeds_the_interval_is_the_normal_one_and_is_repeatable():
    differences = list(np.random.default_rng(0).normal(0.2, 1, 100))
    effect = paired_effect(differences)
    assert effect == paired_effect(differences)
    assert effect.high - effect.low == pytest.approx(2 * 1.96 * effect.sd / 10, rel=0.05)
    assert "random sign flips" in effect.note


@pytest.mark.parametrize(
    ("size", "seeds"), [(0.2, 199), (0.5, 34), (-0.8, 15), (1.0, 10), (3.0, 6), (0, None)]
)
def test_seeds_needed_match_the_textbook_power_tables(size, seeds):
    assert seeds_needed(size * 0.1, 0.1) == seeds


def test_too_few_or_identical_differences_give_no_nan():
    assert paired_effect([]).difference is None
    assert (paired_effect([0.5]).difference, paired_effect([0.5]).p) == (0.5, None)
    none = paired_effect([0.0] * 4)
    assert (none.low, none.high, none.p, none.seeds_needed) == (0, 0, 1, None)


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(tmp_path):
    values = ["=1+1", " @SUM(A1)", "-2+3", "\tx", "a;=1\nb", -0.5, None, float("nan")]
    write_csv(tmp_path / "table.csv", ["=value"], [{"=value": value} for value in values])
    with (tmp_path / "table.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)]
    assert cells == ["'=value", "'=1+1", "' @SUM(A1)", "'-2+3", "'\tx", "a;=1\nb", -0.5, "", ""]


def test_the_interval_keeps_near_its_level_with_six_seeds():
    """On normal samples the t-test is exact, so it says how many of these an interval should cover."""
    samples = np.random.default_rng(0).normal(0, 1, (200, 6))
    exact = np.mean(stats.ttest_1samp(samples, 0, axis=1).pvalue > 0.05)
    covered = np.mean([one.low < 0 < one.high for one in map(paired_effect, samples.tolist())])
    assert covered == pytest.approx(exact, abs=0.03)


def test_an_interval_that_cannot_reach_its_level_says_so():
    effect = paired_effect([1.0, 2.0, 3.0, 5.0])
    assert (effect.low, effect.high) == (1, 5)
    assert "covers at most 88%" in effect.note


def test_six_seeds_are_advised_only_if_all_six_would_probably_agree():
    assert (seeds_needed(1.5, 1), seeds_needed(1.8, 1)) == (7, 6)
