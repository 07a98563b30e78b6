"""The `swarmworld study` command as a real process."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil

from tests.studies.societies import TINY

ROOT = Path(__file__).parents[2]
FOUR_SEEDS = {"conditions": ["full"], "seeds": [1, 2, 3, 4]}


def start(folder, design, *flags, **popen):
    """Runs in `folder`, in a process group of its own as a shell would, and writes `folder/out`."""
    (folder / "study.yaml").write_text(json.dumps(TINY | design))
    command = [sys.executable, "-m", "swarmworld_env", "study", "study.yaml", "--out", "out", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    # A shell's background job ignores Ctrl-C, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(
        command, cwd=folder, env=environment, start_new_session=True, preexec_fn=heed, **pipes, **popen
    )


def finish(process):
    out, errors = process.communicate(timeout=300)
    assert "Traceback" not in errors, errors
    return process.returncode, out, errors


def until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def hung_worker(cues):
    """The process that `OnCue` keeps waiting."""
    return psutil.Process(int(until(lambda: list(cues.glob("pid-*")))[0].name.removeprefix("pid-")))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def finished_cells(folder):
    """With each summary's inode, which shows whether it was written again."""
    return {file.parent.name: file.stat().st_ino for file in folder.glob("out/cells/*/summary.json")}
