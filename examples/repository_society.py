"""Four organisations mend a real bug in a small repository. It needs git, bubblewrap and no API key.

    pip install ".[repository]"
    python examples/repository_society.py

The agents are SCRIPTED: the fixes are written below. This shows the machinery, and says nothing about
which organisation is better. Everything is written under a new folder in the current one.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from swarmworld_env.cli.repo import print_results
from swarmworld_env.policies import PerAgentPolicy
from swarmworld_env.policies.loading import PolicySpec
from swarmworld_env.repository import RepositoryConfig, compare_organisations, run_society

SOURCE = "spans/merge.py"
BUG = "merged[-1] = (merged[-1][0], end)"
RIGHT = "merged[-1] = (merged[-1][0], max(end, merged[-1][1]))"
WRONG = "merged[-1] = (merged[-1][0], max(end, merged[0][1]))"  # right only within the first group
FIXES = {
    "keep the later of the two ends": RIGHT,
    "extend only when the new span ends later": f"if end > merged[-1][1]:\n                {BUG}",
}
WRONG_FIXES = {"never end before the first span does": WRONG}


def unit_test_file(**cases):
    methods = "".join(
        f"\n    def test_{name}(self):\n        self.assertEqual(merge({spans}), {merged})\n"
        for name, (spans, merged) in cases.items()
    )
    return f"import unittest\n\nfrom spans.merge import merge\n\n\nclass Merge(unittest.TestCase):{methods}"


FILES = {
    "spans/__init__.py": "",
    SOURCE: f'''def merge(spans):
    """Join (start, end) pairs that overlap or touch."""
    merged = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            {BUG}
        else:
            merged.append((start, end))
    return merged
''',
    "tests/test_merge.py": unit_test_file(
        empty=([], []), overlapping=([(3, 6), (1, 4)], [(1, 6)]), apart=([(1, 2), (4, 5)], [(1, 2), (4, 5)])
    ),
    "tests/test_nested.py": unit_test_file(nested=([(1, 10), (2, 3)], [(1, 10)])),
    "hidden/test_later_groups.py": unit_test_file(later=([(0, 1), (5, 20), (6, 7)], [(0, 1), (5, 20)])),
}


def git(folder, *args):
    identity = [
        "-c",
        "user.name=Example",
        "-c",
        "user.email=example@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    command = ["git", "-C", str(folder), *identity, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_files(folder, files):
    """A new repository of one commit, whose id this returns."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--no-verify", "--message", "Start")
    return git(folder, "rev-parse", "HEAD")


def write_config(folder):
    def unit_tests(name, path, category, **more):
        args = ["-m", "unittest", path]
        return {"name": name, "executable": sys.executable, "args": args, "category": category, **more}

    hidden = {"hidden": True, "files": ["hidden/"]}
    config = {
        "root": "project",
        "base_commit": commit_files(folder / "project", FILES),
        "mode": "writable",
        "paths": {"allowed": ["spans/"]},
        "sandbox": {"read": sorted({sys.prefix, sys.base_prefix})},
        "facilities": [
            unit_tests("existing", "tests/test_merge.py", "regression_safety"),
            unit_tests("nested", "tests/test_nested.py", "issue_coverage"),
            unit_tests("later-groups", "hidden/test_later_groups.py", "correctness", **hidden),
        ],
        "goal": {
            "statement": "merge([(1, 10), (2, 3)]) gives [(1, 3)], but should give [(1, 10)].",
            "checkpoint_interval": 24,
        },
    }
    (folder / "society.yaml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    return folder / "society.yaml"


class ScriptedPolicy(PerAgentPolicy):
    """Every agent follows one script, and does whichever steps its organisation permits."""

    def __init__(self, wrong=False):
        super().__init__()
        self.fixes = WRONG_FIXES if wrong else FIXES

    def new_mind(self, view, rng):
        return Script(self.fixes)

    def describe(self):
        return {"scripted": True}


class Script:
    def __init__(self, fixes):
        self.fixes, self.file_hash, self.has_built = fixes, None, False

    def decide(self, view):
        self.file_hash = self.file_hash or next((seen.hash for seen in view.outcomes if seen.hash), None)
        if not self.file_hash:
            return {"plan": [{"verb": "search", "text": "def merge"}, {"verb": "inspect", "node": SOURCE}]}
        for plan in (*self.review(view), *self.build(view), *self.organise(view)):
            if all(action["verb"] in view.briefing.verbs for action in plan):
                return {"plan": plan}
        return {"plan": []}

    def review(self, view):
        for candidate in view.candidates:
            if candidate.author != view.agent and candidate.status == "queued":
                if not candidate.verifications:
                    yield [{"verb": "verify", "candidate": candidate.id}]
                elif not candidate.recommended_by:
                    yield [{"verb": "recommend", "candidate": candidate.id, "reason": "Its checks passed."}]

    def build(self, view):
        gates = [{"verb": "run", "facility": facility.name} for facility in view.briefing.facilities]
        lease = next((lease for lease in view.commitments if lease.agent == view.agent), None)
        isolated = not view.briefing.contract.shared_world
        if self.has_built or not (lease or isolated):
            return
        self.has_built = True
        task, approach = (lease.task, lease.approach) if lease else ("goal", next(iter(self.fixes)))
        summary = f"Merge nested spans: {approach}"
        yield [
            {
                "verb": "formulate",
                "summary": summary,
                "tasks": [task],
                "evidence": ["last"],
                "targets": [SOURCE],
            },
            {
                "verb": "edit",
                "path": SOURCE,
                "expected_hash": self.file_hash,
                "old": BUG,
                "new": self.fixes[approach],
            },
            *gates,
            {"verb": "construct"},
            {"verb": "queue", "candidate": "last"},
        ]

    def organise(self, view):
        if not view.problems:
            text = "merge() overwrites a group's end, so a nested span shortens it."
            yield [{"verb": "publish", "text": text, "evidence": ["last"]}]
        elif not (problem := view.problems[0]).confirmed:
            if problem.author != view.agent:
                yield [{"verb": "confirm", "problem": problem.id, "evidence": ["last"]}]
        elif len(view.tasks) == 1:
            text = "Keep a group's end when a span lies inside it."
            yield [
                {
                    "verb": "propose_task",
                    "parent": "goal",
                    "problem": problem.id,
                    "text": text,
                    "paths": [SOURCE],
                }
            ]
        elif not view.candidates:
            taken = {lease.approach for lease in view.commitments}
            leases = [
                {"task": view.tasks[1].id, "role": "mender", "approach": approach}
                for approach in self.fixes
                if approach not in taken
            ]
            yield [{"verb": "assign", "to": f"agent_{n}", **lease} for n, lease in enumerate(leases, 1)]
            yield [{"verb": "commit", **lease} for lease in leases[:1]]


def main():
    folder = Path(tempfile.mkdtemp(prefix="repository-society-", dir=Path.cwd()))
    config = RepositoryConfig.from_yaml(write_config(folder))
    scripted = f"{Path(__file__).stem}:ScriptedPolicy"

    print("Scripted agents, with a right fix:")
    summaries = compare_organisations(config, scripted, folder / "runs")
    print_results(summaries)
    for name in summaries:
        git(config.root, "apply", "--check", str(folder / "runs" / name / "change.patch"))
    print("git apply accepts all four patches. The emergent society's is:\n")
    print((folder / "runs" / "emergent-society" / "change.patch").read_text(encoding="utf-8"))

    print("Scripted agents, with a wrong fix that passes every visible check:")
    wrong = run_society(config, PolicySpec(scripted, {"wrong": True}), folder / "wrong-fix")
    for facility in config.facilities:
        print(f"  {facility.name}{' (hidden)' * facility.hidden}: {wrong['results'][facility.name]}")
    print(f"\nThe repository, its config and the runs are in {folder.name}/")
    verified = all(summary["completed"] and summary["hard_gates"] for summary in summaries.values())
    return 0 if verified and not wrong["hard_gates"] else 1


if __name__ == "__main__":
    sys.exit(main())
