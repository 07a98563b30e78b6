"""The rules hold in mazes, in crowds and among unusual fields."""

import copy
from random import Random

import numpy as np
import pytest

import swarmworld_env as sw
from tests.environment.stage import KELP, SIDE, WASHER, Stage, act, assert_ledger_balances, go, scenario


def distances(view):
    """Steps to each cell that the agent can reach, by breadth-first search."""
    steps, pending = {view.position: 0}, [view.position]
    for x, y in pending:
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if cell not in steps and 0 <= min(cell) <= max(cell) < SIDE and view.walkable[cell[::-1]]:
                steps[cell] = steps[x, y] + 1
                pending.append(cell)
    return steps


def test_move_to_takes_a_shortest_path_however_long_and_winding():
    rng = Random(0)
    corridors = [(x, 0, x, 18) if x % 8 == 3 else (x, 2, x, 20) for x in range(3, 20, 4)]
    rubble = [2 * (x + rng.randrange(3), y) for x in range(0, 20, 4) for y in range(4, 18, 3)]
    stage = Stage(n_agents=1, scenario=scenario(walls=corridors + rubble))
    walked = []
    for x, y in [(rng.randrange(SIDE), rng.randrange(SIDE)) for _ in range(40)]:
        start = stage.view()
        expected = distances(start).get((x, y))
        if expected is None:
            assert stage.refusal(go((x, y))) == "no_path"
        else:
            stage.do(go((x, y)))
            walked.append(stage.view().tick - start.tick)
            assert (stage.view().position, walked[-1]) == ((x, y), max(1, expected))
    assert max(walked) > 64  # more than an agent keeps of a route


def test_a_crowd_on_one_cell_is_seen_and_hears_everything():
    stage = Stage(n_agents=150)
    stage.step({agent: {"plan": [go(KELP)]} for agent in stage.env.agents})
    stage.run(60)
    stage.step({agent: {"plan": [act("message", text=agent)]} for agent in stage.env.agents})
    others = set(stage.env.agents) - {"agent_77"}
    assert {message.text for message in stage.view(77).inbox} == others
    assert {other.id for other in stage.view(77).agents} == others
    assert_ledger_balances(stage.env)


@pytest.mark.parametrize("name", ["storm", "Health", "nutrients", "salt, dissolved", "x" * 150, "wind"])
def test_a_further_field_can_be_sensed_whatever_its_id(name):
    stage = Stage(n_agents=1, scenario=scenario(fields=[{"id": name, "initial": {"constant": 0.625}}]))
    sensor = stage.view().briefing.sensors[-1]
    built = stage.build(program=[f"sense r0 {sensor}", "actuate set_opening r0"])
    stage.run(60)
    assert stage.artifact(built).opening == pytest.approx(0.625)
    assert stage.env.freeze().artifacts[0].program[0] == f"sense r0 {sensor}"


def test_a_compulsory_field_needs_a_range():
    with pytest.raises(sw.InputError, match=r'fields.yaml: .*"solar" has no width'):
        scenario(fields=[{"id": "solar", "range": [0, 0]}])


def test_an_unknown_kind_of_sighting_is_refused():
    with pytest.raises(sw.InputError, match='did you mean "resource"'):
        Stage().view().sightings("resources")


def test_the_digest_notices_a_change_in_any_table_of_the_state():
    stage = Stage(scenario=scenario([{"id": "storm"}]))
    stage.build()
    stage.do(act("publish", text="a weir", evidence=["last"]))
    stage.step({"agent_0": {"plan": [go(KELP), act("wait")]}})
    tables = "header cells fields deposits depots weather agents queue artifacts living inventions batches"
    for name in [*tables.split(), "programs", "code", "notes", "links", "sectors"]:
        other = copy.deepcopy(stage.env)
        other.simulation.tables[name].view(np.uint8).reshape(-1)[0] ^= 1
        assert other.state_digest() != stage.env.state_digest(), name


def test_the_ledger_books_exactly_what_an_artifact_adds_to_barren_ground():
    """A float32 difference would round here, in compiled code only, and so part the two modes' digests."""
    barren = {"id": "ground_stability", "initial": {"constant": 1e-5}}
    stage = Stage(n_agents=1, scenario=scenario(fields=[barren]))
    stage.build(program=["const r0 0.05", "actuate emit_signal r0"])
    before = stage.view().here.fields[3]
    stage.step()
    assert stage.env.ledger()["nutrients"]["release"] == stage.view().here.fields[3] - before > 0


def test_a_full_depot_refuses_more_and_never_overflows():
    stage = Stage(n_agents=1)
    stage.do(go(KELP), act("harvest", amount=2), go(WASHER))
    stage.env.simulation.tables["depots"]["masses"][0, 1:] = 2**31 - 1000
    assert stage.refusal(act("deposit", resource="KELP", amount=2)) == "no_room"


def test_building_is_not_offered_on_flooded_ground():
    flood = {"radius": 5, "terrain_transform": "DEEP_WATER"}
    stage = Stage(n_agents=1, scenario=scenario([flood]))
    stage.make_batch()
    assert "build" in stage.view().legal
    stage.run(100)
    assert "build" not in stage.view().legal
    assert stage.refusal(act("build", design={})) == "blocked"
