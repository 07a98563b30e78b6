"""A release's list of SHA-256 hashes, in the form that `sha256sum --check` reads."""

import re
from pathlib import Path

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import file_hash
from swarmworld_env.evaluation.study.folder import INVENTORY

_FILE_MANAGER_LITTER = (".DS_Store", "Thumbs.db")


def _files(path: Path) -> dict[str, Path]:
    found = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    return {
        name: found[name]
        for name in sorted(found)
        if name != INVENTORY and found[name].name not in _FILE_MANAGER_LITTER
    }


def write_inventory(path: Path) -> str:
    """Returns the inventory's own hash."""
    lines = (f"{file_hash(file)}  {name}\n" for name, file in _files(path).items())
    (path / INVENTORY).write_bytes("".join(lines).encode())
    return file_hash(path / INVENTORY)


def verify_inventory(path: Path) -> str:
    """Returns the inventory's own hash. Whatever it lists, only files in the folder are opened."""
    files = _files(path)
    text = (path / INVENTORY).read_text(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), 1):
        entry = re.fullmatch(r"([0-9a-f]{64}) [ *](.+)", line)
        if not entry:
            raise InputError(f"{path / INVENTORY}: line {number}: should be a SHA-256 and a file's name")
        if entry[2] not in files:
            raise InputError(f"{path / INVENTORY}: line {number}: lists {echo(entry[2])}, which is missing")
        if file_hash(file := files.pop(entry[2])) != entry[1]:
            raise InputError(
                f"{file}: does not match its SHA-256 in {INVENTORY}; it was changed after export"
            )
    if files:
        raise InputError(f"{path}: holds {echo(next(iter(files)))}, which {INVENTORY} does not list")
    return file_hash(path / INVENTORY)
