import json
import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import swarmworld_env as sw
from swarmworld_env.cli import app
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import open_run, replay, run_episode, verify_run
from swarmworld_env.policies import RandomPolicy
from swarmworld_env.scenarios.loader import starter_files

SMALL = sw.Config(n_agents=3, max_cycles=60)


def command(*arguments):
    return json.loads(
        CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False).stdout
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def interrupt(out, after=25):
    ticks = iter(range(after - 1))

    def on_tick():
        if next(ticks, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_episode(SMALL, 1, "random", out, on_tick)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    run_episode(SMALL, 1, "random", out)
    return out


def test_tracing_changes_no_result(finished):
    stored = open_run(finished).summary
    assert stored.items() > run_episode(SMALL, 1, "random").items()
    assert verify_run(finished).hash == stored["trace_hash"]


def test_a_finished_run_is_never_overwritten(finished):
    before = contents(finished)
    with pytest.raises(InputError, match="holds a finished run"):
        run_episode(SMALL, 1, "random", finished)
    assert contents(finished) == before


@pytest.mark.parametrize("name", ["thesis.tex", "trace.jsonl.gz", "portfolio.zip"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        run_episode(SMALL, 1, "random", tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_second_writer_is_refused(tmp_path):
    def intrude():
        with pytest.raises(InputError, match="another process"):
            run_episode(SMALL, 1, "random", tmp_path)

    run_episode(SMALL.replace(max_cycles=2), 1, "random", tmp_path, intrude)
    verify_run(tmp_path)


def test_an_interrupted_run_can_be_read_and_then_restarts_to_the_same_bytes(tmp_path, finished):
    interrupt(tmp_path)
    replayed = replay(tmp_path)
    assert (open_run(tmp_path).summary, replayed.ticks, replayed.digests_checked) == (None, 25, 1)
    with pytest.raises(InputError, match="unfinished"):
        verify_run(tmp_path)
    (tmp_path / "journal.sqlite").write_text("paid for")
    run_episode(SMALL, 1, "random", tmp_path)
    assert contents(tmp_path) == contents(finished) | {"journal.sqlite": b"paid for"}


def test_a_killed_run_can_be_read_and_then_restarts_to_the_same_bytes(tmp_path, finished):
    script = (
        "import os, sys, swarmworld_env as sw; from swarmworld_env.evaluation import run_episode;"
        "run_episode(sw.Config(n_agents=3, max_cycles=60), 1, 'random', sys.argv[1], lambda: os._exit(9))"
    )
    killed = subprocess.run(
        [sys.executable, "-c", script, tmp_path], env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert (killed.returncode, open_run(tmp_path).ticks) == (9, 0)
    run_episode(SMALL, 1, "random", tmp_path)
    assert contents(tmp_path) == contents(finished)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed: 1 against 2"),
        ({"config": SMALL.replace(n_agents=4)}, "n_agents: 3 against 4"),
        ({"policy": "heuristic"}, "policy.name"),
        ({"trial": 1}, "trial"),
    ],
)
def test_a_changed_experiment_is_refused_in_an_unfinished_folder(tmp_path, change, named):
    interrupt(tmp_path, after=2)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=named):
        run_episode(**{"config": SMALL, "seed": 1, "policy": "random", "out": tmp_path} | change)
    assert contents(tmp_path) == before


def test_a_trial_changes_the_policys_draws_and_not_the_world(tmp_path, finished):
    run_episode(SMALL, 1, "random", tmp_path, trial=1)
    first, second = open_run(finished), open_run(tmp_path)
    assert list(first.rows("agents")) == list(second.rows("agents"))
    assert list(first.rows("decisions")) != list(second.rows("decisions"))


def test_a_numeric_run_needs_a_policy_that_reads_arrays(tmp_path):
    class Idle:
        def reset(self, seed=None):
            self.wait = sw.parallel_env(numeric).action_space("agent_0").start

        def act(self, observations):
            return dict.fromkeys(observations, self.wait)

    numeric = SMALL.replace(interface="numeric")
    with pytest.raises(InputError, match="reads views"):
        run_episode(numeric, 1)
    summary = run_episode(numeric, 1, out=tmp_path, make_policy=Idle)
    assert replay(tmp_path).state_digest == summary["state_digest"]


def test_a_supplied_policy_describes_itself_and_reports_its_usage(tmp_path):
    class Metered(RandomPolicy):
        def describe(self):
            return {"model": "dice"}

        def usage(self):
            return {"calls": 4}

    summary = run_episode(SMALL, 1, out=tmp_path, make_policy=Metered)
    assert (summary["usage"], summary["policy"]["name"]) == ({"calls": 4}, "supplied")
    assert open_run(tmp_path).manifest["policy_description"] == {"model": "dice"}


@pytest.mark.parametrize(
    ("name", "edit", "named"),
    [
        ("summary.json", lambda data: data.replace(b'"decisions": ', b'"decisions": 1'), "counts.decisions"),
        ("summary.json", lambda data: data.replace(b'"trace_hash": "', b'"trace_hash": "0'), "trace_hash"),
        ("summary.json", lambda data: data[:100], "damaged"),
        ("summary.json", None, "summary.json is missing"),
        ("experiment.json", lambda data: data.replace(b'"seed": 1', b'"seed": 2'), "seed"),
        ("experiment.json", lambda data: data.replace(b'"seed": 1,', b""), "seed"),
        ("experiment.json", None, "experiment.json is missing"),
        ("portfolio.zip", lambda data: data + b"!", "portfolio.zip"),
        ("portfolio.zip", None, "portfolio.zip"),
        ("trace.jsonl.gz", lambda data: data[:-200], "cut short"),
    ],
)
def test_verifying_a_folder_names_the_file_that_changed(tmp_path, finished, name, edit, named):
    path = shutil.copytree(finished, tmp_path / "copy") / name
    if edit:
        path.write_bytes(edit(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(InputError, match=named):
        verify_run(path.parent)


def test_the_commands_work_on_a_moved_run_whose_scenario_is_gone(tmp_path):
    (tmp_path / "world").mkdir()
    for name, data in starter_files("mine").items():
        (tmp_path / "world" / name).write_bytes(data)
    config = tmp_path / "run.yaml"
    config.write_text(
        "scenario: world\nn_agents: 9\nmax_cycles: 60\nseed: 4\npolicy: random\ncheckpoints: [20]\n"
    )
    summary = command("run", config, "--agents", 2, "--out", tmp_path / "run")
    assert (summary["seed"], summary["policy"]["name"], summary["config"]["n_agents"]) == (4, "random", 2)
    assert [checkpoint["tick"] for checkpoint in summary["checkpoints"]] == [20, 60]
    shutil.rmtree(tmp_path / "world")
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    assert command("verify", moved)["trace_hash"] == summary["trace_hash"]
    replayed = command("replay", moved, "--without", "agent_1")
    assert replayed["state_digest"] == summary["state_digest"]
    assert replayed["changes"].keys() == summary["endpoints"].keys()
    assert command("evaluate", moved, "--knockouts") == summary["held_out"] | {"knockouts": []}


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        ({"policy": RandomPolicy}, "make_policy="),
        ({"policy": RandomPolicy()}, "make_policy="),
        ({"checkpoints": 10}, "a list of ticks"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_told_its_mend(arguments, mend):
    with pytest.raises(InputError, match=mend):
        run_episode(SMALL, 1, **arguments)


class Listener:
    """Would be a side channel if it saw two isolated members."""

    def reset(self, seed=None):
        self.heard = set()

    def act(self, observations):
        self.heard |= set(observations)
        assert len(self.heard) == 1
        return {}


def test_supplied_policies_are_no_side_channel_between_isolated_members():
    config = SMALL.replace(condition="independent-search", n_agents=3)
    assert run_episode(config, 1, make_policy=Listener)["counts"]["decisions"] == 0
    shared = Listener()
    with pytest.raises(InputError, match="cannot share one Listener"):
        run_episode(config, 1, make_policy=lambda: shared)


def test_a_folder_of_runs_is_answered_with_one_of_them(tmp_path):
    run_episode(SMALL, 1, "random", tmp_path / "cells" / "first")
    with pytest.raises(InputError, match=r"not a run.*such as .*first$"):
        open_run(tmp_path)
