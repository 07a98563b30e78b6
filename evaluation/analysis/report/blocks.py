"""What a report is made of. All text here is plain, and is escaped where it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH, by_seed, compare

MOST_ROWS = 300


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    figure: Figure | None
    """None for too little data."""


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    frame: pd.DataFrame
    if_empty: str = f"{NOT_ENOUGH.capitalize()}."
    unfolded: bool = False

    @property
    def headings(self) -> list[str]:
        return [words(name) for name in self.frame.columns]

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(shown, row.values())) for row in self.frame.head(MOST_ROWS).to_dict("records")]


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str]
    blocks: list[Chart | Table]
    files: dict[str, pd.DataFrame]
    """The tables to write as CSV, by name."""
    cards: list[dict[Any, Any]] = field(default_factory=list)


def words(name: str) -> str:
    return name.replace("_", " ")


def shown(value: Any) -> str:
    if pd.isna(value):
        return NOT_ENOUGH
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if value.is_integer() or abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def means(title: str, table: pd.DataFrame, measures: Sequence[str], within: Sequence[str] = ()) -> Table:
    groups = by_seed(table, measures, within).groupby(["population", "condition", *within], sort=False)
    frame = groups[list(measures)].mean()
    frame.insert(0, "seeds", groups.size())
    frame = frame.reset_index().sort_values("population", kind="stable")
    return Table(title, "Means over world seeds, of those that have the measure.", frame)


def effects(title: str, table: pd.DataFrame) -> Table:
    """Rows of `PairedEffect`, with the notes that they share gathered in the caption."""
    notes = dict.fromkeys(note for row in table["note"] for note in row.split("; ") if note)
    caption = (
        "Condition less baseline, paired by world seed, with a 95% bootstrap interval and a two-sided "
        "sign-flip test. No p is corrected for the number of rows."
    )
    caption += "".join(f" Note: {note}." for note in notes)
    frame = table.drop(columns=["sd", "smallest_p", "seeds_needed", "note"])
    return Table(title, caption, frame, f"{NOT_ENOUGH.capitalize()}: a comparison needs two conditions.")


def compared(table: pd.DataFrame, measures: Mapping[str, str], conditions: Sequence[str]) -> pd.DataFrame:
    return compare(table[table["condition"].isin(conditions)], list(measures))
