"""The limits are those that the manual states, and nothing else fills up."""

import json
import os
import re
import subprocess
import sys

import pytest

from swarmworld_env.scenarios import expressions
from tests.environment.stage import (
    DESIGN,
    KELP,
    RECIPE,
    SIDE,
    WALL_X,
    WASHER,
    Stage,
    act,
    assert_ledger_balances,
    go,
)
from tests.input.sizes import OFFERS, PAGE, STATED, complaint

# A sound input of these sizes takes gigabytes, so only the refusal is tried, which names the limit.
HEAVY = [what for what in STATED if re.search("trace|portfolio|Agents in all", what)]

UNDER_A_CAP = """
import json, resource, time
import psutil
from tests.input.sizes import STATED, complaint, sw

def cap(kind, amount):
    resource.setrlimit(kind, (amount, amount))

sw.vector_env(), sw.parallel_env()
cap(resource.RLIMIT_AS, psutil.Process().memory_info().vms + (400 << 20))
cap(resource.RLIMIT_CPU, int(time.process_time()) + 30)
print(json.dumps({what: complaint(what, most * 50) for what, most in STATED.items()}))
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_stated_limit_is_tried():
    assert list(STATED) == list(OFFERS)
    text = PAGE.read_text("utf-8")
    assert (
        f"{expressions.MAX_REGISTERS:,} registers and {expressions.MAX_INSTRUCTIONS:,} instructions" in text
    )


@pytest.mark.parametrize(("what", "most"), STATED.items())
def test_a_limit_is_where_the_manual_says(what, most):
    assert re.search(rf"\b{most}\b", complaint(what, most + 1).replace(",", ""))
    if what not in HEAVY:
        assert complaint(what, most) == ""


def test_far_past_each_limit_the_refusal_needs_little_memory_or_time():
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP],
        env=os.environ | {"PYTHONPATH": str(PAGE.parents[1])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for what, message in json.loads(done.stdout).items():
        assert re.search("limit of|at most|or equal to|1 to |maximum nesting", message), what
        assert len(message) < 300


def test_a_world_too_large_for_the_machine_is_one_message():
    script = """
import resource, psutil
import swarmworld_env.evaluation.runner
from swarmworld_env.cli import main
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (400 << 20),) * 2)
main()
"""
    arguments = ["run", "--condition", "independent-search", "--agents", "16000"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: out of memory")
    assert "Traceback" not in done.stderr


def test_nothing_is_dropped_as_a_world_fills():
    """Past 256 of each, which is many times any table's first size."""
    stage = Stage(n_agents=2, harvest_rate=1.0)
    cells = [(x, y) for y in range(7, SIDE) for x in range(SIDE) if x != WALL_X][:260]
    recipe = RECIPE | {"inputs": [{"resource": "KELP", "mass": 0.5}]}
    for number, cell in enumerate(cells):
        plan = [
            *(go((KELP[0] - 1 + number % 3, KELP[1] - 1 + number // 3 % 3)), act("harvest", amount=0.5)),
            *(act("formulate", recipe=recipe), go(WASHER), act("process"), go(cell)),
            act("build", design=DESIGN, program=[f"const r0 {number / 1000}"]),
            act("message", text=str(number)),
        ]
        stage.attempt(*plan)
    records = stage.env.records
    assert [(one.x, one.y) for one in records.artifacts()] == cells
    assert len({one.id for one in records.programs()}) == len(cells)
    assert [one.text for one in records.messages()] == [str(number) for number in range(len(cells))]
    assert sum(one.verb == "formulate" and one.ok for one in records.attempts()) == len(cells)
    assert_ledger_balances(stage.env)
