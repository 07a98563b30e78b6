import json

import pytest
from typer.testing import CliRunner

from swarmworld_env.cli import app
from swarmworld_env.cli.study_output import print_study
from swarmworld_env.policies import RandomPolicy
from tests.studies.commands import finish, start
from tests.studies.societies import on_threads, outcome


def test_flags_override_the_file_and_processes_give_what_threads_give(tmp_path):
    (tmp_path / "chatty.py").write_text(
        "from swarmworld_env.policies import RandomPolicy\n"
        "class Mine(RandomPolicy):\n"
        "    def act(self, observations):\n"
        "        print('thinking')\n"
        "        return super().act(observations)\n"
    )
    flags = "--seeds", "4", "5", "--ticks", "5", "--policy", "chatty:Mine", "--jobs", "2", "--json"
    status, out, errors = finish(start(tmp_path, {}, *flags))
    assert status == 0
    assert "4/4 cells, ETA" in errors
    threads = on_threads(tmp_path / "threads", seeds=[4, 5], ticks=5)
    assert json.loads(out)["results"] == threads.results()
    assert outcome(tmp_path / "out") == outcome(threads.path)


def test_the_table_warns_of_few_seeds_and_of_the_pooled_control(tmp_path, built):
    flags = "--conditions=full,independent-search --populations=3 --seeds=1-3 --ticks=240 --checkpoints=120"
    (tmp_path / "built.yaml").write_text("options: {macroturn: 20}")
    arguments = ["study", str(tmp_path / "built.yaml"), *flags.split(), "--out", str(built.path)]
    shown = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    assert "with 3 seeds the smallest two-sided p is 0.25" in shown
    assert "generous" in shown


@pytest.mark.parametrize(
    ("plan", "warnings"),
    [
        ({"plan": [{"verb": "fly"}]}, ["full: 8 of 8 decisions failed", "cells had failed decisions"]),
        (None, ["full: the policy made no decisions"]),
    ],
)
def test_zeros_from_a_policy_that_never_played_come_with_a_warning(tmp_path, capsys, plan, warnings):
    class Broken(RandomPolicy):
        def act(self, observations):
            return dict.fromkeys(observations, plan)

    print_study(on_threads(tmp_path, make_policy=lambda cell: Broken()), statistics=True)
    shown = capsys.readouterr().out
    assert [warning for warning in warnings if warning not in shown] == []
