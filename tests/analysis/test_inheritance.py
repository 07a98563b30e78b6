"""Lineage, adoption, text and ties in a society whose history is known."""

import pytest
from pytest import approx

from swarmworld_env.evaluation import analysis
from tests.analysis.stories import MESSAGE, NAME, PAPER, Recorded
from tests.environment.stage import DESIGN, PROGRAM, act, go


def test_a_lineage_follows_forks_across_agents(weir):
    programs = analysis.lineages(weir.run)
    family = programs[programs.root == weir.first.evidence.program.id]
    assert family[["author", "depth", "cross_agent"]].to_numpy().tolist() == [
        ["agent_0", 0, False],
        ["agent_1", 1, True],
        ["agent_2", 2, True],
    ]
    summary = analysis.inheritance(weir.run).iloc[0]
    assert (summary.programs, summary.max_depth, summary.cross_agent_forks) == (4, 2, 2)
    assert summary.several_contributors == 1 / 4


def test_forking_ones_own_program_is_not_across_agents(tmp_path):
    stage = Recorded(tmp_path, 2)
    built = stage.construct(0, (9, 9), 0.8, program=PROGRAM)
    stage.fork(0, built.subject, built.evidence.program.id, 0.02)
    stage.env.close()
    summary = analysis.inheritance(tmp_path).iloc[0]
    assert (summary.forks, summary.cross_agent_forks) == (1, 0)
    assert analysis.adoptions(tmp_path).empty


def test_adoption_is_use_by_another_and_helping_is_not(weir):
    table = analysis.adoptions(weir.run)
    assert table[["kind", "inventor", "adopter", "channel", "delay"]].to_numpy().tolist() == [
        ["design", "agent_0", "agent_2", "inspection", weir.second.tick - weir.first.tick],
        ["program", "agent_1", "agent_2", "inspection", weir.copied.tick - weir.helped.tick],
        ["recipe", "agent_0", "agent_3", "teaching", weir.third.tick - table.invented[2]],
        ["program", "agent_0", "agent_4", "publication", weir.fourth.tick - weir.first.tick],
    ]
    summary = analysis.adoption(weir.run).iloc[0]
    assert summary.technologies == 4 + 4 + 3  # programs, designs and recipes
    assert (summary.adopted_share, summary.adoption_reach, summary.began_with_observation) == (4 / 11, 1, 0.5)


def test_a_tip_that_came_before_the_inspection_is_where_adoption_began(tmp_path):
    stage = Recorded(tmp_path, 2)
    built = stage.construct(0, (9, 9), 0.8).subject
    stage.do(go((9, 10)), agent=1)
    stage.do(act("message", text=f"look at {built}!"))
    stage.do(act("inspect", artifact=built), agent=1)
    stage.construct(1, (3, 9), 0.5, parents=[built])
    stage.env.close()
    assert analysis.adoptions(tmp_path).channel.tolist() == ["message"]


@pytest.mark.parametrize("channel", ["publication", "inspection"])
def test_adoption_began_with_the_earlier_of_a_publication_and_an_inspection(tmp_path, channel):
    stage = Recorded(tmp_path, 2)
    built = stage.construct(0, (9, 9), 0.8)
    stage.do(go((9, 10)), agent=1)
    steps = [
        (act("publish", text=PAPER, evidence=[built.evidence.id]), 0),
        (act("inspect", artifact=built.subject), 1),
    ]
    for action, agent in steps if channel == "publication" else steps[::-1]:
        stage.do(action, agent=agent)
    stage.construct(1, (3, 9), 0.5, parents=[built.subject])
    stage.env.close()
    assert analysis.adoptions(tmp_path).channel.tolist() == [channel]


def test_closure_is_the_share_of_a_chain_that_ends_in_measurements(weir):
    table = analysis.provenance(weir.run)
    assert table[["contributors", "ends", "closure"]].to_numpy().tolist() == [
        [2, 2, 1.0],  # its test, and the inspection from which agent 1 forked
        [1, 1, 1.0],  # the inspection of its parent
        [1, 2, 0.5],  # the test that was taught, and an id that its builder made up
        [1, 1, 1.0],  # the published construction, which rests on the test
    ]


def test_each_text_counts_once_for_each_other_agent_that_it_reached(weir):
    table = analysis.text_crossing(weir.run).set_index("channel")[["characters", "characters_delivered"]]
    design = sum(map(len, (DESIGN | {"name": NAME}).values()))
    assert table.T.to_dict("list") == {
        "messages": [len(MESSAGE), 2 * len(MESSAGE)],  # agents 1 and 3 stood near
        "publications": [len(PAPER), 4 * len(PAPER)],
        "tasks": [0, 0],
        "designs": [design, 4 * design],
    }


def test_only_the_channels_of_a_treatment_carry_text(study):
    table = analysis.text_crossing(study)
    used = table[table.characters > 0].groupby("condition").channel.agg(set).to_dict()
    assert used.keys() <= {"full", "no-communication"}
    assert "messages" in used["full"] and used.get("no-communication", set()) <= {"designs"}


def test_the_graph_holds_each_kind_of_event(weir):
    a, b, c, d = (one.subject for one in (weir.first, weir.second, weir.third, weir.fourth))
    found = analysis.ties(weir.run).groupby("kind")[["source", "target"]]
    assert {kind: set(map(tuple, own.to_numpy())) for kind, own in found} == {
        "social": {("agent_0", "agent_1"), ("agent_0", "agent_3")},
        "construction": {("agent_0", a), ("agent_1", a), ("agent_2", b), ("agent_3", c), ("agent_4", d)},
        "program": {("agent_0", a), ("agent_1", a), ("agent_2", b), ("agent_4", d)},
        "descent": {(a, b), (a, d)},
    }
    summary = analysis.network_structure(weir.run).iloc[0]
    assert (summary.nodes, summary.ties, summary.overlapping_pairs, summary.coordinated_pairs) == (9, 9, 1, 0)
    # The message renews two ties, agent 1's fork one, and agent 2's fork two.
    assert summary.tie_reuse == approx(5 / 14)


def test_communities_part_the_triangle_from_its_three_limbs(weir):
    table = analysis.communities(weir.run)
    assert set(table.groupby("community").node.agg(frozenset)) == {
        frozenset({"agent_0", "agent_1", weir.first.subject}),
        frozenset({"agent_2", weir.second.subject}),
        frozenset({"agent_3", weir.third.subject}),
        frozenset({"agent_4", weir.fourth.subject}),
    }
    summary = analysis.network_structure(weir.run).iloc[0]
    assert (
        (summary.ties_within, summary.ties_across)
        == (6, 3)
        == (table.within.sum() / 2, table.across.sum() / 2)
    )


def test_the_best_connected_agent_is_removed_first(weir):
    curve = analysis.removal_curves(weir.run).set_index("removed").hubs_first
    assert (curve[0.0], curve[0.2]) == (1, 6 / 8)  # without agent 0, agent 3 and its artifact are cut off


def test_a_repair_is_a_tie_and_a_contribution_but_no_adoption(tmp_path):
    stage = Recorded(tmp_path, 2)
    built = stage.construct(0, (3, 7), 0.8, program=["const r0 0.05", "actuate collect_water r0"]).subject
    stage.run(30)
    stage.do(go((3, 6)), act("harvest", amount=0.5), act("repair", artifact=built), agent=1)
    stage.env.close()
    assert analysis.ties(tmp_path).query("source == 'agent_1'").kind.tolist() == ["repair"]
    assert analysis.provenance(tmp_path).contributors.tolist() == [2]
    assert analysis.adoptions(tmp_path).empty
