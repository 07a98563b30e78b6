"""From a new process to its first result, by the wall clock."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

FIRST_STEP = "import swarmworld_env as sw; env = sw.parallel_env({}); env.reset(seed=0); env.step({{}})"
INTERFACES = {"semantic": FIRST_STEP.format(""), "numeric": FIRST_STEP.format("interface='numeric'")}
REPEATS = 5


def seconds(*arguments: str, **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=os.environ | variables, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    print(f"--help: {median(seconds('-m', 'swarmworld_env', '--help') for _ in range(REPEATS)):.2f} s")
    for interface, script in INTERFACES.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (seconds("-c", script, NUMBA_CACHE_DIR=cache) for _ in range(1 + REPEATS))
        print(f"to the first {interface} step: {cold:.0f} s when compiling, then {median(warm):.2f} s")


if __name__ == "__main__":
    main()
