"""Outcomes agree with the study's own tables, and seeds are the only replicates."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import swarmworld_env as sw
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import analysis, run_episode
from swarmworld_env.evaluation.analysis.outcomes import sign_changes
from swarmworld_env.policies import Decision


def test_endpoints_and_curves_are_the_studys_own(study):
    table = analysis.endpoints(study).set_index(["condition", "control", "seed", "checkpoint"])
    curves = analysis.frontier_curves(study).set_index(["condition", "control", "seed", "tick"])
    coverage = (
        analysis.service_coverage(study).groupby(["condition", "control", "seed", "checkpoint"]).coverage
    )
    balanced = (coverage.mean() + coverage.min()) / 2
    for row in study.study.results():
        isolated = row["condition"] == "independent-search"
        for control, prefix in (
            {"envelope": "", "pooled": "pooled_"} if isolated else {"shared": ""}
        ).items():
            key, expected = (
                (row["condition"], control, row["seed"], row["checkpoint"]),
                row[f"{prefix}portfolio_resilience"],
            )
            assert table.portfolio_resilience[key] == expected
            assert (curves.resilience[key], balanced[key]) == approx((expected, expected), abs=1e-5)


def test_a_paired_gain_is_the_mean_difference_within_seeds(study):
    scores = (
        analysis.endpoints(study)
        .query("checkpoint == 400")
        .groupby(["condition", "control"])
        .mean_resilience.mean()
    )
    gains = analysis.paired_gains(study).query("checkpoint == 400 and endpoint == 'mean_resilience'")
    for control in ("envelope", "pooled"):
        (gain,) = gains[(gains.condition == "full") & (gains.control == control)].difference
        assert gain == approx(scores["full", "shared"] - scores["independent-search", control])


def test_controls_and_checkpoints_are_never_averaged_into_one_score(study):
    table = analysis.endpoints(study)
    for kept, mixed in (("checkpoint == 400", "control"), ("control != 'pooled'", "checkpoint")):
        with pytest.raises(InputError, match=f"more than one {mixed}"):
            analysis.compare(table.query(kept), "mean_resilience")
    table = table.query("checkpoint == 400 and control != 'pooled'")
    ours = analysis.compare(table, "mean_resilience").set_index(["condition", "baseline"]).difference
    pair = "full", "independent-search"
    assert ours[pair] == approx(study.study.contrast("mean_resilience", *pair).difference)
    with pytest.raises(InputError, match='did you mean "mean_resilience"'):
        analysis.by_seed(table, "mean_resilence")


def test_a_crossover_is_a_change_of_sign_and_a_tie_is_none():
    difference = np.array([-2.0, 0, 3, 1, -0.5])
    pair = {"condition": "a", "baseline": "b", "control": "shared", "population": 5, "endpoint": "e"}
    numbers = {
        "checkpoint": range(1, 6),
        "difference": difference,
        "low": difference - 1,
        "high": difference + 1,
    }
    found = sign_changes(pd.DataFrame(pair | numbers))
    assert found[["from_tick", "to_tick", "clear"]].to_numpy().tolist() == [[1, 3, True], [4, 5, False]]


def agents_in_seeds(rng, seeds, agents):
    """No effect of the condition, but all agents of a run share its luck."""
    index = pd.MultiIndex.from_product(
        [["a", "b"], [agents], range(seeds)], names=["condition", "population", "seed"]
    )
    runs = pd.DataFrame({"value": rng.normal(size=len(index))}, index).reset_index()
    table = runs.loc[runs.index.repeat(agents)]
    return table.assign(value=table.value + rng.normal(0, 0.1, len(table)))


def test_many_agents_in_few_seeds_are_few_replicates():
    rng = np.random.default_rng(0)
    effect = analysis.compare(agents_in_seeds(rng, 3, 500), ["value"]).iloc[0]
    assert (effect.seeds, effect.smallest_p) == (3, 0.25)
    alone = analysis.compare(agents_in_seeds(rng, 1, 500), ["value"]).iloc[0]
    assert alone.p is pd.NA and alone.note.startswith("not enough data")


@pytest.mark.slow_analysis
def test_comparisons_keep_their_level_when_agents_are_correlated():
    rng = np.random.default_rng(0)
    p = np.array([analysis.compare(agents_in_seeds(rng, 8, 30), ["value"]).p[0] for _ in range(400)])
    assert 0.02 <= (p <= 0.05).mean() <= 0.08
    assert p.mean() == approx(0.5, abs=0.05)


class Metered:
    """Agent 0's model never answers."""

    def reset(self, seed=None):
        pass

    def act(self, observations):
        metadata = {"usage": {"calls": 1, "input_tokens": 100, "output_tokens": 7}}
        return {
            agent: Decision(failure="timed out", metadata=metadata)
            if agent == "agent_0"
            else Decision({"plan": [{"verb": "process"}]}, metadata=metadata)
            for agent, seen in observations.items()
            if seen["due"]
        }

    def usage(self):
        return {"cost": 0.25}


def test_usage_and_failed_decisions_are_totalled(tmp_path):
    run_episode(sw.Config(n_agents=4, max_cycles=100), 1, out=tmp_path, make_policy=Metered)
    usage = analysis.model_usage(tmp_path).iloc[0]
    assert (usage.calls, usage.input_tokens, usage.output_tokens, usage.cost) == (8, 800, 56, 0.25)
    assert (usage.failed_decisions, usage.failed_decision_share) == (2, 0.25)
    assert analysis.failed_decisions(tmp_path)[["reason", "decisions"]].to_numpy().tolist() == [
        ["timed out", 2]
    ]


def test_a_plan_that_breaks_the_schema_is_a_failed_decision(weir):
    assert analysis.model_usage(weir.run).failed_decisions[0] == 1
