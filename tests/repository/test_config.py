"""A wrong config gets one message that names the place and the mend."""

import pytest
import yaml

from examples.repository_society import git
from swarmworld_env import InputError
from swarmworld_env.repository import RepositoryConfig, parallel_env
from tests.repository.project import GATE, ORACLE, ROOT, shell

pytestmark = pytest.mark.repository


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_commit": "main"}, "base_commit: should be a full commit id"),
        ({"base_commit": "a" * 40}, "base_commit: .* has no commit"),
        ({"n_agents": 6}, "n_agents: should be less than or equal to 5"),
        ({"organisation": "fixed-workflw"}, 'did you mean "fixed-workflow"'),
        ({"condition": "independent-search"}, "set `organisation: independent-search`"),
        ({"paths": {}}, "paths.allowed: writable mode needs"),
        ({"paths": {"allowed": ["src"], "exclude": []}}, 'did you mean "excluded"'),
        ({"paths": {"allowed": ["src"], "excluded": ["keys\\a"]}}, r"excluded\[0\]: .* \.gitignore pattern"),
        ({"facilities": [ORACLE]}, "one that is mandatory and visible"),
        ({"facilities": [GATE, GATE]}, '"gate" is used twice'),
        ({"facilities": [GATE | {"executable": "sh"}]}, r"facilities\[0\].executable: should be an absolute"),
        ({"facilities": [GATE | {"args": [3.10]}]}, "put it in quotes"),
        ({"facilities": [GATE | {"files": ["vault/"]}]}, "set `hidden: true`"),
        ({"facilities": [GATE, ORACLE | {"files": ["valut/"]}]}, "would hide nothing"),
        ({"facilities": [GATE, GATE | {"name": "other", "hidden": True}]}, "must list its `files`"),
        ({"goal": {"success": {"facilities": ["oracle"]}}}, "no visible facility"),
        ({"mode": "read-only"}, "goal.success: nothing to measure"),
    ],
)
def test_bad_options_are_explained(project, options, message):
    with pytest.raises(InputError, match=message):
        project.env(**options)


def test_the_root_must_be_the_top_of_a_checkout(project):
    with pytest.raises(InputError, match="not the top of its checkout"):
        project.env(root=project.root / "src")
    with pytest.raises(InputError, match="should be the top of a Git checkout"):
        project.env(root=project.folder / "absent")


def test_an_absolute_exclusion_is_refused_since_it_would_exclude_nothing(project):
    with pytest.raises(InputError, match="relative to the root"):
        project.env(paths={"allowed": ["src/"], "excluded": [f"{project.root}/src/deploy.pem"]})


def test_files_with_names_that_agents_cannot_use_still_reach_the_checks(project):
    project.add({"odd/10\u202fAM.txt": "a", "odd/back\\slash": "b", "odd/:id.tsx": "c"})
    assert sorted(project.check(shell("look", "cat odd/*")).text) == ["a", "b", "c"]


def test_an_older_commit_of_a_linked_worktree_is_what_agents_see(project):
    old = project.base
    project.add({"src/answer.txt": "later\n"})
    git(project.root, "worktree", "add", "--detach", str(project.folder / "linked"))
    table = project.play(root=project.folder / "linked", base_commit=old)
    assert table.do(0, "inspect", node="src/answer.txt").text == "the answer is wrong\n"


def test_a_file_as_people_type_it_is_read_relative_to_itself(project):
    text = """\ufeffroot: project
base_commit: {}
mode: Read Only
paths: {{excluded: [./docs, "*.pem"]}}
goal: {{statement: Look around., success: {{confirmed_problems: 1}}}}
""".replace("\n", "\r\n")
    path = project.folder / "survey.yaml"
    path.write_bytes(text.format("1" * 40).encode())
    assert RepositoryConfig.from_yaml(path).base_commit == "1" * 40
    path.write_bytes(text.format(project.base.upper()).encode())
    with parallel_env(path, n_agents=5) as env:
        env.reset()
        assert (
            len(env.agents) == 5 and "folder:src" in env.graph.nodes and "folder:docs" not in env.graph.nodes
        )


def test_the_config_in_the_manual_is_valid_and_shows_the_real_defaults():
    text = (ROOT / "docs" / "repository.md").read_text("utf-8").split("```yaml\n")[1].split("```")[0]
    shown = yaml.safe_load(text)
    least = {key: shown[key] for key in ("root", "base_commit", "mode", "paths", "facilities")}
    least["sandbox"] = {"read": shown["sandbox"]["read"]}
    least["goal"] = {key: shown["goal"][key] for key in ("statement", "issues", "success")}
    assert RepositoryConfig.of(**shown) == RepositoryConfig.of(**least)
    assert shown.keys() == RepositoryConfig.model_fields.keys()
