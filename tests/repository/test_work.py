"""From evidence to a frozen, evaluated patch."""

from dataclasses import replace

import pytest

from examples.repository_society import git
from swarmworld_env import InputError
from swarmworld_env.repository import evaluate_frozen
from tests.repository.project import FILES, GATE, ORACLE, digest, shell

pytestmark = pytest.mark.repository
OTHER = {"path": "src/other.txt", "expected_hash": digest(FILES["src/other.txt"])}
CHANGE = {"summary": "s", "tasks": ["goal"], "evidence": ["last"], "targets": ["src/answer.txt"]}


def test_a_change_needs_a_lease_own_evidence_and_allowed_targets(project):
    table = project.play()
    theirs = table.do(1, "search", text="ANSWER is")
    assert theirs.text == "src/answer.txt:1: the answer is wrong"
    assert "no lease" in table.refused(0, "formulate", **CHANGE)
    table.prepare(0)
    assert "no evidence" in table.refused(0, "formulate", **CHANGE | {"evidence": [theirs.id]})
    assert "outside" in table.refused(0, "formulate", **CHANGE | {"targets": ["docs/readme.txt"]})
    assert "not a facility" in table.refused(0, "formulate", **CHANGE, checks=["oracle"])
    assert table.views[0].budget_left.attempts == 10
    table.do(0, "formulate", **CHANGE)
    assert table.views[0].budget_left.attempts == 9
    assert "not among the targets" in table.refused(0, "delete", **OTHER)


def test_an_edit_must_expect_the_right_content_and_match_once(project):
    table = project.play()
    table.open(0, "src/other.txt")
    assert table.do(0, "inspect", node="src/other.txt").hash == OTHER["expected_hash"]
    assert "not the hash" in table.refused(0, "edit", **OTHER | {"expected_hash": "last"}, old="one", new="1")
    assert "more than once" in table.refused(0, "edit", **OTHER, old="two", new="2")
    assert "nowhere" in table.refused(0, "edit", **OTHER, old="three", new="3")
    assert table.do(0, "edit", **OTHER, old="one", new="1").hash == digest("1\ntwo\ntwo\n")
    assert "not the hash" in table.refused(0, "edit", **OTHER, old="1", new="0")
    table.do(0, "edit", **OTHER | {"expected_hash": "last"}, old="1", new="0")
    assert table.views[0].budget_left.writes == 38
    assert table.do(0, "inspect", node="src/other.txt").text == "0\ntwo\ntwo\n"
    assert table.do(1, "inspect", node="src/other.txt").text == FILES["src/other.txt"]


def test_a_candidate_needs_mandatory_results_that_no_edit_has_voided(project):
    table = project.play(facilities=[GATE, shell("style", "false", mandatory=False)])
    table.open(0, "src/answer.txt", "src/new.txt")
    assert "no change" in table.refused(0, "construct")
    table.do(0, "create", path="src/new.txt", text="new\n")
    assert table.do(0, "run", facility="gate").reason == "failed"
    assert "gate has not passed" in table.refused(0, "construct")
    table.mend(0)
    assert table.do(0, "run", facility="gate").reason == "passed"
    table.do(0, "delete", path="src/new.txt", expected_hash="last")
    assert "gate has not passed" in table.refused(0, "construct")
    table.do(0, "run", facility="style")
    table.finish(0)
    assert table.views[0].candidates[0].paths == ("src/answer.txt",)


def test_a_commit_is_addressed_by_its_content_whoever_makes_it_and_when(project):
    first, second = project.play(), project.play()
    second.step({})
    assert first.build(0) == second.build(2)
    first.open(1, summary="Other words")
    first.mend(1)
    first.do(1, "run", facility="gate")
    assert "exactly this change" in first.refused(1, "construct")


@pytest.mark.parametrize(("limit", "most"), [("files", 1), ("lines", 3), ("bytes", 50)])
def test_a_write_past_a_patch_limit_changes_nothing(project, limit, most):
    table = project.play(patch_limits={limit: most})
    table.open(0, "src/answer.txt", "src/new.txt")
    table.mend(0)
    assert f"limit of {most} {limit}" in table.refused(
        0, "create", path="src/new.txt", text="-- a\n++ bcdef\n"
    )
    assert [path for path, _ in table.views[0].change.written] == ["src/answer.txt"]


@pytest.mark.parametrize("tool", ["apply", "am"])
def test_git_accepts_the_patch_and_the_mbox_with_awkward_files(project, tool):
    (project.root / "src" / "run.sh").touch(0o755)
    project.add({"src/dos.txt": "a\r\nb\r\n", "src/run.sh": "exit 1"})
    table = project.play()
    table.open(0, "src/answer.txt", "src/dos.txt", "src/run.sh", "src/other.txt", 'src/né "w"/-x.txt')
    table.mend(0)
    table.do(0, "edit", path="src/dos.txt", expected_hash=digest("a\r\nb\r\n"), old="a\nb", new="a\nc\nb")
    table.do(0, "edit", path="src/run.sh", expected_hash=digest("exit 1"), old="1", new="0")
    table.do(0, "create", path='src/né "w"/-x.txt', text="From here\n")
    table.do(0, "delete", **OTHER)
    table.do(1, "verify", candidate=table.finish(0))
    table.to_checkpoint()
    frozen = table.env.freeze()
    (project.folder / "out").write_bytes(frozen.patch if tool == "apply" else frozen.mbox)
    git(project.root, tool, "--index" if tool == "apply" else "--keep-cr", str(project.folder / "out"))
    assert git(project.root, "write-tree") == frozen.tree
    assert (project.root / "src" / "dos.txt").read_bytes() == b"a\r\nc\r\nb\r\n"
    assert git(project.root, "ls-files", "-s", "src/run.sh").startswith("100755")


def test_the_hidden_facility_catches_a_wrong_candidate_that_passes_the_visible_one(project):
    robust = [shell(name, name, mandatory=False, category="robustness") for name in ("true", "false")]
    table = project.play(facilities=[GATE, ORACLE, *robust])
    before = table.env.freeze()
    table.do(1, "verify", candidate=table.build(0, "not right"))
    assert table.to_end()["completed"]
    frozen = table.env.freeze()
    table.env.close()
    evaluation = evaluate_frozen(table.env.config, frozen)
    assert evaluation.hard_gates is False
    assert evaluation.scores == {
        "correctness": 0,
        "regression_safety": 1,
        "issue_coverage": None,
        "maintainability": None,
        "robustness": 0.5,
    }
    assert (before.commit, before.patch) == (project.base, b"")
    with pytest.raises(InputError, match="altered"):
        evaluate_frozen(table.env.config, replace(frozen, patch=frozen.patch.replace(b"not right", b"right")))


def test_long_and_binary_files_are_read_within_bounds(project):
    project.add({"src/long.txt": "".join(f"line {n}\n" for n in range(1, 3001)), "src/data.bin": "a\0b"})
    table = project.play()
    first = table.do(0, "inspect", node="src/long.txt")
    assert len(first.text) <= 6001 and first.reason == f"lines 1-{first.text.count('line')} of 3000"
    assert table.do(0, "inspect", node="./src/long.txt", start=3000).text == "line 3000\n"
    assert table.do(0, "inspect", node="src/data.bin").text == ""
    found = table.do(0, "search", text="line", under="src/")
    assert found.reason == "more than 20 matches" and len(found.text.splitlines()) == 20
