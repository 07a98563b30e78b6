"""CSV files whose text stays text in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from swarmworld_env.files import replacing


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers are left alone."""
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@"))):
        return f"'{cell}"
    return cell


def write_csv(path: Path, columns: Iterable[str], rows: Iterable[Mapping[Any, Any]]) -> None:
    """Whole or not at all. A value that is absent, None or NaN is an empty cell, never a zero.

    For a pandas table, pass `table.columns` and `table.to_dict("records")`.
    """
    columns = list(columns)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        # Quoting all text keeps it in one cell where the spreadsheet also splits at semicolons.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(as_text, columns))
        for row in rows:
            cells = (row.get(column) for column in columns)
            writer.writerow(
                None if isinstance(cell, float) and cell != cell else as_text(cell) for cell in cells
            )
