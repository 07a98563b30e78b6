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
    at = open_run(tmp_path).grid("positions").values
    x, y = (at[axis][::5].astype(int) for axis in "xy")
    apart = np.maximum(abs(x[:, None] - x[..., None]), abs(y[:, None] - y[..., None]))
    touching = (apart <= 1).sum(axis=2) - 1
    assert touching[-1].tolist() == [1, 1, 0]
    assert analysis.contact_and_crowding(tmp_path).crowding[0] == approx(touching.mean())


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
    stage = Recorded(tmp_path, 48)
    stage.construct(0, (9, 9), 0.8)
    stage.step({f"agent_{one}": {"plan": [go((9, 9) if one < 16 else (3, 18))]} for one in range(48)})
    while (tick := stage.view().tick) < 600:
        plans = {f"agent_{one}": {"plan": pacing(tick)} for one in range(16, 48) if tick > 80}
        stage.step(plans | ({"agent_47": {"plan": [go((9, 9))]}} if tick >= 385 else {}))
    stage.env.close()
    run = analysis.open_societies(tmp_path)
    assert analysis.phenotypes(run).artifact_centred.tolist()[:47] == [True] * 16 + [False] * 31
    assert analysis.cluster_quality(run).verdict.tolist() == ["real clusters"] * 3
    windows = analysis.phenotypes(run, physical=True, windows=True)
    assert windows.query("agent == 'agent_47'").artifact_centred.tolist() == [False, False, True]
    moves, centred = analysis.transitions(run), set(windows[windows.artifact_centred].phenotype)
    assert moves.moves.sum() == 48 * 2
    assert moves[moves.before.isin(centred) != moves.after.isin(centred)].moves.sum() == 1
    assert moves.groupby("before").share.sum().tolist() == approx([1] * moves.before.nunique())


def test_phenotypes_that_differ_in_their_walks_but_hardly_in_contact_are_not_artifact_centred(tmp_path):
    stage = Recorded(tmp_path, 24)
    stage.construct(0, (9, 9), 0.8)
    stage.step({f"agent_{one}": {"plan": [go((9, 11))]} for one in range(24)})
    while (tick := stage.view().tick) < 600:
        # Agents step into touch two by two, and one of each two then paces beside the artifact.
        arrivals = {one: 200 + one // 2 + (one == 0) for one in range(24)}
        plans = {one: [go((9, 10))] for one, arrival in arrivals.items() if tick == arrival}
        if tick > 220:
            plans = {one: [go((8 + tick // 2 % 2 * 2, 10))] for one in range(0, 24, 2)}
        stage.step({f"agent_{one}": {"plan": plan} for one, plan in plans.items()})
    stage.env.close()
    table = analysis.phenotypes(tmp_path, physical=True)
    assert table.groupby("phenotype").contact.mean().nunique() > 1
    assert not table.artifact_centred.any()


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

    run = analysis.open_societies(record(tmp_path, plans, 10, 5, width=200, height=200))
    table = analysis.phenotypes(run)
    assert (table.communication.tolist(), table.exposure.max()) == ([0, 1] * 5, 0)
    assert table.groupby("phenotype").communication.agg(set).tolist() in ([{0}, {1}], [{1}, {0}])
    assert analysis.phenotypes(run, physical=True).empty


def test_planted_clusters_are_recovered():
    truth = np.arange(60) % 3
    found = find_clusters(np.random.default_rng(0).normal(size=(60, 3)) + 8 * np.eye(3)[truth])
    assert found.real and found.count == 3 == len(set(zip(truth, found.labels, strict=True)))


def test_one_odd_agent_is_no_phenotype():
    truth, odd = np.arange(30) % 2, np.arange(30) == 0
    features = np.random.default_rng(0).normal(size=(30, 2)) + 8 * truth[:, None]
    found = find_clusters(np.column_stack([features, odd, odd, odd]))
    assert found.count == 2 == len(set(zip(truth, found.labels, strict=True)))


@pytest.mark.slow_analysis
@pytest.mark.parametrize("agents", [20, 100])
def test_rare_events_that_fall_at_random_are_rarely_called_clusters(agents):
    rng = np.random.default_rng(0)
    draws = (
        np.column_stack([rng.poisson([0.05, 0.1, 0.3, 0.3], (agents, 4)), rng.random((agents, 2))])
        for _ in range(40)
    )
    assert sum(find_clusters(np.sqrt(one)).real for one in draws) <= 4  # 5% exceeds this one time in 20


@pytest.mark.slow_analysis
@pytest.mark.parametrize("cloud", ["normal", "uniform", "exponential"])
def test_a_single_cloud_is_rarely_called_clustered(cloud):
    """Features are correlated rates, of which the phenotypes take the square root."""
    rng = np.random.default_rng(0)
    clouds = (getattr(rng, cloud)(size=(100, 9)) @ rng.random((9, 9)) for _ in range(40))
    assert sum(find_clusters(one if cloud == "normal" else np.sqrt(one)).real for one in clouds) <= 2
