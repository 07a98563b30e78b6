import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.numeric import layout
from swarmworld_env.wrappers import NoCommunication
from tests.rl.play import Hand, feature, finish, lively, numeric, permitted

SHADE = {"actuator_0": "set_opening", "sensor_0": "solar", "comparison_0": "excess", "threshold_0": 0.1}
GROW = {"actuator_1": "grow", "gain_1": 0.4}


def test_heads_become_the_recipe_geometry_and_controller_that_they_name():
    hand = Hand()
    hand.until("formulate")
    held = 4 * feature(hand.seen, "inventory").sum()
    assert hand.do("formulate", operation_0="grind", intensity_0=0.5, operation_2="dry", intensity_2=1.0)
    hand.until("build")
    assert hand.do("build", layers=2, surface_area=0.5, curvature=1.0, **SHADE, **GROW)
    (artifact,), (program,) = hand.env.records.artifacts(), hand.env.records.programs()
    assert [(step.operation, step.intensity) for step in artifact.recipe.steps] == [
        ("GRIND", 0.5),
        ("DRY", 1),
    ]
    assert sum(part.mass for part in artifact.recipe.inputs) == pytest.approx(held)
    geometry = artifact.design.geometry
    assert (geometry.layers, geometry.surface_area, geometry.curvature, geometry.branching) == (
        2,
        0.5,
        1,
        0.5,
    )
    assert artifact.design.name.startswith("[generated]")
    assert artifact.contributors == {"agent_0"}
    assert program.lines == (
        *("const r0 0.2", "sense r1 solar", "const r2 0.1", "sub r1 r1 r2", "mul r0 r0 r1"),
        *("actuate set_opening r0", "const r0 0.02", "actuate grow r0"),
    )


def test_a_fork_keeps_the_rules_that_it_does_not_name():
    hand = Hand()
    hand.until("build")
    assert "fork_program" not in permitted(hand.seen, "verb")
    hand.do("build", **SHADE, **GROW)
    assert not hand.do("fork_program", example="work")
    assert hand.do("fork_program", example="work", actuator_0="heal")
    parent, child = hand.env.records.programs()
    assert child.parent == parent.id
    assert child.lines == ("const r0 0.01", "actuate heal r0", "const r0 0.02", "actuate grow r0")


def test_an_example_passes_on_its_whole_design_and_is_credited():
    hand = Hand()
    hand.until("build")
    hand.do("build", layers=2, branching=0.0, **GROW)
    hand.until("build")
    hand.do("build", example="work", branching=1.0)
    first, second = hand.env.records.artifacts()
    assert (second.program, second.parents) == (first.program, (first.id,))
    assert second.design.geometry == first.design.geometry.model_copy(update={"branching": 1.0})


def test_masked_play_reaches_every_verb_and_keeps_the_books():
    env = numeric(n_agents=40, max_cycles=400, energy=True)
    finish(env)
    assert [verb for verb, count in env.summary().successes.items() if not count] == ["dismantle"]
    for flows in env.ledger().values():
        assert flows.pop("stock") == pytest.approx(sum(flows.values()), abs=0.01)
    assert env.freeze().artifacts


def test_a_signal_reaches_a_neighbour_and_a_reply_fulfils_it():
    hand = Hand(n_agents=40)
    assert hand.do("message", signal=5, partner="first")
    (message,) = hand.env.records.messages()
    hearers = [agent for agent, seen in hand.everyone.items() if feature(seen, "message_signal").any()]
    assert (message.text, hearers) == ("[generated] signal 5", [message.to])
    assert feature(hand.everyone[message.to], "message_signal").argmax() == 5
    assert hand.do("inspect", agent=message.to, reply=True)
    assert len(hand.env.records.fulfilments()) == 1


@pytest.mark.parametrize("condition", ["full", "no-explicit-culture", "independent-search"])
def test_any_action_in_range_decodes_and_a_treatment_holds_without_the_mask(condition):
    def reckless(batch, rng):
        anything = rng.integers(layout.SIZES, size=(30, len(layout.HEADS)))
        return np.where(rng.random((30, 1)) < 0.5, anything, lively(batch, rng))

    env = numeric(n_agents=30, condition=condition, max_cycles=300)
    finish(env, choose=reckless)
    summary, removed = env.summary(), [verb.name.lower() for verb in env.config.contract.removed_verbs()]
    assert all(summary.attempts[verb] and not summary.successes[verb] for verb in removed)
    assert len(env.records.artifacts()) == summary.counts["artifacts"] > 0


def test_a_treatment_wrapper_masks_its_verbs():
    seen, _ = NoCommunication(numeric()).reset(seed=1)
    assert not any({"message", "claim_task"} & permitted(own, "verb") for own in seen.values())


def test_heads_that_a_verb_does_not_read_change_nothing():
    def scrambled(batch, rng):
        actions = lively(batch, rng)
        noise = np.random.default_rng(0).integers(layout.SIZES, size=actions.shape)
        return np.where(layout.READS[actions[:, 0]], actions, noise)

    plain, noisy = numeric(n_agents=30, max_cycles=250), numeric(n_agents=30, max_cycles=250)
    finish(plain)
    finish(noisy, choose=scrambled)
    assert plain.state_digest() == noisy.state_digest()


def test_numbers_and_plans_give_the_same_state():
    options = {"n_agents": 2, "macroturn": 1, "plan_limit": 1}
    by_heads, by_plans = sw.parallel_env(interface="numeric", **options), sw.parallel_env(**options)
    by_heads.reset(seed=4)
    by_plans.reset(seed=4)
    for action in [{"verb": "move", "direction": "east"}, {"verb": "inspect"}, {"verb": "wait"}] * 4:
        by_heads.step({"agent_1": layout.action(**action)})
        by_plans.step({"agent_1": {"plan": [action]}})
    assert by_heads.state_digest() == by_plans.state_digest()


def test_the_papers_gating_gives_the_papers_budget():
    env = sw.parallel_env(interface="numeric", n_agents=3, max_cycles=100)
    seen, _ = env.reset(seed=1)
    due = []
    while env.agents:
        assert env.due_agents == [agent for agent, own in seen.items() if layout.is_due(own)]
        if "agent_2" in env.due_agents:
            due.append(env.tick)
        else:
            assert permitted(seen["agent_2"], "verb") == {"wait"}
        seen, *_ = env.step({"agent_2": layout.action("inspect")})
    assert due == [*range(2, 14), *range(52, 64)]
    summary = env.summary()
    assert (summary.attempts["inspect"], summary.counts["ignored_actions"]) == (24, 76)


def test_with_one_action_to_a_macroturn_both_interfaces_are_due_alike():
    options = {"n_agents": 8, "macroturn": 4, "plan_limit": 1, "max_cycles": 120}
    by_heads, by_plans = numeric(**options), sw.parallel_env(**options)
    seen, rng = by_heads.reset(seed=1)[0], np.random.default_rng(0)
    by_plans.reset(seed=1)
    assert by_heads.config.protocol == by_plans.config.protocol
    while by_heads.agents:
        assert by_heads.due_agents == by_plans.due_agents
        seen, *_ = by_heads.step(dict(zip(seen, lively(layout.batch(list(seen.values())), rng), strict=True)))
        by_plans.step({})


def test_waiting_lets_a_walk_go_on_and_anything_else_stops_it():
    hand = Hand(width=72, height=54)
    start = feature(hand.seen, "position")[1] * 54
    way = "south" if start < 27 else "north"
    for action in (layout.action("move_to", direction=way), layout.action(), layout.action()):
        hand.step({"agent_0": action})
    hand.do("inspect")
    hand.do("wait")
    assert abs(feature(hand.seen, "position")[1] * 54 - start) == pytest.approx(3, abs=1e-4)


@pytest.mark.parametrize(
    ("sent", "complaint"),
    [
        (np.zeros(3, int), r"agent_5: should be an array of shape \(55,\), got shape \(3,\)"),
        (np.zeros((1, 55), int), "shape"),
        (np.zeros(55), "whole numbers, got dtype float64"),
        ({"plan": []}, "shape"),
        (np.r_[22, np.zeros(54, int)], r"agent_5: head 0 \(verb\) should be 0 to 21, got 22"),
        (np.r_[-1, np.zeros(54, int)], "got -1"),
        (np.r_[np.zeros(54, int), np.iinfo(np.int64).min], "gain_3"),
        (np.full(55, 2**63, np.uint64), "should be 0 to 21"),
    ],
)
def test_a_bad_action_is_refused_before_anything_changes(sent, complaint):
    env = numeric()
    env.reset(seed=1)
    before = env.state_digest()
    with pytest.raises(sw.InputError, match=complaint):
        env.step(dict.fromkeys(env.agents, layout.action("inspect")) | {"agent_5": sent})
    assert env.state_digest() == before


def test_lists_narrow_integers_and_any_order_of_agents_act_alike():
    action, digests = layout.action("move", direction="south"), set()
    for form, order in ((action, 1), (action.tolist(), 1), (action.astype(np.uint8), -1)):
        env = numeric()
        env.reset(seed=1)
        env.step(dict.fromkeys(env.agents[::order], form))
        digests.add(env.state_digest())
    assert len(digests) == 1
