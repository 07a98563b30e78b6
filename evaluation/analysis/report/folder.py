"""A report's folder, and its manifest of what went in and what came out."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.analysis.societies import Societies
from swarmworld_env.evaluation.run_folder import SUMMARY, file_hash, read_json, write_json
from swarmworld_env.evaluation.study.folder import INVENTORY, STUDY
from swarmworld_env.recording import TRACE

FORMAT_VERSION = 1
PAGE, MANIFEST = "report.html", "manifest.json"
_KIND = "swarmworld report"
_PACKAGES = ("swarmworld-env", "matplotlib", "networkx", "numpy", "pandas", "scikit-learn", "scipy")


def choose_folder(societies: Societies, out: Path | None) -> Path:
    """A new or empty folder, or one that holds an earlier report. A release must gain no files."""
    source = societies.path.resolve()
    release = next((one for one in (source, *source.parents) if _is_release(one)), None)
    if out is None:
        trace = next(iter(societies.traces.values())).name
        name = "report" if trace == TRACE else f"report-{trace.partition('.')[0]}"
        out = release.with_name(f"{source.name}-{name}") if release else societies.path / name
    if release and out.resolve().is_relative_to(release):
        raise InputError(f"{out} is inside a release, which would then fail to verify; choose another folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; a report needs a folder")
    if not (out / MANIFEST).is_file() or read_json(out / MANIFEST).get("kind") != _KIND:
        for entry in sorted(out.glob("[!.]*")):
            raise InputError(f"{out} holds other files, such as {echo(entry.name)}; choose a new folder")
    return out


def _is_release(path: Path) -> bool:
    return (path / INVENTORY).is_file() and (path / STUDY).is_file()


def input_hashes(societies: Societies) -> dict[str, str]:
    files = [societies.path / STUDY] if societies.study else []
    for trace in societies.traces.values():
        files += [trace, trace.with_name(SUMMARY)]
    return {file.relative_to(societies.path).as_posix(): file_hash(file) for file in files if file.is_file()}


@contextmanager
def drafting(out: Path, inputs: dict[str, str]) -> Iterator[Path]:
    """Yields a folder to fill. Its files replace the earlier report's only if the block succeeds."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=out) as scratch:
        draft = Path(scratch)
        yield draft
        made = _files(draft)
        earlier = read_json(out / MANIFEST).get("outputs", {}) if (out / MANIFEST).is_file() else {}
        manifest = {
            "kind": _KIND,
            "format_version": FORMAT_VERSION,
            "versions": {name: version(name) for name in _PACKAGES},
            "inputs": inputs,
            "outputs": {name: file_hash(file) for name, file in made.items()},
        }
        write_json(out / MANIFEST, manifest)
        for name, file in _files(out).items():
            if name in earlier and name not in made:
                file.unlink()
        for name, file in made.items():
            (out / name).parent.mkdir(exist_ok=True)
            file.replace(out / name)


def _files(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}
