"""Frozen portfolios of 0 to 4,000 artifacts. Times are CPU time, over all threads."""

import tempfile
from pathlib import Path

import swarmworld_env as sw
from benchmarks.episodes import crowded, play
from benchmarks.timing import Stopwatch, print_columns
from swarmworld_env.evaluation import evaluate_frozen, knockouts

COUNTS = (0, 40, 400, 4000)
MOST_KNOCKED_OUT = 400


def measure(portfolio: sw.Portfolio, path: Path) -> dict[str, str]:
    watch = Stopwatch()
    with watch.on("saving"):
        portfolio.save(path)
    with watch.on("loading"):
        sw.Portfolio.load(path)
    with watch.on("held-out assay"):
        evaluate_frozen(portfolio)
    if 0 < len(portfolio.artifacts) <= MOST_KNOCKED_OUT:
        with watch.on("all knockouts"):
            knockouts(portfolio)
    return watch.report()


def main() -> None:
    env = sw.parallel_env(width=96, height=72)
    play(env, seed=7104)
    evaluate_frozen(env.freeze())  # loads the compiled code
    with tempfile.TemporaryDirectory() as scratch:
        columns = [measure(crowded(env, count), Path(scratch, f"{count}.zip")) for count in COUNTS]
    print_columns([f"{count:,} artifacts" for count in COUNTS], columns)


if __name__ == "__main__":
    main()
