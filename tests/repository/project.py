"""A small repository made for each test, and a way to play it one action at a time."""

import hashlib
import sys
from pathlib import Path

from examples.repository_society import commit_files
from swarmworld_env.repository import RepositoryConfig, parallel_env

ROOT = Path(__file__).parents[2]
FILES = {
    "src/answer.txt": "the answer is wrong\n",
    "src/other.txt": "one\ntwo\ntwo\n",
    "src/deploy.pem": "EXCLUDED-WORDS\n",
    "docs/readme.txt": "FIXME: say more\n",
    "vault/oracle.sh": "echo HIDDEN-WORDS; grep -qx 'the answer is right' src/answer.txt\n",
}
PYTHON = {"read": sorted({sys.prefix, sys.base_prefix})}


def shell(name, script, **more):
    return {"name": name, "executable": "/bin/sh", "args": ["-c", script], **more}


def python(name, code, **more):
    return {"name": name, "executable": sys.executable, "args": ["-S", "-c", code], **more}


GATE = shell("gate", "grep right src/answer.txt", category="regression_safety")
ORACLE = shell("oracle", ". vault/oracle.sh", hidden=True, files=["vault/"], category="correctness")


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def snapshot(folder):
    """Every name, mode, modification time and byte below a folder."""
    return {
        path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in (folder, *folder.rglob("*"))
    }


class Project:
    def __init__(self, folder):
        self.folder, self.root, self.envs = folder, folder / "project", []
        self.base = commit_files(self.root, FILES)

    def add(self, files=(), links=()):
        for name, target in dict(links).items():
            (self.root / name).symlink_to(target)
        self.base = commit_files(self.root, dict(files))

    def options(self, goal=(), **options):
        return {
            "root": str(self.root),
            "base_commit": self.base,
            "mode": "writable",
            "paths": {"allowed": ["src/"], "excluded": ["*.pem"]},
            "facilities": [GATE, ORACLE],
            "goal": {"statement": "Make the answer right.", "checkpoint_interval": 50, **dict(goal)},
            "n_agents": 3,
            "macroturn": 1,
            "lease_ticks": 200,
            **options,
        }

    def config(self, **options):
        return RepositoryConfig.of(**self.options(**options))

    def env(self, **options):
        self.envs.append(parallel_env(self.config(**options)))
        return self.envs[-1]

    def play(self, **options):
        budget = {"model_calls": 1000, **options.pop("budget", {})}
        return Table(self.env(**options | {"goal": {**options.get("goal", {}), "budget": budget}}))

    def check(self, facility, **options):
        """The outcome of running one visible facility on the base commit."""
        return self.play(facilities=[facility, ORACLE], **options).do(0, "run", facility=facility["name"])

    def close(self):
        for env in self.envs:
            env.close()


class Table:
    def __init__(self, env):
        self.env, self.views, self.history = env, {}, []
        self._see(env.reset(seed=0)[0])

    def _see(self, observations):
        self.history += [seen["view"] for seen in observations.values() if seen["due"]]
        self.views |= {index: seen["view"] for index, seen in enumerate(observations.values()) if seen["due"]}

    def step(self, actions):
        observations, self.rewards, self.terminated, self.truncated, self.infos = self.env.step(actions)
        self._see(observations)

    def attempt(self, agent, verb, **fields):
        self.step({f"agent_{agent}": {"plan": [{"verb": verb, **fields}]}})
        assert not self.infos[f"agent_{agent}"], self.infos
        return self.views[agent].outcomes[-1]

    def do(self, agent, verb, **fields):
        outcome = self.attempt(agent, verb, **fields)
        assert outcome.ok, outcome.reason
        return outcome

    def refused(self, agent, verb, **fields):
        outcome = self.attempt(agent, verb, **fields)
        assert not outcome.ok
        return outcome.reason

    def prepare(self, agent, tasks=("goal",)):
        self.do(agent, "inspect", node="src/answer.txt")
        for task in tasks if "commit" in self.views[agent].briefing.verbs else ():
            self.do(agent, "commit", task=task, role="fixer", approach=f"way {self.env.tick}")

    def open(self, agent, *targets, tasks=("goal",), summary="Mend it", **more):
        self.prepare(agent, tasks)
        targets = targets or ["src/answer.txt"]
        self.do(agent, "formulate", summary=summary, tasks=tasks, evidence=["last"], targets=targets, **more)

    def mend(self, agent, new="right"):
        expected = digest(FILES["src/answer.txt"])
        return self.do(agent, "edit", path="src/answer.txt", expected_hash=expected, old="wrong", new=new)

    def finish(self, agent):
        self.do(agent, "run", facility="gate")
        candidate = self.do(agent, "construct").id
        self.do(agent, "queue", candidate="last")
        return candidate

    def build(self, agent, new="right", **more):
        self.open(agent, **more)
        self.mend(agent, new)
        return self.finish(agent)

    def to_checkpoint(self):
        self.step({})
        while self.env.agents and self.env.tick % self.env.config.goal.checkpoint_interval:
            self.step({})

    def to_end(self):
        while self.env.agents:
            self.step({})
        return self.env.summary()

    def statuses(self):
        return {candidate["id"]: candidate["status"] for candidate in self.env.summary()["candidates"]}
