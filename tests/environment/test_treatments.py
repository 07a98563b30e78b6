"""What a contract removes is gone from the schema, the view and the engine."""

import json

import pytest

import swarmworld_env as sw
from swarmworld_env.engine.codes import Verb
from tests.environment.stage import KELP, PROGRAM, Stage, act, go

SOCIAL = {"message", "publish", "teach", "trade", "claim_task", "combine_design"}


@pytest.mark.parametrize(
    ("condition", "removed"),
    [
        ("no-communication", SOCIAL),
        ("no-explicit-culture", SOCIAL | {"fork_program"}),
        ("independent-search", SOCIAL | {"fork_program"}),
        (sw.Contract(depots=False), {"deposit", "withdraw"}),
        ({"archive": False, "trade": False}, {"publish", "combine_design", "trade"}),
    ],
)
def test_removed_verbs_leave_the_schema_the_briefing_and_the_samples(condition, removed):
    env = sw.parallel_env(condition=condition, n_agents=2)
    assert set(sw.parallel_env().briefing.verbs) - set(env.briefing.verbs) == removed
    space = env.action_space("agent_0")
    schema = json.dumps(space.json_schema())
    assert not [verb for verb in removed if f'"{verb}"' in schema]
    assert ("reply_to" in schema) == ("message" not in removed)
    space.seed(0)
    assert {action.verb for _ in range(60) for action in space.sample().plan} == set(env.briefing.verbs)


def test_the_engine_refuses_a_removed_verb_that_gets_past_the_schema():
    stage = Stage(condition="no-communication")
    stage.step({"agent_0": {"plan": [act("wait"), act("wait")]}})
    stage.env.simulation.tables["queue"]["command"]["verb"][0, 1] = Verb.MESSAGE
    stage.step()
    assert stage.view().outcomes[1].code == "forbidden"
    assert stage.env.records.messages() == []


def test_isolated_members_neither_meet_nor_share_rewards():
    stage = Stage(condition="independent-search")
    stage.do(go(KELP), agent=1)
    stage.build(cell=KELP)
    stage.run(5)
    assert (stage.view(1).agents, stage.view(1).artifacts, stage.view(1).here.mass) == ((), (), 20)
    assert stage.rewards["agent_0"] > 0 == stage.rewards["agent_1"]


def test_unseen_artifacts_cannot_be_touched():
    stage = Stage(condition=sw.Contract(see_artifacts=False))
    name = stage.build()
    stage.do(go((9, 9)), agent=1)
    assert stage.view(1).artifacts == stage.view(1).sightings("artifact") == ()
    assert stage.refusal(act("dismantle", artifact=name), agent=1) == "out_of_reach"
    assert stage.artifact(name).programmed


def test_unreadable_programs_do_not_travel_by_teaching_or_publication():
    stage = Stage(condition=sw.Contract(read_programs=False))
    name = stage.build()
    stage.do(go((9, 9)), agent=1)
    stage.do(
        act("teach", to="agent_1", evidence=["last"]), act("publish", text="it works", evidence=["last"])
    )
    for record in (*stage.view(1).lessons, *stage.view(1).publications):
        assert (record.evidence[0].program, record.evidence[0].recipe) == (None, None)
        assert record.evidence[0].design.name == "weir"
    fork = act("fork_program", artifact=name, parent=sw.program_id(PROGRAM), program=["const r0 1"])
    assert stage.refusal(fork, agent=1) == "unknown_program"


def test_a_view_holds_nothing_out_of_sight_and_no_untested_property():
    stage = Stage()
    name = stage.build(cell=(9, 9))
    stage.do(go((4, 9)), agent=1)
    stage.make_batch(agent=2)
    assert len(stage.view(1).cells) == 81
    assert stage.view(1).artifacts == ()
    assert "agent_0" not in {other.id for other in stage.view(1).agents}
    assert "properties" not in json.dumps(stage.view(2).to_dict()["batches"])
    stage.do(act("move", direction="east"), agent=1)
    assert stage.artifact(name, agent=1).builder == "agent_0"


def test_a_broadcast_does_not_reveal_who_is_out_of_sight():
    def told(hearer):
        stage = Stage(n_agents=2)
        stage.do(go((2, 10)))
        stage.do(go(hearer), agent=1)
        return stage.do(act("message", text="anyone?")).reason, len(stage.view(1).inbox)

    assert (told((7, 10)), told((8, 10))) == (("done", 1), ("done", 0))
