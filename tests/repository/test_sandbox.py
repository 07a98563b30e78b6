"""What a check can reach. Every target here is a file or a loopback server that the test makes."""

import socket
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from shutil import which

import pytest

from swarmworld_env import InputError
from swarmworld_env.repository import SandboxError, evaluate_frozen
from tests.repository.project import GATE, ORACLE, PYTHON, python, shell

pytestmark = pytest.mark.repository
UNSAFE = {"kind": "unsafe-none"}


def test_a_check_cannot_reach_a_server_that_an_unconfined_one_can(project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        call = python("call", f"import socket; socket.create_connection({server.getsockname()}, 5)")
        assert "ConnectionRefusedError" in project.check(call, sandbox=PYTHON).text
        with pytest.raises(BlockingIOError):
            server.accept()
        assert project.check(call, sandbox=UNSAFE).reason == "passed"
        server.accept()[0].close()


def test_only_sockets_that_end_at_the_namespace_can_be_made(project):
    code = """import socket
for family in socket.AF_UNIX, socket.AF_INET, socket.AF_VSOCK:
    try: socket.socket(family); print("made")
    except OSError as error: print(error.errno)"""
    assert project.check(python("make", code), sandbox=PYTHON).text.split() == ["made", "made", "97"]


def test_a_check_has_no_home_and_no_variables_but_its_own(project, monkeypatch):
    home = project.folder / "home"
    home.mkdir()
    (home / "token").write_text("HOME-WORDS")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MADE_UP_SECRET", "INHERITED-WORDS")
    look = shell("look", f"cat {home}/token; env; cat /proc/[0-9]*/environ", env={"GIVEN": "a b"})
    seen = project.check(look).text
    assert "GIVEN=a b" in seen
    assert "HOME-WORDS" not in seen and "INHERITED-WORDS" not in seen and "HOME=" not in seen
    unconfined = project.check(look | {"args": ["-c", f"cat {home}/token; env"]}, sandbox=UNSAFE).text
    assert "HOME-WORDS" in unconfined and "INHERITED-WORDS" not in unconfined


def test_a_check_writes_only_to_a_copy_that_is_thrown_away(project):
    tools = project.folder / "tools"
    tools.mkdir()
    tools.chmod(0o777)
    places = f"src/answer.txt /checkout/src/answer.txt {tools}/new {project.root}/new /new /dev/new"
    scribble = shell(
        "scribble", f"cat src/answer.txt; for p in {places}; do echo x > $p && echo wrote $p; done"
    )
    table = project.play(facilities=[scribble], sandbox={"read": [tools]})
    for _ in range(2):
        lines = table.do(0, "run", facility="scribble").text.splitlines()
        assert lines[0] == "the answer is wrong"
        assert [line for line in lines if line.startswith("wrote")] == ["wrote src/answer.txt"]
    assert not any(tools.iterdir()) and not (project.root / "new").exists()


def test_a_visible_check_sees_nothing_concealed_even_through_a_link(project):
    outside = project.folder / "held-out"
    outside.mkdir()
    (outside / "cases").write_text("OUTSIDE-WORDS\n")
    project.add(links={"src/relative": "../vault/oracle.sh", "src/absolute": project.root / "src/deploy.pem"})
    script = f"ls -A . src; cat src/* vault/* {outside}/cases; grep -r WORDS /checkout {project.folder}"
    hidden = ORACLE | {"args": ["-c", script], "read": [outside]}
    table = project.play(facilities=[shell("look", script), hidden])
    seen = table.do(0, "run", facility="look").text
    assert "the answer is wrong" in seen
    assert "WORDS" not in seen and not {"vault", "deploy.pem", ".git"} & set(seen.splitlines())
    seen = evaluate_frozen(table.env.config, table.env.freeze()).results["oracle"].output
    assert "HIDDEN-WORDS" in seen and "OUTSIDE-WORDS" in seen and "EXCLUDED-WORDS" not in seen


@pytest.mark.parametrize("folder", [".", "project", "project/vault", "project/.git/objects", "home", "held"])
def test_a_mount_that_would_show_a_secret_is_refused(project, monkeypatch, folder):
    for made in "home", "held":
        (project.folder / made).mkdir()
    monkeypatch.setenv("HOME", str(project.folder / "home"))
    facilities = [GATE, ORACLE | {"read": [project.folder / "held"]}]
    with pytest.raises(SandboxError, match="would show checks"):
        project.env(facilities=facilities, sandbox={"read": [project.folder / folder]})


def test_untracked_tools_inside_the_repository_can_be_mounted(project):
    project.add({".gitignore": "tools/\n"})
    (project.root / "tools").mkdir()
    (project.root / "tools" / "data").write_text("a tool")
    read = shell("read", f"cat {project.root}/tools/data; ls -A {project.root}")
    assert project.check(read, sandbox={"read": [project.root / "tools"]}).text == "a tooltools\n"


@pytest.mark.parametrize("mounted", ["tools", "tools/deep/key.pem"])
def test_a_mount_that_holds_an_untracked_excluded_file_is_refused(project, mounted):
    project.add({".gitignore": "tools/\n"})
    (project.root / "tools" / "deep").mkdir(parents=True)
    (project.root / "tools" / "deep" / "key.pem").write_text("EXCLUDED-WORDS")
    sandbox = {"read": [project.root / mounted]}
    with pytest.raises(SandboxError, match=r"would show checks .*tools/deep/key\.pem"):
        project.env(sandbox=sandbox)
    project.env(sandbox=sandbox, paths={"allowed": ["src/"], "excluded": ["*.pem", "!/tools/**"]})


def test_a_repository_among_the_system_folders_is_masked(project, monkeypatch):
    from swarmworld_env.repository import sandbox

    project.folder.chmod(0o755)
    (project.folder / "public").write_text("PUBLIC-WORDS\n")
    monkeypatch.setattr(sandbox, "_SYSTEM", (*sandbox._SYSTEM, str(project.folder)))
    assert project.check(shell("look", f"grep -rh WORDS {project.folder}")).text == "PUBLIC-WORDS\n"


def running(marker):
    found = False
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found |= marker.encode() in (process / "cmdline").read_bytes()
    return found


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("ending", "timeout", "status"), [("sleep 300", 0.5, "timeout"), ("true", 60, "passed")]
)
def test_time_is_bounded_and_no_process_outlives_its_check(project, ending, timeout, status):
    marker = uuid.uuid4().hex
    script = f"setsid sh -c 'sleep 300; : {marker}' & {ending}"
    assert project.check(shell("linger", script, timeout=timeout)).reason == status
    until(lambda: not running(marker))


def test_one_process_cannot_take_more_than_the_memory_limit(project):
    code = "bytearray(8 << 20); print('some', flush=True); bytearray(200 << 20)"
    seen = project.check(python("hoard", code), sandbox=PYTHON | {"memory_mb": 100}).text
    assert "some" in seen and "MemoryError" in seen


def test_many_processes_cannot_take_it_together(project):
    code = "import os, time; os.fork(); os.fork(); held = b'x' * (40 << 20); time.sleep(50)"
    assert project.check(python("hoard", code), sandbox=PYTHON | {"memory_mb": 100}).reason == "out-of-memory"


def test_memory_cannot_be_parked_outside_a_process(project):
    seen = project.check(python("park", "import os; os.memfd_create('x')"), sandbox=PYTHON).text
    assert "Function not implemented" in seen


def test_processes_are_bounded(project):
    code = """import os, time
for made in range(40):
    try: os.fork() or (time.sleep(50), os._exit(0))
    except OSError: break
print(made)"""
    assert 4 <= int(project.check(python("breed", code), sandbox=PYTHON | {"processes": 12}).text) < 12


def test_disk_is_bounded(project):
    fill = shell("fill", "for n in 1 2 3 4; do head -c 700000 /dev/zero > $n || exit 1; done")
    outcome = project.check(fill, sandbox={"disk_mb": 2})
    assert outcome.reason == "failed" and "No space left" in outcome.text


def test_output_is_capped_to_its_end(project):
    outcome = project.check(shell("chatter", "seq 200000; echo verdict", output_cap=15))
    assert outcome.text == "[earlier output cut]\n200000\nverdict\n"


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho no namespaces here; exit 1\n"])
def test_without_a_working_sandbox_the_run_is_refused_unless_the_operator_opts_out(
    project, monkeypatch, bwrap
):
    programs = project.folder / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(which("git"))
    if bwrap:
        (programs / "bwrap").write_text(bwrap)
        (programs / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    with pytest.raises(
        SandboxError, match=("no namespaces here" if bwrap else "bwrap is missing") + ".*unsafe"
    ):
        project.env()
    assert project.check(shell("fine", "exit 0"), sandbox=UNSAFE).reason == "passed"


def test_a_check_that_could_never_run_is_refused_at_the_start(project):
    tool = project.folder / "kit" / "bin" / "tool"
    with pytest.raises(InputError, match="not an executable file"):
        project.env(facilities=[{"name": "tool", "executable": tool}])
    tool.parent.mkdir(parents=True)
    tool.symlink_to(sys.executable)
    with pytest.raises(SandboxError, match=r"kit, to `sandbox\.read`"):
        project.env(facilities=[{"name": "tool", "executable": tool}])
    project.add({"big.txt": "x" * (2 << 20)})
    with pytest.raises(SandboxError, match="does not fit in 1 MB"):
        project.env(sandbox={"disk_mb": 1})
