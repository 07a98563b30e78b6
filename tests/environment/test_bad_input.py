"""A bad plan is a failed decision, and a bad option is one clear message."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarmworld_env as sw
from swarmworld_env import wrappers
from swarmworld_env.actions import ACTIONS, Harvest, Move
from tests.environment.stage import DESIGN, RECIPE, Stage, act, go

NORTH = act("move", direction="north")


def after_a_move(action):
    return {"plan": [NORTH, action]}


def with_program(program):
    return after_a_move(act("build", design=DESIGN, program=program))


MALFORMED = {
    "mapping": [3, [NORTH], np.zeros(3), object()],
    "not valid JSON": ["{", b"\xff\xfe\xfd", "[" * 100_000],
    "repeated key": ['{"plan": [], "plan": []}'],
    "longer than the limit": [" " * 2_000_000],
    "plan: is required": [{}],
    'did you mean "plan"': [{"plna": []}],
    'did you mean "harvest"': [after_a_move(act("harvets", amount=1))],
    "finite": [
        after_a_move(act("harvest", amount=float("nan"))),
        '{"plan": [{"verb": "harvest", "amount": Infinity}]}',
        with_program(["const r0 nan"]),
    ],
    "should be a number": [after_a_move(act("harvest", amount=amount)) for amount in ("1", True)],
    "less than": [
        after_a_move(act("harvest", amount=1e300)),
        after_a_move(go((10**30, 0))),
        sw.Plan.model_construct(plan=(Harvest.model_construct(amount=1e9),)),
    ],
    "direction": [
        sw.Plan.model_construct(plan=(Move(direction="east").model_copy(update={"direction": 9}),))
    ],
    "at most 500": [after_a_move(act("message", text="a" * 10**6))],
    "at most 64": [{"plan": [NORTH] * 10_000}, with_program(["const r0 1"] * 65)],
    "past the limit of 20": [{"plan": [NORTH] * 21}],
    'did you mean "KELP"': [after_a_move(act("deposit", resource="KELPP", amount=1))],
    "no resource": [after_a_move(act("deposit", resource="NONE", amount=1))],
    "twice": [after_a_move(act("formulate", recipe=RECIPE | {"inputs": RECIPE["inputs"] * 2}))],
    "not a register": [with_program(["const r16 1"])],
    'did you mean "solar"': [with_program(["sense r0 sollar"])],
    "unicode": [after_a_move(act("message", text="\ud800"))],
    "timed out": [sw.Decision(failure="timed out")],
}


@pytest.mark.parametrize(
    ("cause", "sent"),
    [pytest.param(cause, sent, id=cause) for cause, cases in MALFORMED.items() for sent in cases],
)
def test_a_malformed_plan_is_a_failed_decision_and_a_wait(cause, sent):
    stage, idle = Stage(), Stage()
    for one, second in ((stage, sent), (idle, {"plan": []})):
        one.step({"agent_0": {"plan": [go((20, 20)), go((0, 0))]}})
        one.step({"agent_0": second})
    assert cause in stage.infos["agent_0"]["failed_decision"] == stage.view().error
    assert len(stage.view().error) < 400
    assert stage.env.summary().counts["failed_decisions"] == 1
    assert stage.env.state_digest() == idle.env.state_digest()
    assert not stage.env.action_space("agent_0").contains(sent)


KEYS = st.sampled_from(sorted({key for model in ACTIONS.values() for key in model.model_fields}))
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.just("last"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
WORDS = st.sampled_from(
    ["sense", "const", "add", "actuate", "heal", "solar", "r0", "r15", "r16", "-1e9", "0.5", "nan", ",", "é"]
)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(list(ACTIONS)),
    st.dictionaries(KEYS, JUNK, max_size=3),
    st.lists(st.lists(WORDS, max_size=4).map(" ".join), max_size=3),
)
def test_step_refuses_exactly_what_the_space_does_not_contain(verb, fields, program):
    stage = Stage(n_agents=2)
    actions = [{**fields, "verb": verb}, act("install_program", artifact="last", program=program)]
    plans = {f"agent_{agent}": {"plan": [action]} for agent, action in enumerate(actions)}
    stage.step(plans)
    for agent, plan in plans.items():
        assert stage.env.action_space(agent).contains(plan) == (stage.infos[agent] == {})


def test_every_form_of_a_plan_does_the_same():
    plan = {
        "research_state": {"goal": "café"},
        "plan": [go((np.int64(3), 4)), act("harvest", amount=np.float32(1))],
    }
    model = sw.Plan.model_validate(plan)
    text = model.model_dump_json()
    digests = set()
    for sent in (plan, model, text, "\ufeff" + text, text.encode(), json.loads(text), sw.Decision(model)):
        stage = Stage()
        stage.step({"agent_0": sent})
        stage.run(80)
        assert (stage.view().inventory, stage.view().research_state.goal) == ({"KELP": 1.0}, "café")
        digests.add(stage.env.state_digest())
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_agent": 3}, 'n_agent: unknown key; did you mean "n_agents"?'),
        ({"n_agents": 0}, "n_agents: should be greater than or equal to 1"),
        ({"n_agents": True}, "n_agents: should be a number"),
        ({"condition": "ful"}, 'did you mean "full"?'),
        ({"condition": {"mesaging": False}}, 'did you mean "messaging"?'),
        ({"scenario": "biofoundy"}, 'did you mean "biofoundry"?'),
        ({"disturbance_intensity": float("nan")}, "disturbance_intensity: should be a finite number"),
        ({"condition": "independent-search", "n_agents": 50_000}, "past the limit"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(sw.InputError) as raised:
        sw.parallel_env(**options)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_misuse_of_the_loop_is_refused_before_anything_changes():
    env = sw.parallel_env(n_agents=2, max_cycles=1)
    with pytest.raises(sw.InputError, match="call reset"):
        env.step({})
    with pytest.raises(sw.InputError, match="seed"):
        env.reset(seed=-1)
    env.reset(seed=0)
    before = env.state_digest()
    with pytest.raises(sw.InputError, match='no agent "agent_2"'):
        env.step({"agent_0": {"plan": [NORTH]}, "agent_2": None})
    assert env.state_digest() == before
    env.step({})
    with pytest.raises(sw.InputError, match="episode is over"):
        env.step({})


def test_treatments_do_not_stack():
    for treated in (wrappers.FullCulture(sw.parallel_env()), sw.parallel_env(condition="No_Communication")):
        with pytest.raises(sw.InputError, match="cannot be stacked"):
            wrappers.IndependentSearch(treated)
