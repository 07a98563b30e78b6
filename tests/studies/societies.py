"""Policies that misbehave on cue, and small studies to run them in."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from swarmworld_env.errors import Halted
from swarmworld_env.evaluation import run_study
from swarmworld_env.policies import RandomPolicy

TINY = {
    "conditions": ["full", "independent-search"],
    "populations": [2],
    "seeds": [1, 2],
    "ticks": 6,
    "policy": "random",
    "options": {"width": 32, "height": 24, "macroturn": 3},
}
ON_CUE = "tests.studies.societies:OnCue"


def on_threads(out, workers=1, **options):
    with ThreadPoolExecutor(workers) as executor:
        return run_study(out=out, executor=executor, **TINY | options)


def outcome(folder):
    """All that must be the same however a study was run."""
    tables = ("results.csv", "trials.csv", "contrasts.csv", "audit.json", "portfolio_report.json")
    return {name: (folder / name).read_bytes() for name in tables}


class OnCue(RandomPolicy):
    """Plays at random, unless the file `cues/<what>-<seed>` exists. Notes each episode in `cues/started`."""

    def __init__(self, cues):
        self.cues, self.seed, self.noted = Path(cues), None, False
        super().__init__()

    def reset(self, seed=None):
        super().reset(seed)
        self.seed = seed

    def cued(self, what):
        return (self.cues / f"{what}-{self.seed}").exists()

    def act(self, observations):
        if not self.noted:
            self.noted = True
            with (self.cues / "started").open("a") as log:
                log.write(f"{self.seed}\n")
        if self.cued("fail"):
            raise KeyError("a slip in the policy")
        if self.cued("halt"):
            raise Halted("the budget is spent")
        if self.cued("die"):
            os.kill(os.getpid(), signal.SIGKILL)
        if self.cued("hang"):
            (self.cues / f"pid-{os.getpid()}").touch()
        while self.cued("hang"):
            time.sleep(0.02)
        return {} if self.cued("idle") else super().act(observations)
