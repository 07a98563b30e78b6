"""Checking that a study, or a release of one, is as it was written."""

import csv
from os import PathLike
from pathlib import Path
from typing import Any

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import differences
from swarmworld_env.evaluation.spreadsheet import as_text
from swarmworld_env.evaluation.study.folder import INVENTORY, RESULTS, STUDY, TRIALS
from swarmworld_env.evaluation.study.inventory import verify_inventory
from swarmworld_env.evaluation.study.scores import Row
from swarmworld_env.evaluation.study.stored import StoredStudy, open_study
from swarmworld_env.evaluation.verification import verify_run

_MEND = "Restore the cell's folder from a copy, or delete it and run the study again"


def verify_study(path: str | PathLike[str]) -> dict[str, Any]:
    """Check a release's inventory, every finished cell, the audit, and the results against the cells.

    An `InputError` says where the first fault lies.
    """
    path = Path(path).expanduser()
    inventory_hash = verify_inventory(path) if (path / INVENTORY).is_file() else None
    study = open_study(path)
    verify_cells(study)
    for name, rows in ((RESULTS, study.results), (TRIALS, study.trials)):
        if (path / name).is_file():
            _check_table(path / name, rows())
    return {"cells": len(study.cells), "finished": len(study.finished), "inventory_hash": inventory_hash}


def verify_cells(study: StoredStudy) -> None:
    for cell in study.finished:
        try:
            verify_run(study.folder(cell))
        except InputError as error:
            raise InputError(f"{error}. {_MEND}") from None
    for finding in study.audit().findings:
        if finding.bars_contrast:
            raise InputError(f"{study.path}: fails its audit: {finding}. {_MEND}")
    _check_experiment(study)


def _check_experiment(study: StoredStudy) -> None:
    """The audit compares cells with each other, so it passes cells that all come from another study."""
    design = study.design
    expected = {
        "policy": design.policy.model_dump(),
        "scored_ticks": list(design.scored_ticks),
        "scenario": study.record["made_with"].get("scenario_hash"),
        "options": design.options,
    }
    for cell, summary in study.summaries.items():
        found = {
            "policy": summary["policy"],
            "scored_ticks": summary["scored_ticks"],
            "scenario": summary["scenario"]["hash"],
            "options": {key: summary["config"].get(key) for key in design.options},
        }
        for difference in differences(found, expected):
            raise InputError(
                f"{study.folder(cell)}: is of another experiment ({difference} in {STUDY}). {_MEND}"
            )


def _check_table(path: Path, rows: list[Row]) -> None:
    """Only in the columns that the file has, since a later release may add some."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            stored = list(csv.DictReader(file))
        except csv.Error as error:
            raise InputError(f"{path}: is not CSV: {error}") from None
    mend = "the study's own command writes the tables again"
    if len(stored) != len(rows):
        raise InputError(f"{path}: has {len(stored)} rows, but the cells give {len(rows)}; {mend}")
    for number, (found, row) in enumerate(zip(stored, rows, strict=True), 2):
        expected = {column: "" if row.get(column) is None else str(as_text(row[column])) for column in found}
        for difference in differences(found, expected):
            raise InputError(f"{path}: line {number} disagrees with the cells ({difference}); {mend}")
