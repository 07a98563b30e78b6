"""Real signals, sent to processes that these tests start."""

import json
import os
import resource
import signal

import psutil
import pytest

from swarmworld_env.evaluation import open_study, verify_study
from tests.studies.commands import FOUR_SEEDS, finish, finished_cells, hung_worker, is_gone, start, until
from tests.studies.societies import on_threads, outcome

pytestmark = pytest.mark.crashes


@pytest.fixture
def undisturbed(tmp_path):
    return outcome(on_threads(tmp_path / "undisturbed", **FOUR_SEEDS).path)


@pytest.fixture
def stalled(tmp_path, cues, on_cue):
    """A running study with three cells finished, and the worker that hangs in the fourth."""
    (cues / "hang-2").touch()
    process = start(tmp_path, FOUR_SEEDS | {"policy": on_cue}, "--jobs", "2")
    try:
        worker = hung_worker(cues)
        until(lambda: len(finished_cells(tmp_path)) == 3)
        yield process, worker
    finally:
        process.kill()


@pytest.mark.parametrize("how", ["ctrl-c", "kill-9"])
def test_a_stopped_study_leaves_no_worker_and_resumes_to_the_same_result(
    tmp_path, cues, on_cue, stalled, undisturbed, how
):
    process, kept = stalled[0], finished_cells(tmp_path)
    children = psutil.Process(process.pid).children(recursive=True)
    if how == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
        status, _, errors = finish(process)
        assert (status, "the same command resumes" in errors) == (130, True)
    else:
        process.kill()
    until(lambda: all(map(is_gone, children)), seconds=30)
    (cues / "hang-2").unlink()
    assert finish(start(tmp_path, FOUR_SEEDS | {"policy": on_cue}, "--jobs", "1"))[0] == 0
    assert kept.items() < finished_cells(tmp_path).items()
    assert outcome(tmp_path / "out") == undisturbed
    assert not (tmp_path / "out" / ".swarmworld-work").exists()


def test_neither_a_second_writer_nor_a_killed_worker_harms_the_study(
    tmp_path, cues, on_cue, stalled, undisturbed
):
    process, worker = stalled
    status, _, errors = finish(start(tmp_path, FOUR_SEEDS | {"policy": on_cue}))
    assert (status, "another process" in errors) == (1, True)
    worker.suspend()
    (cues / "hang-2").unlink()
    worker.kill()
    assert finish(process)[0] == 0
    assert sorted((cues / "started").read_text().split()) == ["1", "2", "2", "3", "4"]
    assert outcome(tmp_path / "out") == undisturbed


def test_a_cell_that_always_kills_its_worker_fails_alone(tmp_path, cues, on_cue):
    (cues / "die-2").touch()
    status, out, errors = finish(start(tmp_path, FOUR_SEEDS | {"policy": on_cue}, "--jobs", "2", "--json"))
    assert (status, "1 of 4 cells failed" in errors) == (1, True)
    assert "died 2 times" in json.loads(out)["failures"]["full-n2-s2-t0"]
    assert [row["seed"] for row in json.loads(out)["results"]] == [1, 3, 4]


@pytest.mark.parametrize("whose", ["worker", "study"])
def test_a_full_disk_halts_the_study_and_it_resumes_to_the_same_result(
    tmp_path, cues, on_cue, undisturbed, whose
):
    (cues / "hang-3").touch()
    design = FOUR_SEEDS | {"policy": on_cue}
    process = start(tmp_path, design, "--jobs", "1")
    worker = hung_worker(cues)
    kept = until(lambda: len(finished_cells(tmp_path)) == 2 and finished_cells(tmp_path))
    resource.prlimit(worker.pid if whose == "worker" else process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
    (cues / "hang-3").unlink()
    status, _, errors = finish(process)
    assert (status, "make room" in errors) == (1, True)
    assert not open_study(tmp_path / "out").failures
    assert finish(start(tmp_path, design))[0] == 0
    assert kept.items() < finished_cells(tmp_path).items()
    assert outcome(tmp_path / "out") == undisturbed
    assert verify_study(tmp_path / "out")["finished"] == 4


def test_a_study_with_nothing_to_score_fails(tmp_path, cues, on_cue):
    (cues / "fail-1").touch()
    status, _, errors = finish(start(tmp_path, {"conditions": "full", "seeds": 1, "policy": on_cue}))
    assert (status, "unscored" in errors, "a slip in the policy" in errors) == (1, True, True)
