"""python -m benchmarks.landscape [--scenario NAME] [--generations N] [--save FILE]

Searches on training seeds, then measures the winners on worlds and weather that the search never met.
"""

import argparse
import json
from pathlib import Path

from benchmarks.landscape.candidates import Space
from benchmarks.landscape.findings import Winners, describe, measure
from benchmarks.landscape.search import Search
from benchmarks.landscape.trials import Plot, Trial, empty_world
from swarmworld_env.assay import ASSAY_SEEDS
from swarmworld_env.records.entries import Services

TRAINING_WORLDS, TRAINING_WEATHER = (1, 2, 3), (1, 2)
REPORTING_WORLDS = (3201, 3202, 3203, 3204)
GOALS = {
    **{name: lambda trial, slot=slot: trial.means()[:, slot] for slot, name in enumerate(Services._fields)},
    "performance": Trial.performance,
    "balance": Trial.balance,
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--scenario", default="biofoundry", help="a built-in name or a folder")
    parser.add_argument("--generations", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the optimiser")
    parser.add_argument("--tuning", action="store_true", help="measure on further training seeds instead")
    parser.add_argument("--save", type=Path, help="write the winning designs here, as JSON")
    options = parser.parse_args()

    training = [Plot(empty_world(options.scenario, seed), TRAINING_WEATHER) for seed in TRAINING_WORLDS]
    space = Space(training[0].portfolio.scenario)
    search = Search(space, training, options.generations, options.seed)
    found = {name: [space.candidate(one) for one in search.best(goal)] for name, goal in GOALS.items()}
    winners = Winners(*({name: pair[kind] for name, pair in found.items()} for kind in range(2)))
    if options.save:
        options.save.write_text(json.dumps(describe(winners.sensing), indent=1) + "\n", encoding="utf-8")

    worlds, weather = ((11, 12, 13, 14), range(11, 19)) if options.tuning else (REPORTING_WORLDS, ASSAY_SEEDS)
    findings = measure(
        space, [Plot(empty_world(options.scenario, seed), weather) for seed in worlds], winners
    )
    for finding in findings:
        print(finding)
    raise SystemExit(any(finding.met is False for finding in findings))


if __name__ == "__main__":
    main()
