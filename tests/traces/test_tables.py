"""What the trace holds, beside what the live environment said."""

import gzip

import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import open_run, replay, verify_run
from swarmworld_env.records.entries import Services, plain
from swarmworld_env.scenarios import generate_world
from swarmworld_env.wrappers import RecordTrace


def by_id(rows, key="id"):
    return {row[key]: row for row in rows}


def test_every_position_and_inventory_is_there_on_every_tick(either):
    run, seen = either.run, either.agents
    positions = run.grid("positions")
    assert positions.axes["tick"].tolist() == list(range(451))
    assert np.array_equal(positions.values["x"], seen["x"])
    assert np.array_equal(positions.values["y"], seen["y"])
    held = np.zeros(seen["inventory"].shape)
    for row in run.rows("inventories"):
        held[row["tick"] :, int(row["agent"][6:]), run.legend["resource"].index(row["resource"])] = row[
            "mass"
        ]
    assert held.any()
    assert np.array_equal(held, seen["inventory"] / 1000)


def test_scores_follow_the_live_endpoints(either):
    scores = either.run.grid("scores").values
    for column, endpoint in (("resilience", "portfolio_resilience"), ("best", "best_final_performance")):
        live = [getattr(summary, endpoint) for summary in either.summaries]
        assert scores[column].max(axis=1) == pytest.approx(live, abs=1e-5)
    area = np.trapezoid(scores["frontier"], axis=0).max() / 450
    assert area == pytest.approx(either.summaries[-1].discovery_frontier_auc, abs=1e-5)
    assert area > 0


def test_pooled_scores_are_there_only_under_independent_search(society, isolated):
    live = [summary.pooled.portfolio_resilience for summary in isolated.summaries]
    assert isolated.run.columns("pooled_scores")["resilience"] == pytest.approx(live, abs=1e-5)
    assert society.run.table("pooled_scores").empty


def test_every_attempt_is_an_event(either):
    stored = {
        (row["action"], row["tick"], row["verb"], row["ok"], row["outcome"], row["x"], row["y"])
        for row in either.run.rows("events")
        if row["agent"]
    }
    assert stored == {(a.id, a.tick, a.verb, a.ok, a.code, a.x, a.y) for a in either.env.records.attempts()}
    planned = by_id(either.run.rows("actions"))
    assert all(planned[action]["verb"] == verb for action, _, verb, *_ in stored)


def test_artifacts_keep_their_design_recipe_and_credits(either):
    stored, live = by_id(either.run.rows("artifacts")), either.env.records.artifacts()
    assert len(stored) == len(live) > 0
    for artifact in live:
        told = plain(artifact)
        design, recipe = told.pop("design"), told.pop("recipe")
        recipe["design_principles"] = recipe["design_principles"] or []
        geometry = design.pop("geometry")
        row = stored[artifact.id]
        assert row == row | told | design | recipe
        assert {name: row[name] for name in geometry} == pytest.approx(geometry, abs=1e-6)


def test_programs_keep_their_lineage_and_installations(society):
    run, live = society.run, society.env.records.programs()
    stored, uses = by_id(run.rows("programs")), by_id(run.rows("installations"), "evidence")
    assert len(stored) == len(live)
    assert any(program.parent for program in live)
    for program in map(plain, live):
        for use in program.pop("installations"):
            assert uses.pop(use["evidence"]).items() >= use.items()
        del program["children"]
        assert stored[program["id"]].items() >= program.items()
    assert not uses


@pytest.mark.parametrize("table", ["messages", "publications", "teachings", "tasks", "fulfilments"])
def test_what_agents_shared_comes_back_with_its_text(society, table):
    live = getattr(society.env.records, table.replace("teachings", "lessons"))()
    stored = by_id(society.run.rows(table))
    assert len(stored) == len(live) > 0
    for record in map(plain, live):
        if "evidence" in record:
            record["evidence"] = [cited["id"] for cited in record["evidence"]]
        assert stored[record["id"]].items() >= record.items()


def test_a_broadcast_is_heard_by_those_in_earshot(society):
    """Agents act in turn, so one that steps across the edge of earshot on that tick may count either way."""
    broadcasts = [row for row in society.run.rows("messages") if row["to"] is None]
    assert any(row["heard_by"] for row in broadcasts)
    for row in broadcasts:
        around = society.agents[row["tick"] : row["tick"] + 2]
        near = np.maximum(abs(around["x"] - row["x"]), abs(around["y"] - row["y"])) <= 5
        surely, perhaps = ({f"agent_{i}" for i in np.flatnonzero(how)} for how in (near.all(0), near.any(0)))
        assert surely - {row["author"]} <= set(row["heard_by"]) <= perhaps - {row["author"]}


def test_evidence_keeps_what_was_measured(either):
    run = either.run
    heads = by_id(run.rows("evidence"))
    measured = by_id(row for name in ("observations", "inspections", "tests") for row in run.rows(name))
    for evidence in either.env.records.evidence():
        head = heads.pop(evidence.id)
        assert all(head[name] == getattr(evidence, name) for name in ("kind", "author", "basis", "artifact"))
        for readings in filter(None, (evidence.conditions, evidence.services, evidence.properties)):
            assert [measured[evidence.id][name] for name in readings._fields] == pytest.approx(
                readings, abs=1e-6
            )
    assert not heads


def test_the_last_snapshots_show_the_frozen_world(either):
    run, portfolio = either.run, either.env.freeze()
    states = by_id((row for row in run.rows("artifact_states") if row["tick"] == 450), "artifact")
    assert len(states) == len(portfolio)
    for artifact in portfolio.artifacts:
        stored = [states[artifact.id][name] for name in ("member", "health", *Services._fields)]
        assert stored == pytest.approx([artifact.member, artifact.health, *artifact.services], abs=6e-4)
    axes, values = run.grid("fields")
    for column, field in enumerate(run.scenario.fields):
        true = portfolio.ground["fields"][:, column][:, axes["y"]][:, :, axes["x"]]
        assert abs(values[field.id][-1] - true).max() <= (field.range[1] - field.range[0]) * 0.0051
    stocks = run.table("resources").query("tick == 450")
    assert abs(portfolio.ground["mass"][stocks.member, stocks.y, stocks.x] - stocks.mass).max() <= 0.0251


def test_the_layout_is_the_generated_one(society):
    run = society.run
    generated = generate_world(run.scenario, 40, 30, 5)
    for name, plane in run.layout.items():
        assert np.allclose(plane, getattr(generated, name), atol=1e-6)


def test_disturbances_are_listed_once_for_all_members(either):
    assert either.run.columns("disturbances")["tick"].tolist() == [96, 192, 288, 384]


def test_the_assay_to_watch_is_the_one_that_was_scored(either):
    run = either.run
    assert [checkpoint["tick"] for checkpoint in run.checkpoints] == [200, 450]
    scored = run.checkpoints[-1]["held_out"]["per_seed"][0]
    assert next(run.rows("assay_setting"))["seed"] == scored["seed"] == 1
    assert run.columns("assay_scores")["resilience"].mean() == pytest.approx(
        scored["resilience_auc"], abs=1e-5
    )
    assert len(run.table("assay_disturbances")) == len(run.scenario.disturbances)


def test_every_table_loads_as_a_frame_and_a_slip_gets_a_hint(either):
    run = either.run
    assert all(len(run.table(name).columns) for name in run.table_names)
    with pytest.raises(InputError, match='did you mean "events"'):
        run.table("event")


def test_failures_metadata_and_text_are_kept_and_text_only_once(tmp_path):
    env = RecordTrace(sw.parallel_env(n_agents=3, max_cycles=5, phases="aligned"), tmp_path)
    env.reset(seed=0)
    said = {
        "research_state": {"goal": "ask"},
        "plan": [{"verb": "message", "text": "</script> a rare phrase"}],
    }
    notes = {"raw": "half \ud83d", "usage": {"tokens": np.int64(7)}, "client": object()}
    env.step(
        {"agent_0": sw.Decision(said, None, notes), "agent_1": sw.Decision(None, "timed out"), "agent_2": "{"}
    )
    notes["usage"]["tokens"] = 0
    while env.agents:
        env.step({})
    run = open_run(tmp_path)
    first, second, third = run.rows("decisions")
    assert first["metadata"] == {"raw": "half \ud83d", "usage": {"tokens": 7}, "client": "<object>"}
    assert (first["plan"], first["research_state"]["goal"]) == (said["plan"], "ask")
    assert (second["plan"], second["failure"]) == (None, "timed out")
    assert third["failure"]
    assert run.columns("messages")["text"].tolist() == ["</script> a rare phrase"]
    assert gzip.decompress(run.trace.read_bytes()).count(b"a rare phrase") == 1
    assert replay(run).state_digest == env.state_digest()


def test_a_models_run_can_be_read_within_ten_ticks_while_it_goes_on(tmp_path):
    env = RecordTrace(sw.parallel_env(n_agents=50), tmp_path)
    env.reset(seed=0)
    for _ in range(37):
        env.step({agent: sw.Decision({"plan": []}, None, {"raw": "{}"}) for agent in env.due_agents})
    run = open_run(tmp_path)
    assert (run.ticks, run.finished, run.summary) == (30, False, None)
    assert len(run.table("decisions")) == 30
    assert len(run.grid("positions").axes["tick"]) == 31
    env.close()
    assert open_run(tmp_path).ticks == 37


def test_each_episode_gets_a_trace_of_its_own(tmp_path):
    env = RecordTrace(sw.parallel_env(n_agents=2, max_cycles=3), tmp_path)
    env.reset(seed=9)
    for seed in (1, 2):
        env.reset(seed=seed)
        while env.agents:
            env.step({})
    traces = [tmp_path / "trace.jsonl.gz", tmp_path / "trace-2.jsonl.gz"]
    assert sorted(tmp_path.iterdir()) == sorted(traces)
    assert [open_run(path).manifest["seed"] for path in traces] == [1, 2]
    assert verify_run(traces[1]).hash == env.trace_hash
    with pytest.raises(InputError, match="never overwritten"):
        RecordTrace(sw.parallel_env(), tmp_path)
