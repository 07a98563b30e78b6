"""The report on `paper-800` through the command line, imports and figures included."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SWARMWORLD = [sys.executable, "-m", "swarmworld_env"]


def measure(study: Path, out: Path) -> None:
    start = time.perf_counter()
    report = subprocess.Popen([*SWARMWORLD, "report", study, f"--out={out}"], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(report.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("the report failed")
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    disk = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    print(f"report time: {seconds:.0f} s (target 60), of {used.ru_utime + used.ru_stime:.0f} s of CPU")
    print(f"peak memory: {memory / 1e6:.0f} MB (target 2,000)")
    print(f"page: {(out / 'report.html').stat().st_size / 1e6:.1f} MB; whole folder: {disk / 1e6:.0f} MB")


def main(study: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if study is None:
            study = Path(scratch, "study")
            command = [*SWARMWORLD, "study", "paper-800", f"--out={study}"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        measure(study, Path(scratch, "report"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, help="a finished paper-800, in place of running one first")
    main(parser.parse_args().study)
