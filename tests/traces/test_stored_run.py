"""A run stored in format 1, which every later release must read and verify. Never remake it."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import open_run, verify_run
from tests.traces.editing import records_of, write_chained

STORED = Path(__file__).with_name("format_1")


def test_it_verifies():
    assert verify_run(STORED).hash == "16b40cb6d195886de148d9fc8be9e47dc4af196c70ba6d5525c9273d505ffb09"


def test_its_tables_agree_with_its_summary():
    run = open_run(STORED)
    tables, summary = {name: run.table(name) for name in run.table_names}, run.summary
    for name in ("decisions", "artifacts", "programs", "messages", "publications", "tests"):
        assert len(tables[name]) == summary["counts"][name] > 0
    assert len(tables["inventions"]) == summary["endpoints"]["validated_inventions"]
    final = tables["scores"].resilience.iloc[-1]
    assert final == pytest.approx(summary["endpoints"]["portfolio_resilience"], abs=1e-5)
    assert tables["artifacts"].name.str.len().min() > 0
    assert run.checkpoints == summary["checkpoints"]


def test_its_scenario_and_portfolio_open():
    run = open_run(STORED)
    portfolio = run.portfolio()
    assert run.scenario.hash == portfolio.scenario.hash == run.manifest["scenario"]["hash"]
    assert len(portfolio) == run.summary["counts"]["live_artifacts"]


def test_only_frames_need_pandas_and_nothing_is_unpickled(tmp_path):
    script = """
import sys
sys.modules["pandas"] = None
import swarmworld_env as sw
from swarmworld_env.evaluation import open_run, replay, run_episode, verify_run
run_episode(sw.Config(n_agents=2, max_cycles=5), 0, out=sys.argv[2])
replay(sys.argv[2])
sys.addaudithook(lambda event, _: event == "pickle.find_class" and sys.exit("unpickled"))
run = open_run(sys.argv[1])
verify_run(run.path), run.portfolio(), run.scenario, [run.columns(name) for name in run.table_names]
run.table("events")
"""
    result = subprocess.run([sys.executable, "-c", script, STORED, tmp_path], capture_output=True, text=True)
    assert "pandas, from the extra analysis; install it with: pip install" in result.stderr


def test_a_packed_column_cannot_claim_more_memory_than_the_limit(tmp_path):
    records = records_of(STORED / "trace.jsonl.gz")
    next(one for one in records if one["kind"] == "positions")["columns"]["x"]["shape"] = [10**6, 10**6]
    with pytest.raises(InputError, match="positions is malformed"):
        open_run(write_chained(tmp_path / "vast.gz", records)).grid("positions")


NONSENSE = st.sampled_from([None, -1, 10**30, 0.5, "", "text", [], [[]], [None, 1], {}, {"codes": [9]}])


@pytest.fixture(scope="module")
def opening():
    """The first records: one of each kind is enough."""
    records = records_of(STORED / "trace.jsonl.gz")
    return records[: [place for place, one in enumerate(records) if one["kind"] == "progress"][1] + 1]


def _spoilt(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 0:
        return data.draw(NONSENSE)
    copy = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = _spoilt(value[key], data)
    return copy


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.data())
def test_nonsense_under_a_sound_chain_is_read_or_refused_clearly(tmp_path_factory, opening, data):
    records = list(opening)
    place = data.draw(st.integers(0, len(records) - 1))
    key = data.draw(st.sampled_from(list(records[place])[1:]))
    records[place] = records[place] | {key: _spoilt(records[place][key], data)}
    with suppress(InputError):
        run = open_run(write_chained(tmp_path_factory.getbasetemp() / "nonsense.gz", records))
        for name in run.table_names:
            with suppress(InputError):
                list(run.rows(name))
        assert isinstance(run.ticks, int)
        assert run.scenario.id and run.layout is not None
