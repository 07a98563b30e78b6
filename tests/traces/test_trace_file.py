import gzip
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmworld_env.errors import InputError
from swarmworld_env.records import trace
from swarmworld_env.records.trace import TraceError, TraceWriter, read_trace, verify_trace
from tests.traces.editing import lines_of, records_of, write_chained, write_lines


def write(path, count=8, text="words"):
    with TraceWriter(path, {"about": "a test"}) as writer:
        for number in range(count):
            writer.write("note", {"number": number, "text": text})
        writer.finish()
    return path


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "trace.jsonl.gz")


def test_the_chain_is_as_documented(path, tmp_path):
    rebuilt = write_chained(tmp_path / "rebuilt.gz", records_of(path))
    assert lines_of(rebuilt) == lines_of(path)
    assert verify_trace(path).records == 10


@pytest.mark.parametrize(
    ("change", "where"),
    [
        (lambda lines: [*lines[:4], lines[4].replace(b"words", b"wordz"), *lines[5:]], "line 5"),
        (lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]], "line 3"),
        (lambda lines: lines[:6] + lines[7:], "line 7"),
        (lambda lines: lines[:4] + lines[3:], "line 5"),
        (lambda lines: lines[1:], "line 1"),
        (lambda lines: lines + lines[-1:], "line 11"),
        (lambda lines: lines[:-1], "after line 9"),
        (lambda lines: [*lines[:5], lines[5][:40]], "after line 5"),
        (lambda lines: [], "after line 0"),
    ],
    ids=["edit", "swap", "drop", "repeat", "behead", "append", "cut", "cut within a line", "empty"],
)
def test_verifying_says_where_a_trace_was_changed(path, change, where):
    with pytest.raises(TraceError, match=rf"{where}\b"):
        verify_trace(write_lines(path, change(lines_of(path))))


def test_a_file_cut_at_any_byte_fails_to_verify_yet_reads_as_far_as_it_goes(path):
    data, whole = path.read_bytes(), list(read_trace(path))
    for size in range(2, len(data), 3):
        path.write_bytes(data[:size])
        with pytest.raises(TraceError):
            verify_trace(path)
        found = list(read_trace(path))
        assert found == whole[: len(found)]


def test_flushed_records_can_be_read_while_the_writer_is_at_work(tmp_path):
    with TraceWriter(tmp_path / "live.gz", {}) as writer:
        writer.write("note", {"number": 1})
        writer.flush()
        assert [record["number"] for record in read_trace(writer.path, ["note"])] == [1]


def test_any_text_comes_back_as_it_went(tmp_path):
    text = 'a\n"b"\u2028\0 😀 \ud83d'
    assert next(read_trace(write(tmp_path / "t.gz", text=text), ["note"]))["text"] == text


def test_a_trace_is_never_overwritten(path):
    with pytest.raises(InputError, match="never overwritten"):
        TraceWriter(path, {})
    verify_trace(path)


def test_a_later_format_asks_for_an_upgrade(path):
    manifest, *rest = records_of(path)
    with pytest.raises(TraceError, match="upgrade"):
        verify_trace(write_chained(path, [manifest | {"format_version": 2}, *rest]))


def test_an_endless_line_is_refused_at_the_limit(path, monkeypatch):
    monkeypatch.setattr(trace, "MAX_LINE", 1000)
    path.write_bytes(gzip.compress(b"0" * 20_000_000, 1))
    with pytest.raises(TraceError, match="line 1: is longer than the limit"):
        verify_trace(path)
    with pytest.raises(InputError, match="past the limit"):
        write(path.with_name("long.gz"), text="x" * 1000)


def test_verifying_holds_one_line_at_a_time(tmp_path):
    path = write(tmp_path / "t.gz", count=1000, text="x" * 10_000)
    tracemalloc.start()
    verify_trace(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000  # a tenth of the trace


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.booleans(), st.integers(0, 10_000), st.integers(0, 12), st.binary(max_size=12))
def test_damaged_bytes_are_refused_or_leave_every_record_as_it_was(tmp_path_factory, inside, at, cut, new):
    original = tmp_path_factory.getbasetemp() / "original.gz"
    original = original if original.exists() else write(original)
    data = b"".join(lines_of(original)) if inside else original.read_bytes()
    at %= len(data)
    data = data[:at] + new + data[at + cut :]
    damaged = original.with_name("damaged.gz")
    damaged.write_bytes(gzip.compress(data) if inside else data)
    try:
        verify_trace(damaged)
    except TraceError:
        return
    assert list(read_trace(damaged)) == list(read_trace(original))
