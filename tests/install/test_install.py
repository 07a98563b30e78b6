"""The package as a stranger gets it: in a clean environment, outside the checkout.

Compiling is slow, so two users cover it all. One has the wheel, read-only, with the newest dependencies,
on the Python that SWARMWORLD_TEST_PYTHON names (by default this one). The other has a git URL and the oldest.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.manual.test_manual import runnable_code

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
MAPPED = ("evaluation", "policies", "scenarios", "wrappers")
EPISODE = ("run", "--agents", "8", "--ticks", "300", "--json")
MY_POLICY = """
class Mine:
    def reset(self, seed=None): ...
    def act(self, observations):
        return {agent: {"plan": [{"verb": "message", "text": "mine"}]} for agent in observations}
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


class User:
    """Has an environment, a home, and a folder with files whose names match our packages'."""

    def __init__(self, folder, python, *requirements):
        self.bin, self.desk = folder / "environment" / "bin", folder / "my désk"
        run(python, "-m", "venv", "--without-pip", self.bin.parent)
        pip = [sys.executable, "-m", "pip", "--python", self.bin / "python"]
        run(*pip, "install", "--no-compile", *requirements)
        self.package = next(self.bin.parent.glob("lib/*/site-packages/swarmworld_env"))
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
        self.desk.mkdir()
        for name in MAPPED:
            (self.desk / f"{name}.py").write_text("raise SystemExit('the package imported a file of mine')")
        (self.desk / "policies.py").write_text(MY_POLICY)
        (self.desk / "readme.py").write_text(runnable_code(ROOT / "README.md"), "utf-8")

    def start(self, program, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([self.bin / program, *arguments], cwd=self.desk, env=self.variables, **pipes)

    def run(self, program, *arguments):
        return run(self.bin / program, *arguments, cwd=self.desk, env=self.variables)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the working tree. What an earlier build left in the checkout could hide a gap."""
    folder = tmp_path_factory.mktemp("source")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0")[:-1]:
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *step)
    return folder


@pytest.fixture(scope="module")
def packaged(source):
    tracked = run("git", "ls-files", "swarmworld_env", *MAPPED, cwd=source).splitlines()
    return {name.removeprefix("swarmworld_env/") for name in tracked if (source / name).is_file()}


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built by way of the source distribution, so that neither can drop a file."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def newest(wheel, tmp_path_factory):
    """Cannot keep compiled code in the install: a file in each cache folder's place stops even root."""
    python = os.environ.get("SWARMWORLD_TEST_PYTHON", sys.executable)
    user = User(tmp_path_factory.mktemp("newest"), python, wheel)
    for module in list(user.package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    before = files_in(user.package)
    yield user
    assert files_in(user.package) == before


@pytest.fixture(scope="module")
def oldest(source, tmp_path_factory):
    if sys.version_info >= (3, 13):
        pytest.skip("the oldest releases have no wheels for this Python")
    bounds = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["analysis"]
    pins = [line.replace(">=", "==") for line in bounds]
    return User(tmp_path_factory.mktemp("oldest"), sys.executable, f"git+{source.as_uri()}", *pins)


@pytest.fixture(scope="module")
def race(newest):
    """What the first two processes printed and said."""
    racers = [newest.start("swarmworld", *EPISODE) for _ in range(2)]
    return [racer.communicate() for racer in racers]


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel, packaged):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == {f"swarmworld_env/{name}" for name in packaged}


def test_a_git_url_installs_the_same_files(oldest, packaged):
    assert {name for name in files_in(oldest.package) if "__pycache__" not in name} == packaged


def test_processes_that_compile_at_once_agree_and_keep_the_code(newest, race):
    assert all("compiling the engine" in said for _, said in race), race
    warm = newest.start("swarmworld", *EPISODE).communicate()
    assert "compiling" not in warm[1]
    assert len({json.loads(printed)["state_digest"] for printed, _ in (*race, warm)}) == 1


def test_the_oldest_and_the_newest_play_the_same_episode(oldest, race):
    old, new = json.loads(oldest.run("swarmworld", *EPISODE)), json.loads(race[0][0])
    assert (old["state_digest"], old["endpoints"]) == (new["state_digest"], new["endpoints"])


def test_the_readme_prints_the_same_scores_for_both(oldest, newest):
    old, new = (user.run("python", "readme.py").splitlines()[:2] for user in (oldest, newest))
    assert old == new
    assert [float(score) > 0 for score in new] == [True, True]


def test_the_oldest_dependencies_write_a_report(oldest):
    oldest.run("swarmworld", *EPISODE, "--out", "my rün")
    oldest.run("swarmworld", "report", "my rün", "--out", "report")
    assert list(oldest.desk.glob("report/figures/*.svg"))


@pytest.mark.parametrize("command", [["swarmworld"], ["python", "-m", "swarmworld_env"]])
def test_the_users_own_policies_module_is_the_one_that_plays(newest, command):
    result = json.loads(newest.run(*command, *EPISODE, "--policy", "policies:Mine"))
    assert result["counts"]["messages"] == 8 * 300 // 50


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("analysis", ["swarmworld", "report", ROOT / "tests" / "traces" / "format_1", "--out", "report"]),
        ("cluster", ["swarmworld", "study", "--scheduler", " ", "--no-statistics", "--out", "study"]),
        ("repository", ["swarmworld", "repo", "run", "society.yaml", "--out", "mended"]),
        ("rl", ["python", "-c", "import swarmworld_env.numeric.sb3"]),
        (
            "human",
            ["python", "-c", "import swarmworld_env as s; s.parallel_env(render_mode='human').reset()"],
        ),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(newest, extra, command):
    _, said = newest.start(*command).communicate()
    advised = re.findall(r'"([^"]+)"', said.partition("install it with: pip install ")[2])
    assert sorted(advised) == sorted(PROJECT["optional-dependencies"][extra]), said
