"""A study's folder: its layout, its one writer, and the experiment that it holds."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import SUMMARY, differences, locked, read_json, write_json
from swarmworld_env.evaluation.study.design import Cell
from swarmworld_env.files import replacing

FORMAT = 1
STUDY = "study.json"
CELLS = "cells"
FAILURES = "failures"
WORK = ".swarmworld-work"  # it is emptied, so no folder of the user's may have its name
RESULTS = "results.csv"
TRIALS = "trials.csv"
CONTRASTS = "contrasts.csv"
AUDIT = "audit.json"
REPORT = "portfolio_report.json"
REPORT_SCHEMA = "portfolio_report.schema.json"
DERIVED = (RESULTS, TRIALS, CONTRASTS, AUDIT, REPORT, REPORT_SCHEMA)
INVENTORY = "SHA256SUMS"
_RECORD = {"format": int, "design": dict, "made_with": dict, "policy_sources": list}


def is_study(path: Path) -> bool:
    return (path / STUDY).is_file()


def cell_folder(path: Path, cell: Cell) -> Path:
    return path / CELLS / cell.name


def failure_file(path: Path, cell: Cell) -> Path:
    return path / FAILURES / f"{cell.name}.txt"


def is_finished(path: Path, cell: Cell) -> bool:
    return (cell_folder(path, cell) / SUMMARY).is_file()


def read_record(path: Path) -> dict[str, Any]:
    if not is_study(path):
        raise InputError(f"{path}: not a study; give a folder that holds {STUDY}")
    record = read_json(path / STUDY)
    if not all(isinstance(record.get(key), kind) for key, kind in _RECORD.items()):
        raise InputError(f"{path / STUDY}: should hold {', '.join(_RECORD)}; restore it from a copy")
    if record["format"] > FORMAT:
        raise InputError(
            f"{path / STUDY}: format {record['format']} is from a later release; upgrade swarmworld-env"
        )
    return record


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Become the folder's only writer, with an empty `WORK` folder."""
    if (path / INVENTORY).exists():
        raise InputError(f"{path} is an exported release, which must stay as it is; choose another folder")
    if not is_study(path) and any((path / name).exists() for name in (SUMMARY, CELLS, FAILURES, *DERIVED)):
        raise InputError(f"{path} holds results but no {STUDY}; choose another folder")
    if path.is_file():
        raise InputError(f"{path} is a file; a study needs a folder")
    path.mkdir(parents=True, exist_ok=True)
    with locked(path, "study"):
        shutil.rmtree(path / WORK, ignore_errors=True)
        for name in (STUDY, *DERIVED):
            for draft in path.glob(f".{name}.*.part"):
                draft.unlink()
        (path / WORK).mkdir(exist_ok=True)
        try:
            yield
        finally:
            shutil.rmtree(path / WORK, ignore_errors=True)


def register(
    path: Path, design: dict[str, Any], made_with: dict[str, Any], source: str | None, accept_edit: bool
) -> None:
    """Record the experiment, or check that it is the one recorded. `source` is the hash of the policy's."""
    sources = [source] if source else []
    record = json.loads(json.dumps({"format": FORMAT, "design": design, "made_with": made_with}))
    if is_study(path):
        stored = read_record(path)
        changes = [
            change for part in ("design", "made_with") for change in differences(stored[part], record[part])
        ]
        if changes:
            raise InputError(
                f"{path} holds a different experiment ({'; '.join(changes[:3])}); "
                "run it as it was, or choose another folder"
            )
        if not sources or sources == stored["policy_sources"][-1:]:
            return
        if any(path.glob(f"{CELLS}/*/{SUMMARY}")):
            if not accept_edit:
                raise InputError(
                    f"{path} holds a different experiment (the policy's source was edited after cells had "
                    "finished); choose another folder, or pass --accept-edited-policy if they are unaffected"
                )
            sources = [*stored["policy_sources"], *sources]
    write_json(path / STUDY, record | {"policy_sources": sources})


def keep(path: Path, cell: Cell, files: Mapping[str, bytes]) -> None:
    """A cell's folder appears whole or not at all."""
    staged, final = path / WORK / f"{cell.name}.finished", cell_folder(path, cell)
    for name, data in files.items():
        with replacing(staged / name) as draft:
            draft.write_bytes(data)
    final.parent.mkdir(exist_ok=True)
    shutil.rmtree(final, ignore_errors=True)  # the remains of a cell whose summary was deleted
    staged.rename(final)
    failure_file(path, cell).unlink(missing_ok=True)
