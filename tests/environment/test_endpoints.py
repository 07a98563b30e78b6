"""Endpoints, portfolios and the held-out assay, against values worked out from what agents see."""

import copy
import zipfile

import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import evaluate_frozen
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.wrappers import FrozenEvaluation
from tests.environment.stage import Stage, assert_ledger_balances, scenario
from tests.environment.test_conformance import play

REMEDY = ["const r0 0.01", "actuate remove_contamination r0", "actuate heal r0", "actuate emit_signal r0"]


def balanced(coverage):
    mean = np.mean(coverage)
    return mean * (0.5 + 0.5 * np.min(coverage) / mean) if mean else 0.0


def two_builders(**options):
    stage = Stage(n_agents=2, **options)
    stage.build(cell=(9, 9))
    stage.build(cell=(11, 11), agent=1, program=REMEDY)
    return stage


class Watched(Stage):
    """Notes, on every tick, the services of each live artifact and the reward."""

    def step(self, actions=None):
        super().step(actions)
        services = [artifact.services for artifact in self.env.freeze().artifacts]
        vars(self).setdefault("history", []).append(np.array(services).reshape(-1, 6))
        vars(self).setdefault("earned", []).append(self.rewards["agent_0"])


@pytest.mark.parametrize("condition", ["full", "independent-search"])
def test_endpoints_follow_their_definitions(condition):
    stage = Watched(n_agents=2, condition=condition, max_cycles=200)
    stage.build(cell=(9, 9))
    stage.build(cell=(11, 11), agent=1, program=REMEDY)
    stage.run(200 - stage.env.tick)
    ranked = [np.sort(services) for services in stage.history]
    best = [max(0.72 * one[:, -1] + 0.28 * one[:, -2], default=0) for one in ranked]
    resilience = [balanced(services.max(axis=0, initial=0)) for services in stage.history]
    summary = stage.env.summary()
    whole = summary.pooled or summary
    assert whole.discovery_frontier_auc == pytest.approx(
        np.trapezoid(np.maximum.accumulate([0, *best])) / 200
    )
    assert whole.best_final_performance == pytest.approx(best[-1])
    assert whole.portfolio_resilience == pytest.approx(resilience[-1])
    assert whole.mean_resilience == pytest.approx(np.mean(resilience))
    if summary.pooled:
        assert 0 < summary.portfolio_resilience < summary.pooled.portfolio_resilience
    else:
        assert sum(stage.earned) == pytest.approx(summary.mean_resilience)


@pytest.mark.parametrize("condition", ["full", "independent-search"])
def test_in_calm_weather_the_assay_is_the_world_carrying_on(condition):
    stage = two_builders(condition=condition)
    evaluation, resilience = evaluate_frozen(stage.env.freeze(), seeds=[1], ticks=50), []
    for _ in range(50):
        stage.step()
        summary = stage.env.summary()
        resilience.append((summary.pooled or summary).portfolio_resilience)
    whole = evaluation.pooled or evaluation
    assert whole.resilience_auc == pytest.approx(np.mean(resilience), rel=1e-12)
    assert whole.final_coverage == (summary.pooled or summary).coverage


def test_the_assay_brings_its_own_weather():
    storms = scenario([{"id": "storm", "radius": 0.3, "artifact_damage": 1}])
    calm, stormy = (
        two_builders(scenario=world, disturbance_interval=0).env for world in (scenario(), storms)
    )
    evaluation = evaluate_frozen(stormy.freeze())
    areas = [result.resilience_auc for result in evaluation.per_seed]
    assert min(areas) < 0.95 * max(areas)
    assert evaluation.resilience_auc == pytest.approx(np.mean(areas))
    assert evaluation.resilience_auc < evaluate_frozen(calm.freeze()).resilience_auc
    assert evaluate_frozen(stormy.freeze(), seeds=[9203]).resilience_auc == areas[2]


def test_evaluating_at_checkpoints_leaves_the_run_as_it_was():
    options = {"n_agents": 10, "max_cycles": 500}
    evaluated = play(FrozenEvaluation(sw.parallel_env(**options), checkpoints=[400], seeds=[1, 2]), 7)
    plain = play(sw.parallel_env(**options), 7)
    assert evaluated.state_digest() == plain.state_digest()
    assert list(evaluated.checkpoints) == [400, 500]
    assert evaluated.evaluations[500] == evaluate_frozen(plain.freeze(), [1, 2])
    assert evaluated.evaluations[500].resilience_auc > 0
    assert_ledger_balances(plain)


@pytest.mark.parametrize("condition", ["full", "independent-search"])
def test_a_portfolio_is_immutable_and_survives_saving(condition, tmp_path):
    env = play(sw.parallel_env(n_agents=6, condition=condition), 1, HeuristicPolicy(seed=1))
    portfolio = env.freeze()
    portfolio.save(tmp_path / "my portfolio.zip")
    env.reset()
    loaded = sw.Portfolio.load(tmp_path / "my portfolio.zip")
    assert loaded == portfolio == copy.deepcopy(portfolio)
    assert evaluate_frozen(loaded, [1]) == evaluate_frozen(portfolio, [1])
    assert len(loaded) > 0
    with pytest.raises(ValueError, match="read-only"):
        portfolio.ground["fields"][:] = 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"x":9', b'"x":900', "off the grid"),
        (b'"format_version":1', b'"format_version":2', "upgrade"),
        (b'"maturity":', b'"maturity":9', "maturity"),
        (b'"built":', b'"built":99999999999', "built"),
        (b"{", b"", "damaged"),
    ],
)
def test_a_damaged_portfolio_is_refused_by_name(old, new, message, tmp_path):
    two_builders().env.freeze().save(tmp_path / "good.zip")
    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            data = good.read(name)
            bad.writestr(name, data.replace(old, new, 1) if name == "portfolio.json" else data)
    with pytest.raises(sw.InputError, match=f"bad.zip: .*{message}"):
        sw.Portfolio.load(tmp_path / "bad.zip")


@pytest.mark.parametrize("seeds", [[], [1, 1], [-1], 9201, range(10**9)], ids=str)
def test_bad_weather_seeds_are_refused(seeds):
    with pytest.raises(sw.InputError, match="seed"):
        evaluate_frozen(Stage().env.freeze(), seeds)


@pytest.mark.parametrize("checkpoints", [400, None, [[400]], [0], [801], "400"], ids=repr)
def test_bad_checkpoints_are_refused(checkpoints):
    with pytest.raises(sw.InputError, match="checkpoint"):
        FrozenEvaluation(sw.parallel_env(), checkpoints)


def test_frozen_evaluation_refuses_what_is_no_society():
    with pytest.raises(sw.InputError, match="takes a parallel_env"):
        FrozenEvaluation(sw.parallel_env)
