"""The package as a stranger gets it: from a wheel, in a clean environment, outside the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.manual.test_manual import runnable_code

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
MAPPED = ("evaluation", "policies", "scenarios", "wrappers")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, so that neither can drop a file."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    environment = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin" / "pip", "install", wheel)
    return environment / "bin"


@pytest.fixture
def desk(tmp_path):
    """A user's folder, with files whose names match our packages'."""
    for name in MAPPED:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the package imported a file of mine')\n")
    return tmp_path


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    tracked = run("git", "ls-files", "swarmworld_env", *MAPPED, cwd=ROOT).splitlines()
    expected = {
        f"swarmworld_env/{name.removeprefix('swarmworld_env/')}"
        for name in tracked
        if (ROOT / name).is_file()
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_processes_that_compile_at_once_agree(installed, desk):
    command = [installed / "swarmworld", "run", "--agents", "8", "--ticks", "300", "--json"]
    racers = [
        subprocess.Popen(command, cwd=desk, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(2)
    ]
    results = [racer.communicate() for racer in racers]
    assert all(b"compiling the engine" in said for _, said in results)
    warm = subprocess.run(command, cwd=desk, capture_output=True)
    assert b"compiling" not in warm.stderr
    assert len({json.loads(printed)["state_digest"] for printed in (warm.stdout, *dict(results))}) == 1


def test_the_readme_runs(installed, desk):
    (desk / "readme.py").write_text(runnable_code(ROOT / "README.md"), "utf-8")
    assert run(installed / "python", "readme.py", cwd=desk, env=os.environ | {"PYTHONPATH": ""})


def test_a_missing_extra_gives_the_command_that_installs_it(installed, desk):
    script = (
        "import swarmworld_env as sw; env = sw.parallel_env(render_mode='human'); env.reset(); env.render()"
    )
    done = subprocess.run([installed / "python", "-c", script], cwd=desk, capture_output=True, text=True)
    assert 'pip install "swarmworld-env[human]"' in done.stderr
