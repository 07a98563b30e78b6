"""A run's folder: its files, its one writer, and the experiment that it holds."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError, Unstarted
from swarmworld_env.files import replacing
from swarmworld_env.recording import TRACE

EXPERIMENT = "experiment.json"
PORTFOLIO = "portfolio.zip"
SUMMARY = "summary.json"
LOCK = ".lock"
_DRAFTS = ".*.part"
_HARMLESS = (LOCK, _DRAFTS, "journal.sqlite*", "*.log", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep")


def write_json(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged ({error}); restore it from a copy") from None
    if not isinstance(value, dict):
        raise InputError(f"{path}: should hold a JSON object; restore it from a copy")
    return value


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def differences(first: Any, second: Any, place: str = "") -> Iterator[str]:
    """Where two JSON values differ, in words."""
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            yield from differences(first.get(key), second.get(key), f"{place}.{key}".lstrip("."))
    elif first != second:
        yield f"{place}: {echo(first)} against {echo(second)}"


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """The system releases the lock when its holder dies, so a crash leaves nothing to clean up."""
    try:
        held = FileLock(path / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"{path}: another process is working on this {what}; let it end, or stop it"
        ) from None
    with held:
        yield


def _check_free(out: Path) -> None:
    if not out.is_dir():
        if out.exists():
            raise InputError(f"{out} is a file; a run needs a folder")
    elif (out / SUMMARY).exists():
        raise InputError(f"{out} holds a finished run; choose another folder")
    elif not (out / EXPERIMENT).exists():
        for entry in sorted(out.iterdir()):
            if not any(fnmatch(entry.name, pattern) for pattern in _HARMLESS):
                raise InputError(f"{out} holds other files, such as {echo(entry.name)}; choose a new folder")


@contextmanager
def claiming(out: Path, experiment: dict[str, Any]) -> Iterator[None]:
    """Become the only writer of a new folder, or of one that holds this very experiment unfinished."""
    _check_free(out)
    out.mkdir(parents=True, exist_ok=True)
    with locked(out, "run"):
        _check_free(out)
        stored = read_json(out / EXPERIMENT) if (out / EXPERIMENT).exists() else experiment
        if changes := list(differences(stored, experiment)):
            raise InputError(
                f"{out} holds an unfinished run of a different experiment ({'; '.join(changes[:3])}); "
                "run it as it was, or choose another folder"
            )
        try:
            yield
        except Unstarted:  # a mistyped model or a refused option should not become the folder's experiment
            for name in (TRACE, EXPERIMENT):
                (out / name).unlink(missing_ok=True)
            raise
    if (out / SUMMARY).exists():  # nobody will write here again
        (out / LOCK).unlink(missing_ok=True)


def restart(out: Path, experiment: dict[str, Any]) -> None:
    """Clear away an earlier attempt. Anything else, such as a journal of paid answers, stays."""
    write_json(out / EXPERIMENT, experiment)
    for path in (out / TRACE, out / PORTFOLIO, *out.glob(_DRAFTS)):
        path.unlink(missing_ok=True)
