"""Nine ways in which a simulator of this world can be gamed or can mislead. None may return."""

import pickle

import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import evaluate_frozen
from tests.environment.stage import (
    DESIGN,
    KELP,
    PRESS,
    PROGRAM,
    RECIPE,
    TESTER,
    WASHER,
    Stage,
    act,
    go,
    scenario,
)


def water_taken(program):
    stage = Stage(n_agents=1)
    stage.build(program=None, mass=8, design={"geometry": {"surface_area": 4}})
    stage.run(100)  # with a full reserve, only the cap can limit the flux
    stage.do(act("install_program", artifact="last", program=program))
    stage.run(3)
    return stage.env.ledger()["stored_water"]["actuation"]


def test_repeated_actuator_shares_one_cap():
    once = water_taken(["const r0 0.05", "actuate collect_water r0"])
    assert once == water_taken(["const r0 4", *["actuate collect_water r0"] * 63])
    assert water_taken(["const r0 0.02", "actuate collect_water r0"]) < once <= 3 * 0.05


@pytest.mark.parametrize("mass", [1e-12, 1e-4, 0.499])
def test_an_empty_handed_agent_cannot_build(mass):
    stage = Stage()
    recipe = RECIPE | {"inputs": [{"resource": "KELP", "mass": mass}]}
    outcomes = stage.attempt(
        go(WASHER), act("formulate", recipe=recipe), act("process"), act("build", design=DESIGN)
    )
    assert [outcome.code for outcome in outcomes[1:]] == ["too_little", "no_batch", "no_batch"]


def test_a_gram_short_is_short():
    stage = Stage()
    stage.do(go(KELP), act("harvest", amount=1.999))
    assert stage.refusal(act("formulate", recipe=RECIPE)) == "not_held"


def test_strength_grows_with_mass():
    def support(mass):
        stage = Stage(n_agents=1)
        name = stage.build(mass=mass, program=None)
        stage.run(20)
        return stage.artifact(name).services.structural_support

    assert 0 < support(0.6) < support(2) < support(6)


def test_each_step_needs_its_own_station_in_order():
    stage = Stage()
    steps = [{"operation": name, "intensity": 0.5} for name in ("WASH", "PRESS", "WASH")]
    stage.do(go(KELP), act("harvest", amount=2), act("formulate", recipe=RECIPE | {"steps": steps}))
    assert stage.refusal(act("build", design=DESIGN)) == "unfinished"
    for elsewhere in (KELP, TESTER, PRESS):
        stage.do(go(elsewhere))
        assert stage.refusal(act("process")) == "wrong_station"
    stage.do(go(WASHER), act("process"))
    assert stage.view().batches[0].next_operation == "PRESS"
    assert stage.refusal(act("build", design=DESIGN)) == "unfinished"
    stage.do(go(PRESS), act("process"), go(WASHER), act("process"), act("build", design=DESIGN))


@pytest.mark.parametrize(
    "action",
    [
        act("install_program", program=["const r0 1"]),
        act("fork_program", parent="last", program=["const r0 1"]),
        act("dismantle"),
        act("repair"),
        act("inspect"),
    ],
    ids=lambda action: action["verb"],
)
def test_artifacts_cannot_be_touched_from_afar(action):
    stage = Stage()
    action = action | {"artifact": stage.build(cell=(9, 9))}
    stage.do(go(KELP), act("harvest", amount=1), go((11, 9)))
    assert stage.refusal(action) == "out_of_reach"
    stage.do(go((10, 10)), action)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"design": {"geometry": {"layers": 16, "surface_area": 4}}}, "too_thin"),
        ({"design": DESIGN, "parents": ["artifact_1_0"]}, "unknown_parent"),
        ({"design": DESIGN, "batch": "batch_1_0"}, "no_batch"),
    ],
)
def test_a_failed_build_consumes_nothing(fields, code):
    stage = Stage()
    stage.make_batch(mass=1.0)
    before = stage.view().batches
    assert stage.refusal(act("build", **fields)) == code
    assert stage.view().batches == before


def test_work_with_nothing_to_work_on_scores_nothing():
    stage = Stage(n_agents=1)
    name = stage.build(program=["const r0 0.05", "actuate grow r0"])
    stage.run(400)
    assert stage.artifact(name).maturity == 1
    services = stage.artifact(name).services._asdict()
    assert {service for service, value in services.items() if value} == {"structural_support"}


def test_one_tick_of_work_is_worth_a_sixteenth_at_most():
    def peak(ticks):
        stage = Stage(n_agents=1)
        name = stage.build(program=None, mass=8)
        stage.run(100)
        work = act(
            "install_program", artifact=name, program=["const r0 0.004", "actuate remove_contamination r0"]
        )
        stop = act("install_program", artifact=name, program=["const r0 0"])
        stage.do(work, *[act("wait")] * ticks, stop)
        return stage.artifact(name).services.remediation

    assert 0 < peak(1) < 1.2 * peak(16) / 15


def test_a_demolished_artifact_stops_scoring_at_once():
    stage = Stage()
    stage.build()
    stage.run(40)
    assert stage.env.summary().portfolio_resilience > 0
    stage.do(act("dismantle", artifact="last"))
    summary = stage.env.summary()
    assert summary.portfolio_resilience == summary.best_final_performance == stage.rewards["agent_0"] == 0
    assert evaluate_frozen(stage.env.freeze()).resilience_auc == 0


def test_the_envelope_takes_each_endpoint_from_its_own_best_member():
    stage = Stage(condition="independent-search")
    stage.build(agent=1, mass=8)
    stage.run(400)
    stage.do(act("dismantle", artifact="last"), agent=1)
    stage.build(agent=2, mass=0.6, program=None)
    stage.run(20)
    assert stage.env.summary().best_members == {
        "discovery_frontier_auc": "agent_1",
        "mean_resilience": "agent_1",
        "best_final_performance": "agent_2",
        "portfolio_resilience": "agent_2",
        "validated_inventions": "agent_0",
    }
    assert evaluate_frozen(stage.env.freeze()).best_members["resilience_auc"] == "agent_2"


@pytest.mark.parametrize(
    ("condition", "crosses"), [("no-communication", True), ("no-explicit-culture", False)]
)
def test_no_text_or_program_crosses_without_explicit_culture(condition, crosses):
    stage = Stage(condition=condition)
    recipe = RECIPE | {"output_form": "SECRET", "design_principles": ["SECRET"]}
    design, program = dict.fromkeys(DESIGN, "SECRET"), ["const r0 0.424242", *PROGRAM[1:]]
    stage.step({"agent_0": {"research_state": {"goal": "SECRET"}, "plan": []}})
    stage.do(go(KELP), act("harvest", amount=2), act("formulate", recipe=recipe), go(WASHER), act("process"))
    name = stage.do(act("build", design=design, program=program)).subject
    assert stage.do(go(WASHER), act("inspect", artifact=name), agent=1).evidence.geometry.layers == 4
    everything = pickle.dumps(stage.view(1))
    for secret in ("SECRET", "0.424242", sw.program_id(program)):
        assert (secret.encode() in everything) == crosses
    assert (stage.view(1).memory[-1].evidence.recipe is not None) == crosses


def test_only_owned_evidence_can_be_cited():
    stage = Stage()
    stage.do(go((9, 9)))
    theirs = stage.do(go((9, 9)), act("inspect"), agent=1).evidence.id
    stage.do(act("publish", text="mine", evidence=[theirs]), agent=1)
    own_message = stage.do(act("message", text="not evidence")).subject.replace("message", "evidence")
    for cited in (theirs, own_message, "evidence_0_999999", "last", "made up"):
        assert stage.refusal(act("publish", text="mine", evidence=[cited])) == "not_owned"
        assert stage.refusal(act("teach", to="agent_1", evidence=[cited])) == "not_owned"


def test_contested_matter_goes_to_each_index_in_turn():
    stage = Stage(n_agents=3, scenario=scenario())
    for agent in range(3):
        stage.do(go(KELP), act("harvest", amount=1), go(WASHER), agent=agent)
    matter, winners = {"resource": "KELP", "amount": 0.1}, []
    for _ in range(3):
        stage.do(act("deposit", **matter))
        stage.step({agent: {"plan": [act("withdraw", **matter)]} for agent in stage.env.agents})
        winners += [agent for agent in range(3) if stage.view(agent).outcomes[0].ok]
    assert sorted(winners) == [0, 1, 2]
