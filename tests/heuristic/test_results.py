"""What a society of heuristic agents achieves."""

import pytest

from benchmarks.heuristic import quarters
from swarmworld_env.evaluation import evaluate_frozen
from swarmworld_env.policies import RandomPolicy
from tests.heuristic.playing import CONDITIONS, SCENARIOS, play, society


def held_out(env):
    return evaluate_frozen(env.freeze(), seeds=[1]).resilience_auc


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("condition", CONDITIONS)
def test_it_builds_tested_described_programmed_artifacts_that_work_unattended(condition, scenario):
    env = society(condition, scenario)
    tested = {evidence.batch for evidence in env.records.evidence() if evidence.kind == "test"}
    complete = [
        one for one in env.records.artifacts() if one.batch in tested and one.design.described and one.program
    ]
    assert len(complete) >= len(env.possible_agents)
    assert env.summary().counts["failed_decisions"] == 0
    assert held_out(env) > 0


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_it_beats_the_random_policy_on_every_endpoint(scenario):
    ours, theirs = society("full", scenario), play(RandomPolicy(seed=0), scenario=scenario)
    floor = theirs.summary().endpoints()
    assert [name for name, value in ours.summary().endpoints().items() if value <= floor[name]] == []
    assert held_out(ours) > held_out(theirs)


def test_each_treatment_puts_different_things_in_the_world():
    built = {
        tuple((one.x, one.y, one.built) for one in env.records.artifacts())
        for env in [play(n_agents=12), *map(society, CONDITIONS[1:])]
    }
    assert len(built) == len(CONDITIONS)


def test_late_artifacts_and_recipes_are_better_than_early_ones():
    performance, utility = quarters("biofoundry", "full", seed=1)
    assert performance[-1] > 1.2 * performance[0]
    assert utility[-1] > 1.2 * utility[0]
