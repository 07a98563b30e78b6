"""The command line, as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from swarmworld_env.cli import app

ASHEN_REALMS = Path(__file__).parents[3] / "shared" / "data" / "ashen_realms"
OUTSIDE = pytest.param(
    str(ASHEN_REALMS),
    id="ashen_realms",
    marks=pytest.mark.skipif(not ASHEN_REALMS.exists(), reason="the authors' example package is not here"),
)
CONDITIONS = ["full", "no-communication", "no-explicit-culture", "independent-search"]


def result_of(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def swarmworld(*arguments, cwd):
    command = [sys.executable, "-m", "swarmworld_env", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize("scenario", ["biofoundry", OUTSIDE])
@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_society_builds_things_that_work_without_it(condition, scenario, tmp_path):
    options = "--condition", condition, "--scenario", scenario, "--agents", 12, "--out", tmp_path / "my run"
    printed = result_of("run", *options)
    assert printed == json.loads((tmp_path / "my run" / "summary.json").read_text())
    assert printed["counts"]["decisions"] == 12 * 16
    assert printed["counts"]["artifacts"] > 0
    held_out = printed["endpoints"]["held_out_resilience_auc"]
    assert held_out == result_of("evaluate", tmp_path / "my run")["resilience_auc"] > 0
    assert ("pooled" in printed) == (condition == "independent-search")


def test_a_users_own_policies_file_supplies_a_policy(tmp_path):
    (tmp_path / "policies.py").write_text(
        "class Talker:\n"
        "    def reset(self, seed=None): pass\n"
        "    def act(self, observations):\n"
        "        return {a: {'plan': [{'verb': 'message', 'text': 'hi'}]} for a in observations}\n"
    )
    done = swarmworld(
        "run", "--policy", "policies:Talker", "--agents", "3", "--ticks", "60", "--json", cwd=tmp_path
    )
    assert json.loads(done.stdout)["counts"]["messages"] == 6, done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--condition", "ful"], 'did you mean "full"?'),
        (["run", "--policy", "nowhere:Nothing"], "nowhere"),
        (["evaluate", "missing.zip"], "missing.zip"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(arguments, message, tmp_path):
    done = swarmworld(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_help_loads_no_compiler():
    script = "import sys, swarmworld_env.cli; print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
