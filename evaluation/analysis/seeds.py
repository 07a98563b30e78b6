"""From runs to world seeds, which are the only replicates."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

import pandas as pd

from swarmworld_env.documents import echo, hint
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.study.statistics import PairedEffect, paired_effect

NOT_ENOUGH = "not enough data"
SEED = ["condition", "population", "seed"]
_NEVER_AVERAGED = ("control", "checkpoint")


def mean(values: Iterable[float]) -> float | None:
    """None for no values."""
    listed = list(values)
    return fmean(listed) if listed else None


def one_row(**measures: float | None) -> pd.DataFrame:
    """A run's summary. What it has too little data for is missing, and named in `note`."""
    lacking = ", ".join(name for name, value in measures.items() if value is None)
    columns = {name: pd.array([value], dtype="Float64") for name, value in measures.items()}
    return pd.DataFrame({**columns, "note": [lacking and f"{NOT_ENOUGH} for {lacking}"]})


def _columns(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in table:
            raise InputError(f"the table has no column {echo(name)}{hint(name, list(table.columns))}")
    return listed


def by_seed(table: pd.DataFrame, measures: Sequence[str], within: Sequence[str] = ()) -> pd.DataFrame:
    """Average all rows of a seed, be they trials or agents, separately for each value of `within`."""
    keys, measures = [*SEED, *_columns(table, within)], _columns(table, measures)
    for name in _NEVER_AVERAGED:
        if name in table and name not in keys and (table.groupby(keys)[name].nunique() > 1).any():
            raise InputError(f"a seed has rows for more than one {name}; keep those of one before averaging")
    numbers = table[[*keys, *measures]].astype(dict.fromkeys(measures, "Float64"))
    return numbers.groupby(keys, sort=False, as_index=False).mean()


def compare(table: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """Paired differences between conditions in any table of this package, with the statistics of a study."""
    measures, rows = _columns(table, measures), []
    for population, seeds in by_seed(table, measures).groupby("population"):
        conditions = {name: own.set_index("seed") for name, own in seeds.groupby("condition", sort=False)}
        for (condition, ours), (baseline, theirs) in combinations(conditions.items(), 2):
            for measure in measures:
                effect = paired_effect((ours[measure] - theirs[measure]).dropna().tolist())
                rows.append((condition, baseline, population, measure, *vars(effect).values()))
    columns = ["condition", "baseline", "population", "measure", *vars(PairedEffect(0))]
    return effects_table(pd.DataFrame(rows, columns=columns))


def effects_table(effects: pd.DataFrame) -> pd.DataFrame:
    """Rows of `PairedEffect`, in which what could not be estimated is missing and explained."""
    estimates = dict.fromkeys(("difference", "sd", "low", "high", "p", "smallest_p"), "Float64")
    notes = [note.replace("not enough seeds", f"{NOT_ENOUGH}: under two seeds") for note in effects["note"]]
    return effects.astype({**estimates, "seeds_needed": "Int64"}).assign(note=notes)
