"""The whole of `paper-800` through the command line: traces, held-out evaluation and statistics included."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

JOBS = 2
SAMPLE_SECONDS = 0.2


def measure(out: Path) -> None:
    """Memory is the peak of the resident sizes of all processes together, so shared pages count twice."""
    command = [sys.executable, "-m", "swarmworld_env", "study", "paper-800", f"--jobs={JOBS}", f"--out={out}"]
    cpu: dict[int, float] = {}
    memory, start = 0, time.perf_counter()
    study = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while study.poll() is None:
        resident = 0
        with suppress(psutil.NoSuchProcess):
            for process in (study, *study.children(recursive=True)):
                cpu[process.pid] = sum(process.cpu_times()[:2])
                resident += process.memory_info().rss
        memory = max(memory, resident)
        time.sleep(SAMPLE_SECONDS)
    seconds = time.perf_counter() - start
    if study.returncode:
        sys.exit("the study failed")
    disk = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    audit = json.loads((out / "audit.json").read_text())
    print(f"paper-800 with {JOBS} jobs: {audit['cells']} cells, audit passed: {audit['passed']}")
    print(f"time: {seconds:.0f} s (target 90), of {sum(cpu.values()):.0f} s of CPU")
    print(f"peak memory: {memory / 1e6:.0f} MB (target 2,000)")
    print(f"disk: {disk / 1e6:.0f} MB (target 200)")


def main(out: Path | None = None) -> None:
    if out and out.exists():
        sys.exit(f"{out} exists, so the study would only resume; name a new folder")
    with tempfile.TemporaryDirectory() as scratch:
        measure(out or Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, help="keep the study in this new folder")
    main(parser.parse_args().out)
