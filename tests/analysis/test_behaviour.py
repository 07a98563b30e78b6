"""Features, phenotypes, and the check for real clusters."""

import numpy as np
import pytest
from pytest import approx

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import analysis, open_run
from swarmworld_env.evaluation.analysis.clustering import find_clusters
from tests.analysis.stories import Recorded, record
from tests.environment.stage import act, go


def pacing(tick):
    return [act("move", direction="east" if tick % 2 else "west")]


def test_features_of_one_who_paces_beside_two_who_stand(tmp_path):
    def plans(agent, tick):
        if tick == 0:
            return [go([(5, 10), (5, 10), (9, 10)][agent])]
        if tick >= 200 and agent != 1:
            return pacing(tick) if agent else [act("inspect")] * (tick % 4 == 0)

    windows = analysis.window_features(record(tmp_path, plans, 3, 450))
    assert sorted(set(windows.start)) == [0, 200]  # the last 50 ticks are no whole window
    late = windows[windows.start == 200]
    assert late.movement.tolist() == [0, 0, 1]
    assert late.coverage.tolist() == [0, 0, 1 / 200]
    assert late.range.tolist() == approx([0, 0, 0.5], abs=1e-4)
    assert late.inspection.tolist() == [0.25, 0, 0]
    assert late.exposure.tolist() == [1, 1, 1]
    assert analysis.contact_and_crowding(tmp_path).crowding[0] == approx(2 / 3, abs=0.04)


def test_contact_lasts_from_building_to_dismantling(tmp_path):
    stage = Recorded(tmp_path, 2)
    stage.do(go((19, 19)), agent=1)
    built = stage.construct(0, (9, 9), 0.8).subject
    stage.run(39)
    stage.do(act("dismantle", artifact=built))
    stage.run(25)
    stage.env.close()
    ticks = open_run(tmp_path).ticks
    assert analysis.agent_features(tmp_path).contact.tolist() == approx([40 / ticks, 0])
    assert analysis.contact_and_crowding(tmp_path).artifact_contact_auc[0] == approx(20 / ticks)


def test_isolated_agents_meet_nobody_even_on_the_same_cell(tmp_path):
    record(tmp_path, lambda *_: [go((5, 10))], 3, 60, condition="independent-search")
    assert analysis.agent_features(tmp_path).exposure.tolist() == [0, 0, 0]
    assert analysis.contact_and_crowding(tmp_path).crowding[0] == 0


def test_two_ways_of_life_are_found_and_a_change_between_them_is_counted(tmp_path):
    stage = Recorded(tmp_path, 12)
    stage.construct(0, (9, 9), 0.8)
    stage.step({f"agent_{one}": {"plan": [go((9, 9) if one < 4 else (3, 18))]} for one in range(12)})
    while (tick := stage.view().tick) < 600:
        plans = {f"agent_{one}": {"plan": pacing(tick)} for one in range(4, 12) if tick > 80}
        stage.step(plans | ({"agent_11": {"plan": [go((9, 9))]}} if tick >= 385 else {}))
    stage.env.close()
    run = analysis.open_societies(tmp_path)
    assert analysis.phenotypes(run).artifact_centred.tolist()[:11] == [True] * 4 + [False] * 7
    assert analysis.cluster_quality(run).verdict.tolist() == ["real clusters"] * 3
    windows = analysis.phenotypes(run, physical=True, windows=True)
    assert windows.query("agent == 'agent_11'").artifact_centred.tolist() == [False, False, True]
    moves, centred = analysis.transitions(run), set(windows[windows.artifact_centred].phenotype)
    assert moves.moves.sum() == 12 * 2
    assert moves[moves.before.isin(centred) != moves.after.isin(centred)].moves.sum() == 1
    assert moves.groupby("before").share.sum().tolist() == approx([1] * moves.before.nunique())


def test_one_fit_spans_the_conditions_that_are_compared(study):
    table = analysis.phenotypes(study)
    assert set(table.condition) == {"full", "no-communication", "no-explicit-culture"}
    assert table.groupby("phenotype").contact.mean().is_monotonic_decreasing
    shares = analysis.artifact_centred_fraction(study)
    assert len(shares) == 6 and shares.artifact_centred.mean() == approx(table.artifact_centred.mean())
    chosen = ["full", "independent-search"]
    assert set(analysis.phenotypes(study, conditions=chosen).condition) == set(chosen)
    with pytest.raises(InputError, match="no condition"):
        analysis.phenotypes(study, conditions=["ful"])


def test_talk_sets_agents_apart_only_where_cultural_features_are_used(tmp_path):
    def plans(agent, _):
        return [act("message", text="hello")] if agent % 2 else None

    run = analysis.open_societies(record(tmp_path, plans, 10, 5, condition="full"))
    talk = analysis.agent_features(run).communication
    assert talk.tolist() == [0, 1] * 5
    assert analysis.phenotypes(run).assign(talk=talk).groupby("phenotype").talk.nunique().max() == 1
    silent = record(tmp_path / "silent", lambda *_: None, 10, 5)
    physical = (analysis.phenotypes(one, physical=True).phenotype.tolist() for one in (run, silent))
    assert next(physical) == next(physical)


def test_planted_clusters_are_recovered():
    truth = np.arange(60) % 3
    found = find_clusters(np.random.default_rng(0).normal(size=(60, 3)) + 8 * np.eye(3)[truth])
    assert found.real and found.count == 3 == len(set(zip(truth, found.labels, strict=True)))


@pytest.mark.slow_analysis
@pytest.mark.parametrize("cloud", ["normal", "uniform", "exponential"])
def test_a_single_cloud_is_rarely_called_clustered(cloud):
    """Features are correlated rates, of which the phenotypes take the square root."""
    rng = np.random.default_rng(0)
    clouds = (getattr(rng, cloud)(size=(100, 9)) @ rng.random((9, 9)) for _ in range(40))
    assert sum(find_clusters(one if cloud == "normal" else np.sqrt(one)).real for one in clouds) <= 2
