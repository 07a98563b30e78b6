"""Checking that a stored run is as it was written."""

import os
from pathlib import Path

from swarmworld_env.evaluation.run_folder import (
    EXPERIMENT,
    PORTFOLIO,
    SUMMARY,
    differences,
    file_hash,
    read_json,
)
from swarmworld_env.evaluation.stored import find_trace
from swarmworld_env.recording import TRACE
from swarmworld_env.records.trace import TraceError, Verified, read_manifest, verify_trace

_UNVOUCHED = ("trace_hash", "usage")


def verify_run(path: str | os.PathLike[str]) -> Verified:
    """Check a trace's chain and, given a run's folder, its other files against it, in constant memory.

    A `TraceError` says where the first fault lies.
    """
    trace = find_trace(path)
    verified, folder = verify_trace(trace), trace.parent
    vouched = verified.end.get("summary")
    if Path(path).expanduser() == trace:
        return verified
    for further in sorted(folder.glob(TRACE.replace(".", "-[0-9]*.", 1))):
        verify_trace(further)
    if not (vouched or (folder / SUMMARY).exists()):
        return verified
    if not (folder / SUMMARY).is_file():
        raise TraceError(f"{folder / SUMMARY} is missing: the run is unfinished, or the file was removed")
    summary = read_json(folder / SUMMARY)
    if summary.get("trace_hash") != verified.hash:
        raise TraceError(f"{folder / SUMMARY}: trace_hash is not that of {TRACE}; one of them was replaced")
    if not isinstance(vouched, dict):
        return verified
    _compare(folder / SUMMARY, {key: summary[key] for key in summary if key not in _UNVOUCHED}, vouched)
    if not (folder / EXPERIMENT).is_file():
        raise TraceError(f"{folder / EXPERIMENT} is missing")
    experiment = read_json(folder / EXPERIMENT)
    # The manifest and the summary both repeat the experiment, which shows a key that was deleted.
    keys = [*experiment, *(key for key in read_manifest(trace) if key in vouched)]
    _compare(folder / EXPERIMENT, experiment, {key: vouched.get(key) for key in keys})
    for name, saved in vouched.get("file_hashes", {PORTFOLIO: vouched.get("portfolio_hash")}).items():
        path = folder / Path(name).name
        if not path.is_file() or file_hash(path) != saved:
            raise TraceError(f"{path} is missing, or is not the {path.stem} that the run saved")
    return verified


def _compare(path: Path, found: object, vouched: object) -> None:
    for difference in differences(found, vouched):
        raise TraceError(f"{path} was edited: {difference} in the trace")
