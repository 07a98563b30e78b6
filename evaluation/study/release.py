"""A finished study as a data release."""

import shutil
import tempfile
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import EXPERIMENT, PORTFOLIO, SUMMARY
from swarmworld_env.evaluation.study import folder
from swarmworld_env.evaluation.study.inventory import write_inventory
from swarmworld_env.evaluation.study.stored import StoredStudy, open_study
from swarmworld_env.evaluation.study.verification import verify_cells
from swarmworld_env.recording import TRACE

_README = Path(__file__).with_name("release_readme.md")


@dataclass(frozen=True)
class Release:
    path: Path
    cells: int
    files: int
    size: int
    """In bytes."""
    inventory_hash: str
    """Publish this apart from the data: it vouches for every file."""


def export_study(path: str | PathLike[str], out: str | PathLike[str] | None = None) -> Release:
    """Verify every cell, and copy them to `out` with fresh tables. It appears whole or not at all."""
    study = open_study(path)
    source = study.path.resolve()
    target = Path(out).expanduser() if out else source.with_name(f"{source.name}-release")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target}: already exists; name a new or empty folder")
    _check_complete(study)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.resolve().parent) as scratch:
        staged = Path(scratch, "release")
        study.write_tables(staged)
        shutil.copyfile(study.path / folder.STUDY, staged / folder.STUDY)
        shutil.copyfile(_README, staged / "README.md")
        for cell in study.cells:
            folder.cell_folder(staged, cell).mkdir(parents=True)
            for name in (EXPERIMENT, TRACE, PORTFOLIO, SUMMARY):
                shutil.copyfile(study.folder(cell) / name, folder.cell_folder(staged, cell) / name)
        inventory_hash = write_inventory(staged)
        sizes = [file.stat().st_size for file in staged.rglob("*") if file.is_file()]
        staged.replace(target.resolve())
    return Release(target, len(study.cells), len(sizes), sum(sizes), inventory_hash)


def _check_complete(study: StoredStudy) -> None:
    if study.missing:
        raise InputError(
            f"{study.path}: {len(study.missing)} of {len(study.cells)} cells are missing, such as "
            f"{study.missing[0].name}; run the study again to finish it"
        )
    verify_cells(study)
