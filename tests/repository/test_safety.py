"""What agents can never touch or see."""

import json
import os
import subprocess
import sys
import uuid

import pytest
import yaml

from examples.repository_society import git
from swarmworld_env import InputError
from swarmworld_env.repository import RepositoryDialogue, evaluate_frozen, parallel_env, run_society
from tests.repository.project import FILES, GATE, ORACLE, digest, shell, snapshot
from tests.repository.test_sandbox import running, until

pytestmark = pytest.mark.repository


def integrated(table, **more):
    candidate = table.build(0, **more)
    table.do(1, "verify", candidate=candidate)
    table.to_checkpoint()
    return table.env.freeze()


def test_the_repository_is_unchanged_and_none_of_its_hooks_or_filters_run(project, monkeypatch):
    project.add({".gitattributes": "*.txt filter=trap diff=trap\n"})
    trap, sprung = project.folder / "trap", project.folder / "sprung"
    trap.write_text(f"#!/bin/sh\necho $0 >> {sprung}\nexec /bin/cat\n")
    trap.chmod(0o755)
    for hook in "post-checkout", "pre-commit", "post-index-change", "reference-transaction":
        (project.root / ".git" / "hooks" / hook).symlink_to(trap)
    for key in "core.fsmonitor", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv":
        git(project.root, "config", key, str(trap))
    (project.folder / ".gitconfig").write_text(f"[core]\nhooksPath = {project.root}/.git/hooks\n")
    monkeypatch.setenv("HOME", str(project.folder))
    os.utime(project.root / "src" / "other.txt", (1, 1))  # a plain `git status` would now rewrite the index
    before = snapshot(project.root)

    with monkeypatch.context() as patched:
        patched.setenv("GIT_DIR", str(project.root / ".git"))
        patched.setenv("GIT_INDEX_FILE", str(project.root / ".git" / "index"))
        table = project.play()
        assert evaluate_frozen(table.env.config, integrated(table)).hard_gates
    assert snapshot(project.root) == before and not sprung.exists()
    git(project.root, "status")
    assert sprung.exists()


def test_a_kill_in_mid_check_leaves_the_repository_unchanged_and_nothing_behind(project):
    marker, scratch = uuid.uuid4().hex, project.folder / "scratch"
    scratch.mkdir()
    slow = shell("slow", f"sh -c 'sleep 300; :' {marker}$((6*7))", timeout=300, mandatory=False)
    script = f"""from swarmworld_env.repository import parallel_env
from tests.repository.project import Table
table = Table(parallel_env(**{project.options(facilities=[GATE, slow])!r}))
table.build(0)
table.do(0, "run", facility="slow")"""
    (project.folder / "crash.py").write_text(script)
    before = snapshot(project.root)
    env = os.environ | {"TMPDIR": str(scratch), "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, project.folder / "crash.py"], env=env) as process:
        try:
            until(lambda: running(marker + "42") or process.poll() is not None)
            assert process.poll() is None and any(scratch.iterdir())
        finally:
            process.kill()
    until(lambda: not (running(marker) or running(str(scratch)) or any(scratch.iterdir())))
    assert snapshot(project.root) == before


def test_closing_deletes_the_clone_and_nothing_is_put_inside_the_repository(project, monkeypatch):
    scratch = project.folder / "scratch"
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with project.env():
        assert any(scratch.iterdir())
    with pytest.raises(InputError, match="has no commit") as refusal:
        project.env(base_commit="1" * 40)
    assert refusal.traceback and not any(scratch.iterdir()) and not running(str(scratch))
    before = snapshot(project.root)
    with pytest.raises(InputError, match=r"output folder .* is inside the repository"):
        run_society(project.config(), "survey", project.root / "runs")
    monkeypatch.setattr("tempfile.tempdir", str(project.root / "src"))
    with pytest.raises(InputError, match="TMPDIR"):
        project.env()
    assert snapshot(project.root) == before


@pytest.mark.parametrize("name", ["src/answer.txt", "untracked.txt"])
def test_writable_mode_needs_a_clean_checkout(project, name):
    (project.root / name).write_text("unsaved work")
    with pytest.raises(InputError, match=f"clean checkout.*{name}"):
        project.env()
    table = project.play(mode="read-only", goal={"success": {"confirmed_problems": 1}})
    assert table.do(0, "inspect", node="src/answer.txt").text == FILES["src/answer.txt"]


def test_read_only_is_the_default_and_has_no_verb_that_writes(project):
    options = project.options(goal={"success": {"confirmed_problems": 1}})
    del options["mode"]
    with parallel_env(**options) as env:
        verbs = set(env.action_space("agent_0").verbs)
    assert verbs == {
        "wait",
        "inspect",
        "search",
        "run",
        "publish",
        "confirm",
        "challenge",
        "propose_task",
        "message",
    }


def test_agents_can_name_a_facility_but_never_a_command(project):
    table = project.play()
    for action in {"verb": "shell", "command": "true"}, {"verb": "run", "facility": "gate", "args": ["-x"]}:
        table.step({"agent_0": {"plan": [action]}})
        assert "invalid plan" in table.infos["agent_0"]["failed_decision"]
    assert "no facility" in table.refused(0, "run", facility="gate; true")


def test_edits_cannot_leave_the_allowed_paths(project):
    table = project.play(paths={"allowed": ["*"], "excluded": ["*.pem"]})
    table.open(0)
    escapes = [
        *("a/" * 400 + "b", "/".join(["\U0001f600" * 60] * 16)),
        *(
            "../outside",
            "src/../../outside",
            str(project.folder / "outside"),
            "src//x",
            "src\\..\\x",
            "src/a\0b",
        ),
        *(".git/config", ".git/hooks/pre-commit", "src/.GIT/config", ".git./config", "git~1/config"),
        *(".g\u200cit/config", ".git::$INDEX_ALLOCATION/x", "src/a\nb", "src/" + "x" * 300),
        *(
            ".gitmodules",
            "src/.gitattributes",
            "src/deploy.pem",
            "src/new.pem",
            "vault/oracle.sh",
            "vault/new",
        ),
    ]
    for path in escapes:
        formulated = table.refused(
            0, "formulate", summary="s", tasks=["goal"], evidence=["last"], targets=[path]
        )
        assert "plain path" in formulated or "outside the paths" in formulated
        table.refused(0, "create", path=path, text="x")
    assert table.views[0].change.written == () and not (project.folder / "outside").exists()


def test_edits_cannot_go_through_a_link_or_displace_anything(project):
    outside = project.folder / "outside"
    outside.mkdir()
    (outside / "file").write_text("OUTSIDE-WORDS")
    project.add(links={"src/door": outside, "src/window": outside / "file"})
    table = project.play(paths={"allowed": ["*"]})
    in_the_way = ["src/door/new", "src/DOOR/new", "src/ANSWER.txt", "src/answer.txt/x", "docs", "vault"]
    table.open(0, "src/window", *in_the_way)
    for path in in_the_way:
        assert "in the way" in table.refused(0, "create", path=path, text="x")
    assert "link" in table.refused(0, "create", path="src/window", text="x")
    assert "link" in table.refused(0, "delete", path="src/window", expected_hash=digest("OUTSIDE-WORDS"))
    assert "no node" in table.refused(0, "inspect", node="src/window")
    assert table.do(0, "search", text="OUTSIDE-WORDS").text == ""
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("file", "OUTSIDE-WORDS")]


def test_nothing_concealed_shows_in_a_view_a_search_or_a_prompt(project):
    project.add(
        {"src/app.py": "from vault import marking\n", "vault/marking.py": "def scheme(): 'HIDDEN-WORDS'\n"}
    )
    table = project.play(neighbourhood=500)
    for text in "words", "or", "pem", "e":
        table.do(0, "search", text=text)
    for node in ".", "src", "goal":
        table.do(0, "inspect", node=node)
    integrated(table)
    dialogue = RepositoryDialogue()
    shown = "".join(
        view.model_dump_json() + dialogue.stable(view) + dialogue.changing(view) for view in table.history
    )
    assert "src/other.txt" in shown
    for secret in "-WORDS", "oracle", "deploy", "vault/", "folder:vault", "scheme", "correctness":
        assert secret not in shown + json.dumps(table.env.ledger())


def test_a_concealed_name_gets_the_same_answer_as_one_that_does_not_exist(project):
    table = project.play()
    for verb, key, concealed in (
        ("inspect", "node", "vault/oracle.sh"),
        ("inspect", "node", "src/deploy.pem"),
        ("inspect", "node", "facility:oracle"),
        ("inspect", "node", "vault"),
        ("run", "facility", "oracle"),
    ):
        reason = table.refused(0, verb, **{key: concealed})
        assert reason.replace(concealed, "absent") == table.refused(0, verb, **{key: "absent"})


def test_a_committed_config_file_is_concealed_too(project):
    project.add({"society [1].yaml": "the oracle's arguments"})
    path = project.root / "society [1].yaml"
    path.write_text(
        yaml.safe_dump(
            project.options(mode="read-only", root=".", goal={"success": {"confirmed_problems": 1}})
        )
    )
    with parallel_env(path) as env:
        env.reset()
        assert "file:src/answer.txt" in env.graph.nodes and "file:society [1].yaml" not in env.graph.nodes


def test_hidden_facilities_run_only_in_evaluation(project):
    ran = project.folder / "ran"
    hidden = ORACLE | {"args": ["-c", f"echo once >> {ran}"]}
    table = project.play(facilities=[GATE, hidden], sandbox={"kind": "unsafe-none"})
    frozen = integrated(table)
    assert table.to_end()["completed"] and not ran.exists()
    evaluate_frozen(table.env.config, frozen)
    assert ran.read_text() == "once\n"


def test_a_summary_cannot_smuggle_a_second_patch_into_the_mbox(project):
    smuggled = "Fix\n\nFrom: Someone <a@b.invalid>\n---\n--- /dev/null\n+++ b/extra\n@@ -0,0 +1 @@\n+x\n"
    (project.folder / "change.mbox").write_bytes(integrated(project.play(), summary=smuggled).mbox)
    git(project.root, "am", str(project.folder / "change.mbox"))
    assert git(project.root, "show", "--name-only", "--format=%an").split() == [
        "SwarmWorld",
        "src/answer.txt",
    ]


def test_a_refused_write_does_not_tell_whether_a_concealed_file_exists(project):
    project.add({"src/keys/one": "EXCLUDED-WORDS"})
    table = project.play(paths={"allowed": ["src/"], "excluded": ["*.pem", "keys/", "locks/"]})
    pairs = {"src/DEPLOY.PEM": "src/ABSENT.PEM", "src/keys": "src/locks", "src/KEYS/one": "src/KEYS/two"}
    table.open(0, *pairs, *pairs.values())
    for there, absent in pairs.items():
        reason = table.refused(0, "create", path=there, text="x")
        assert reason.replace(there, absent) == table.refused(0, "create", path=absent, text="x")
    change = {"summary": "s", "tasks": ["goal"], "evidence": ["last"]}
    paths = "src/deploy.pem", "src/absent.pem", "docs/readme.txt"
    assert len({table.refused(0, "formulate", **change, targets=[p]).replace(p, "") for p in paths}) == 1


def test_as_in_git_an_exception_does_not_reach_into_a_concealed_folder(project):
    project.add({"keys/example.env": "EXCLUDED-WORDS", "src/example.env": "PUBLIC-WORDS"})
    project.add({"vault/notes.md": "HIDDEN-WORDS"})
    look = shell("look", "grep -rh WORDS --include=*.env --include=*.md .")
    table = project.play(
        paths={"allowed": ["src/"], "excluded": ["*.pem", "keys/", "*.env", "!example.env"]},
        facilities=[look, look | {"name": "oracle", "hidden": True, "files": ["vault/", "!*.md"]}],
    )
    assert table.do(0, "search", text="WORDS").text == "src/example.env:1: PUBLIC-WORDS"
    assert table.do(0, "run", facility="look").text == "PUBLIC-WORDS\n"
    assert "HIDDEN-WORDS" in evaluate_frozen(table.env.config, table.env.freeze()).results["oracle"].output


def test_a_pattern_that_cannot_be_compiled_is_refused(project):
    with pytest.raises(InputError, match=r"paths\.excluded.*should be a \.gitignore pattern"):
        project.config(paths={"allowed": ["src/"], "excluded": ["key[9-0]"]})
