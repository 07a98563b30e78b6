"""A read-only survey of real third-party code: a repository made from installed packages' Python files.

python -m benchmarks.repository [--packages numba numpy pandas] [--files 2000]
"""

import argparse
import os
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from examples.repository_society import commit_files
from swarmworld_env.repository import RepositoryConfig, parallel_env, run_society

TARGET_SECONDS = 10


def sources(packages: list[str], most: int) -> dict[str, str]:
    found = {}
    for package in packages:
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            sys.exit(f"{package} is not installed; name others with --packages")
        folder = Path(spec.origin).parent
        found |= {path.relative_to(folder.parent).as_posix(): path for path in sorted(folder.rglob("*.py"))}
    return {name: path.read_text("utf-8", "replace") for name, path in list(found.items())[:most]}


def clocks() -> tuple[float, float]:
    """Wall time, and the CPU time of this process with that of git."""
    return time.perf_counter(), sum(os.times()[:4])


def since(start: tuple[float, float]) -> str:
    wall, cpu = (now - then for now, then in zip(clocks(), start, strict=True))
    return f"{wall:.2f} s ({cpu:.2f} s of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", nargs="+", default=["numba", "numpy", "pandas"])
    parser.add_argument("--files", type=int, default=2000)
    options = parser.parse_args()
    files = sources(options.packages, options.files)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        goal = {"statement": "Find marked trouble spots.", "success": {"confirmed_problems": 5}}
        config = RepositoryConfig.of(root=root, base_commit=commit_files(root, files), goal=goal)
        print(f"{len(files):,} files, {sum(map(len, files.values())) / 1e6:.1f} MB")

        start = clocks()
        with parallel_env(config) as env:
            env.reset(seed=0)
            print(f"clone and index: {since(start)}; the target for 2,000 files is {TARGET_SECONDS} s")
            print(f"nodes: {env.summary()['graph']}; edges: {sum(map(len, env.graph.edges.values())) // 2:,}")

        start = clocks()
        summary = run_society(config, "survey", Path(scratch, "run"))
        confirmed = [problem["text"] for problem in summary["problems"] if problem["confirmed"]]
        print(
            f"whole scripted survey: {since(start)}, {summary['ticks']} ticks, {summary['stopping_reason']}"
        )
        print(f"{len(confirmed)} problems confirmed, such as: {confirmed[:2]}")


if __name__ == "__main__":
    main()
