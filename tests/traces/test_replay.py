from dataclasses import replace

import pytest

import swarmworld_env as sw
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import evaluate_frozen, knockouts, open_run, replay, resume
from swarmworld_env.evaluation.replaying import DivergedError
from swarmworld_env.policies import HeuristicPolicy, RandomPolicy
from swarmworld_env.wrappers import RecordTrace
from tests.traces.editing import records_of, write_chained


def play(env, policy, observations):
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
    return observations


def test_a_replay_reaches_the_stored_state(either):
    result = replay(either.path)
    assert result.state_digest == either.env.state_digest()
    assert result.digests_checked >= 2


def test_a_changed_decision_is_found_even_under_a_rebuilt_chain(society, tmp_path):
    records = records_of(society.run.trace)
    decisions = [record["columns"] for record in records if record["kind"] == "decisions"]
    late = next(columns for columns in decisions if columns["tick"] and columns["tick"][0] >= 200)
    late["plan"] = [[] for _ in late["plan"]]
    with pytest.raises(DivergedError, match="between ticks 200 and 400"):
        replay(write_chained(tmp_path / "changed.gz", records))


def test_another_engine_revision_can_be_read_but_not_run(society, tmp_path):
    manifest, *rest = records_of(society.run.trace)
    path = write_chained(tmp_path / "other.gz", [manifest | {"engine_revision": 999}, *rest])
    assert len(open_run(path).table("events"))
    with pytest.raises(InputError, match="revision 999"):
        replay(path)


def test_without_its_best_member_the_envelope_falls_to_the_second(isolated):
    best = isolated.run.grid("scores").values["best"][-1]
    result = replay(isolated.path, without=f"agent_{best.argmax()}")
    assert result.changes["best_final_performance"] == pytest.approx(sorted(best)[-2] - best.max(), abs=2e-5)
    assert result.changes["best_final_performance"] < 0
    assert result.endpoints == isolated.run.checkpoints[-1]["endpoints"]


@pytest.mark.parametrize("name", ["agent_4", "agent_03", "bob"])
def test_an_unknown_agent_is_refused(isolated, name):
    with pytest.raises(InputError, match="agents are agent_0 to agent_3"):
        replay(isolated.path, without=[name])


@pytest.mark.parametrize("tick", [0, 130])
def test_a_stored_run_gives_a_live_environment_at_any_tick(either, tick):
    env, observations = resume(either.path, tick)
    assert env.state_digest() == either.digests[tick]
    assert [agent for agent, seen in observations.items() if seen["due"]] == env.due_agents


def test_removed_agents_do_nothing_more_while_the_rest_carry_on(society):
    removed = [f"agent_{index}" for index in range(0, 24, 2)]
    env, observations = resume(society.path, 400, remove=removed, max_cycles=520)
    assert not set(removed) & {*observations, *env.agents, *env.due_agents}
    play(env, HeuristicPolicy(seed=1), observations)
    actors = {f"agent_{a.id.split('_')[1]}" for a in env.records.attempts() if a.tick >= 400}
    assert actors == set(env.possible_agents) - set(removed)
    assert env.tick == 520
    with pytest.raises(InputError, match="0 to 450"):
        resume(society.path, 451)


def test_an_agent_retired_during_a_recording_is_retired_in_its_replay(tmp_path):
    env, policy = RecordTrace(sw.parallel_env(n_agents=3, max_cycles=80), tmp_path), RandomPolicy()
    observations, _ = env.reset(seed=0)
    for _ in range(20):
        observations, *_ = env.step(policy.act(observations))
    env.simulation.retire(1)
    play(env, policy, observations)
    assert list(open_run(tmp_path).rows("removals")) == [{"tick": 20, "agent": "agent_1"}]
    assert replay(tmp_path).state_digest == env.state_digest()


@pytest.mark.parametrize("condition", ["full", "independent-search"])
def test_a_numeric_run_is_recorded_in_full_and_replayed(tmp_path, condition):
    options = {"n_agents": 4, "max_cycles": 120, "interface": "numeric", "condition": condition}
    env, unrecorded = RecordTrace(sw.parallel_env(**options), tmp_path), sw.parallel_env(**options)
    env.reset(seed=2), unrecorded.reset(seed=2)
    space = env.action_space("agent_0")
    space.seed(0)
    while env.agents:
        actions = {agent: space.sample() for agent in env.agents[env.tick % 2 :]}
        env.step(actions), unrecorded.step(actions)
    run, summary = open_run(tmp_path), env.summary()
    assert replay(run).state_digest == unrecorded.state_digest()
    assert len(run.table("events")) == sum(summary.attempts.values()) > 0
    assert len(run.table("numeric_actions")) == summary.counts["decisions"]
    assert resume(run, 60, remove="agent_0")[1].keys() == {"agent_1", "agent_2", "agent_3"}


def test_a_knockout_is_the_assay_of_the_portfolio_without_that_artifact(either):
    portfolio, assay = either.env.freeze(), {"seeds": [1, 2], "ticks": 40}
    portfolio = replace(portfolio, artifacts=portfolio.artifacts[:6])
    whole, results = evaluate_frozen(portfolio, **assay).resilience_auc, knockouts(portfolio, **assay)
    assert len(results) == len(portfolio)
    assert results[0].resilience_change < 0
    for result in results:
        rest = replace(portfolio, artifacts=tuple(a for a in portfolio.artifacts if a.id != result.artifact))
        assert result.resilience_change == pytest.approx(
            evaluate_frozen(rest, **assay).resilience_auc - whole
        )


def test_a_knockout_reports_its_effect_on_a_neighbour(society):
    portfolio, assay = society.env.freeze(), {"seeds": [1], "ticks": 160}
    model = max(portfolio.artifacts, key=lambda one: one.services.remediation + one.services.water_capture)
    twin = model.model_copy(update={"id": "twin", "x": model.x + (1 if model.x < 39 else -1)})
    together = {one.artifact: one for one in knockouts(replace(portfolio, artifacts=(model, twin)), **assay)}
    (alone,) = knockouts(replace(portfolio, artifacts=(twin,)), **assay)
    assert together[model.id].others_change == pytest.approx(alone.performance - together["twin"].performance)
    assert together[model.id].others_change != 0


def test_refused_actions_cost_a_recording_none_of_its_ticks(tmp_path):
    env, policy = RecordTrace(sw.parallel_env(n_agents=3), tmp_path), RandomPolicy()
    observations, _ = env.reset(seed=0)
    for _ in range(30):
        observations, *_ = env.step(policy.act(observations))
    with pytest.raises(InputError, match="no agent"):
        env.step({"agent_9": None})
    env.close()
    replayed = replay(tmp_path)
    assert (replayed.ticks, replayed.state_digest) == (30, env.state_digest())


@pytest.mark.parametrize("bypassed", [False, True])
def test_a_recording_that_missed_a_tick_goes_no_further(tmp_path, bypassed):
    world = sw.parallel_env(n_agents=3, reward=lambda signals: None if signals.tick == 3 else 0)
    env = RecordTrace(world, tmp_path)
    env.reset(seed=0)
    env.step({}), env.step({})
    with pytest.raises(InputError, match="reward function"):
        (world if bypassed else env).step({})
    with pytest.raises(InputError, match="at tick 3 and its trace at 2"):
        env.step({})
    env.close()
    assert replay(tmp_path).ticks == 0
