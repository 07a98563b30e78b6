"""Compiled code is kept where it can be, and a place that cannot be written stops nothing."""

import os
import subprocess
import sys

import pytest

# A kernel of one line stands in for the engine, whose compiling takes half a minute.
SCRIPT = """
import resource, sys
from swarmworld_env.engine import jit

RELEASE = int(sys.argv[1])
jit._sources_hash = lambda: str(RELEASE)
if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))  # room for the index, but not for the code
print(jit.kernel(lambda: RELEASE)())
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    unset = ("NUMBA_CACHE_DIR", "NUMBA_DISABLE_JIT", "XDG_CACHE_HOME")
    variables = {name: value for name, value in os.environ.items() if name not in unset}

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-B", tmp_path / "script.py", *arguments],
            env=variables | {"HOME": str(tmp_path / "home")},
            capture_output=True,
            text=True,
        )

    return run


def test_a_read_only_install_keeps_its_code_under_the_home_folder(run, tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    cold, warm = run("1"), run("1")
    assert "compiling" in cold.stderr
    assert (warm.stdout, warm.stderr) == ("1\n", "")


def test_with_nowhere_to_write_it_runs_and_says_how_to_keep_the_code(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    done = run("1")
    assert done.stdout == "1\n"
    assert "NUMBA_CACHE_DIR" in done.stderr


def test_a_full_disk_neither_stops_a_run_nor_revives_an_older_engine(run):
    run("1")
    full = run("2", "full")
    assert full.stdout == "2\n"
    assert "cannot be kept" in full.stderr
    assert run("2").stdout == "2\n"
