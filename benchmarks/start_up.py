"""From a new process to its first result, by the wall clock."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

FIRST_STEP = "import swarmworld_env as sw; env = sw.parallel_env({}); env.reset(seed=0); env.step({{}})"
INTERFACES = {"semantic": FIRST_STEP.format(""), "numeric": FIRST_STEP.format("interface='numeric'")}
REPEATS = 5
PACKAGES = ("swarmworld_env", "evaluation", "policies", "scenarios", "wrappers")


def seconds(*arguments: str, **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=os.environ | variables, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    for folder in PACKAGES:  # as pip does on installing
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)
    print(f"--help: {median(seconds('-m', 'swarmworld_env', '--help') for _ in range(REPEATS)):.2f} s")
    for interface, script in INTERFACES.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (seconds("-c", script, NUMBA_CACHE_DIR=cache) for _ in range(1 + REPEATS))
        print(f"to the first {interface} step: {cold:.0f} s when compiling, then {median(warm):.2f} s")


if __name__ == "__main__":
    main()
