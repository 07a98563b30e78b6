"""Each verb does what the rules say, and refuses with a reason otherwise."""

import pytest

import swarmworld_env as sw
from tests.environment.stage import (
    DESIGN,
    KELP,
    PRESS,
    PROGRAM,
    RECIPE,
    SHELL,
    TESTER,
    WALL_X,
    WASHER,
    Stage,
    act,
    assert_ledger_balances,
    go,
    scenario,
)


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    assert_ledger_balances(stage.env)


def test_move_steps_one_cell_and_stops_at_water_and_edges(stage):
    stage.do(go((WALL_X - 1, 1)), act("move", direction="north"))
    assert stage.view().position == (WALL_X - 1, 0)
    assert stage.refusal(act("move", direction="north")) == "blocked"
    assert stage.refusal(act("move", direction="east")) == "blocked"


def test_move_to_takes_a_shortest_path_round_an_obstacle(stage):
    stage.do(go((WALL_X - 2, 3)))
    start = stage.env.tick
    stage.do(go((WALL_X + 3, 5)))
    assert stage.env.tick - start == (17 - 3) + 5 + (17 - 5)
    assert stage.refusal(go((WALL_X, 3))) == stage.refusal(go((500, 3))) == "no_path"


def test_a_new_plan_replaces_the_queue_and_none_carries_on(stage):
    stage.do(go((0, 10)))
    stage.step({"agent_0": {"plan": [go((10, 10)), act("inspect")]}})
    stage.step({"agent_0": None})
    assert stage.view().position == (2, 10)
    stage.do(act("move", direction="south"))
    stage.run(3)
    assert stage.view().position == (2, 11)
    assert stage.env.summary().attempts["inspect"] == 0


def test_harvest_takes_as_many_ticks_as_the_rate_needs(stage):
    stage.do(go(KELP))
    start = stage.env.tick
    stage.do(act("harvest", amount=1.0))
    assert stage.env.tick - start == 4
    assert stage.view().inventory == {"KELP": 1.0}
    assert stage.view().here.mass == 19.0


def test_harvest_stops_at_a_full_inventory(stage):
    assert stage.do(go(KELP), act("harvest", amount=20)).code == "cut_short"
    assert stage.view().inventory == {"KELP": 8.0}
    assert stage.refusal(act("harvest", amount=1)) == "no_room"


def test_amounts_that_add_up_on_paper_add_up_in_the_world(stage):
    recipe = RECIPE | {"inputs": [{"resource": "kelp", "mass": 0.6}]}
    stage.do(
        go(KELP), *(act("harvest", amount=part) for part in (0.1, 0.2, 0.3)), act("formulate", recipe=recipe)
    )
    assert stage.view().inventory == {}


def test_a_failed_action_does_not_cancel_the_rest_of_the_plan(stage):
    outcomes = stage.attempt(go((10, 10)), act("harvest", amount=1), act("inspect"))
    assert [(outcome.verb, outcome.ok) for outcome in outcomes] == [
        ("move_to", True),
        ("harvest", False),
        ("inspect", True),
    ]


def test_each_workspace_has_a_depot_of_its_own(stage):
    matter = {"resource": "KELP", "amount": 0.5}
    stage.do(go(KELP), act("harvest", amount=1))
    assert stage.refusal(act("deposit", **matter)) == "no_depot"
    stage.do(go(WASHER), act("deposit", **matter))
    stage.do(go(PRESS), agent=1)
    assert stage.refusal(act("withdraw", **matter), agent=1) == "not_in_depot"
    stage.do(go(WASHER), act("withdraw", **matter), agent=1)
    assert stage.view(1).inventory == stage.view(0).inventory == {"KELP": 0.5}


def test_trade_needs_touch(stage):
    gift = act("trade", to="agent_1", resource="KELP", amount=0.4)
    stage.do(go(KELP), act("harvest", amount=1))
    stage.do(go((KELP[0] + 2, KELP[1])), agent=1)
    assert stage.refusal(gift) == "not_nearby"
    stage.do(act("move", direction="east"), gift)
    assert (stage.view(0).inventory, stage.view(1).inventory) == ({"KELP": 0.6}, {"KELP": 0.4})


def test_a_test_costs_a_sample_and_tells_the_tester_alone(stage):
    stage.make_batch()
    assert stage.refusal(act("test")) == "no_tester"
    stage.do(go(TESTER), agent=1)
    result = stage.do(go(TESTER), act("test")).evidence
    assert (result.properties.stiffness, result.utility) == (0.6, 0.4)
    assert stage.view().batches[0].mass == pytest.approx(2 * 0.9 - 0.05)
    assert result.id not in str(stage.view(1).to_dict())


def test_a_fifth_batch_is_refused_and_none_is_lost(stage):
    recipe = RECIPE | {"inputs": [{"resource": "KELP", "mass": 1}]}
    stage.do(go(KELP), act("harvest", amount=5), *[act("formulate", recipe=recipe)] * 4)
    assert stage.refusal(act("formulate", recipe=recipe)) == "too_many_batches"
    oldest = stage.view().batches[-1].id
    stage.do(go(WASHER), act("process", batch=oldest))
    assert [batch.next_operation for batch in stage.view().batches] == ["WASH", "WASH", "WASH", None]


def test_a_recipe_that_no_station_can_finish_is_refused(stage):
    stage.do(go(KELP), act("harvest", amount=2))
    recipe = RECIPE | {"steps": [{"operation": "WEAVE", "intensity": 1}]}
    assert stage.refusal(act("formulate", recipe=recipe)) == "no_such_station"


def test_a_cell_holds_one_artifact(stage):
    stage.build()
    stage.make_batch()
    stage.do(go((9, 9)))
    assert stage.refusal(act("build", design=DESIGN)) == "occupied"


def test_a_controller_first_runs_on_the_tick_after_it_is_installed(stage):
    name = stage.build(program=["const r0 1", "actuate set_opening r0"])
    assert stage.artifact(name).opening == 0.5
    stage.run(1)
    assert stage.artifact(name).opening > 0.5


def test_anyone_in_touch_can_repair_with_matter(stage):
    name = stage.build(program=None)
    stage.do(go(SHELL), act("harvest", amount=1), go((8, 8)), agent=1)
    stage.run(100)
    before = stage.artifact(name).health
    stage.do(act("repair", artifact=name), agent=1)
    assert stage.artifact(name).health > before
    assert stage.view(1).inventory == {"SHELL": 0.8}


def test_dismantling_returns_half_of_the_mass(stage):
    stage.build()
    stage.do(act("dismantle", artifact="last"))
    assert stage.view().inventory == {"KELP": 0.9}
    assert stage.view().artifacts == ()


def test_a_broadcast_carries_five_cells(stage):
    for agent, cell in enumerate([(2, 10), (7, 15), (8, 10)]):
        stage.do(go(cell), agent=agent)
    stage.do(act("message", text="kelp to the north"))
    assert [(heard.author, heard.text) for heard in stage.view(1).inbox] == [("agent_0", "kelp to the north")]
    assert stage.view(2).inbox == stage.view(0).inbox == ()
    assert stage.refusal(act("message", text="hello", to="agent_2")) == "not_nearby"


def test_an_addressed_message_reaches_one_agent_who_can_fulfil_it(stage):
    for agent in range(3):
        stage.do(go(KELP), agent=agent)
    asked = stage.do(act("message", text="harvest, please", to="agent_1")).subject
    assert stage.view(2).inbox == ()
    assert stage.refusal(act("harvest", amount=1, reply_to=asked), agent=2) == "unknown_message"
    assert stage.refusal(act("test", reply_to=asked), agent=1) == "no_batch"
    stage.do(act("harvest", amount=1, reply_to=asked), agent=1)
    assert [(one.author, one.message) for one in stage.env.records.fulfilments()] == [("agent_1", asked)]


def test_a_message_waits_for_the_next_decision_and_buys_none():
    env = sw.parallel_env(scenario=scenario(), n_agents=2, width=21, height=21, macroturn=100)
    env.reset(seed=1)
    env.step({"agent_0": {"plan": [go((9, 9)), *[act("wait")] * 10, go((0, 9)), go((9, 9))][:10]}})
    env.step({"agent_1": {"plan": [go((9, 9)), go((0, 0)), go((9, 9)), act("message", text="here")]}})
    while env.tick < 100:
        assert env.due_agents == []
        observations, *_ = env.step({})
    assert [message.text for message in observations["agent_0"]["view"].inbox] == ["here"]


def test_one_plan_can_test_and_publish_for_all_to_read(stage):
    stage.make_batch()
    stage.do(go(TESTER), act("test"), act("publish", text="stiff", evidence=["last"]))
    (publication,) = stage.view(2).publications
    assert (publication.text, publication.evidence[0].recipe.inputs[0].resource) == ("stiff", "KELP")


def test_a_lesson_carries_causal_parents_and_can_be_cited_onward(stage):
    stage.build(tested=True)
    stage.do(go((9, 12)), agent=1)
    stage.do(act("teach", to="agent_1", evidence=["last"]))
    (lesson,) = stage.view(1).lessons
    assert [evidence.kind for evidence in lesson.evidence] == ["construction", "test"]
    stage.do(act("publish", text="so I hear", evidence=[lesson.evidence[1].id]), agent=1)


def test_combining_designs_needs_two_authors(stage):
    def publish(agent):
        return stage.do(act("inspect"), act("publish", text="seen", evidence=["last"]), agent=agent).subject

    first, second, third = publish(1), publish(1), publish(2)
    stage.do(go(KELP), act("harvest", amount=2))
    assert stage.refusal(act("combine_design", publications=[first, second], recipe=RECIPE)) == "one_author"
    combine = act("combine_design", publications=[first, third], recipe=RECIPE)
    stage.do(combine, go(WASHER), act("process"), act("build", design=DESIGN))
    (artifact,) = stage.env.records.artifacts()
    assert artifact.evidence == {first: "agent_1", third: "agent_2"}
    assert artifact.contributors == {"agent_0"}


def test_a_claim_goes_on_the_public_board(stage):
    stage.do(act("claim_task", text="water"))
    assert [(task.author, task.text) for task in stage.view(2).tasks] == [("agent_0", "water")]


def test_a_fork_needs_a_known_parent_and_a_change(stage):
    name, parent, child = stage.build(), sw.program_id(PROGRAM), ["const r0 0.02", *PROGRAM[1:]]
    stage.do(go((9, 10)), agent=1)
    fork = act("fork_program", artifact=name, parent=parent[:8], program=child)
    assert stage.refusal(fork, agent=1) == "unknown_program"
    assert stage.do(act("inspect", artifact=name), agent=1).evidence.program == (parent, tuple(PROGRAM))
    assert stage.refusal(fork | {"program": PROGRAM}, agent=1) == "same_program"
    assert stage.do(fork, agent=1).evidence.forked_from == parent


def test_the_view_offers_only_verbs_that_could_work_here(stage):
    stage.do(go((10, 10)))
    assert not {"harvest", "process", "build", "repair", "publish"} & set(stage.view().legal)
    stage.make_batch()
    assert "build" in stage.view().legal
    assert "test" not in stage.view().legal


def test_the_map_keeps_what_was_seen_and_nothing_else(stage):
    stage.do(go((10, 5)))
    seen_at = stage.env.tick
    stage.do(go((10, 20)))
    (tester,) = (one for one in stage.view().sightings("facility") if one.name == "TESTER")
    assert (tester.x, tester.y) == TESTER
    assert tester.tick < seen_at
    assert all(cell.facility is None for cell in stage.view().cells)


def test_forgetting_evidence_does_not_revoke_it(stage):
    first = stage.do(act("inspect")).evidence.id
    for _ in range(4):
        stage.do(*[act("inspect")] * 20)
    assert len(stage.view().memory) == 64
    assert first not in {memory.evidence.id for memory in stage.view().memory}
    stage.do(act("publish", text="long ago", evidence=[first]))


def test_an_exhausted_agent_can_only_wait_harvest_and_metabolize():
    stage = Stage(energy=True)
    stage.do(go(KELP))
    while stage.view().energy > 0:
        stage.do(act("inspect"))
    assert stage.view().legal == ("wait", "harvest")
    assert stage.refusal(act("move", direction="north")) == "exhausted"
    stage.do(act("harvest", amount=1), act("metabolize", resource="KELP", amount=1))
    assert stage.view().energy == 0.5
    stage.do(go(SHELL), act("harvest", amount=1))
    assert stage.refusal(act("metabolize", resource="SHELL", amount=1)) == "not_food"
    assert_ledger_balances(stage.env)


def test_metabolize_exists_only_with_the_energy_economy(stage):
    assert "metabolize" not in stage.view().briefing.verbs
    assert stage.view().energy is None


def test_an_agent_can_walk_off_flooded_ground_and_sees_the_new_shore():
    flood = {"id": "flood", "radius": 0.01, "terrain_transform": "DEEP_WATER", "transform_threshold": 0.9}
    stage = Stage(scenario=scenario([flood]), disturbance_interval=60)
    strike = stage.env.simulation.tables["weather"][0, 0]
    x, y = int(strike["x"]), int(strike["y"])
    stage.do(go((x, y)))
    stage.run(61 - stage.env.tick)
    assert not stage.view().walkable[y, x]
    stage.do(go(KELP))
    assert stage.refusal(go((x, y))) == "no_path"
