"""A stored run, read from its data alone. Nothing here needs the engine that made it."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmworld_env.documents import echo, hint
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import joins
from swarmworld_env.evaluation.run_folder import PORTFOLIO, SUMMARY, read_json
from swarmworld_env.extras import needs
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.recording import TRACE, trace_path
from swarmworld_env.records.columns import Array, Grid, join_grids, join_rows, unpack
from swarmworld_env.records.trace import Record, TraceError, read_manifest, read_trace
from swarmworld_env.scenarios import Scenario, scenario_from_files

if TYPE_CHECKING:
    import pandas as pd

_OPTIONAL = (
    *("digests", "credits", "pooled_scores", "numeric_actions", "assay_setting", "assay_scores"),
    *("assay_disturbances", "assay_artifact_states", "assay_fields", "assay_resources"),
    "assay_terrain_changes",
)
"""Tables that only some runs have."""
_MANIFEST_KEYS = {"engine_revision": int, "config": dict, "scenario": dict, "seed": int}


def find_trace(path: str | os.PathLike[str]) -> Path:
    given = Path(path).expanduser()
    trace = trace_path(given.parent if given.name == SUMMARY else given)
    if not trace.is_file():
        inner = next((one for depth in ("*", "*/*") for one in sorted(given.glob(f"{depth}/{TRACE}"))), None)
        example = f", such as {inner.parent}" if inner else ""
        raise InputError(f"{given}: not a run; give a trace file, or a folder that holds {TRACE}{example}")
    return trace


def open_run(path: str | os.PathLike[str]) -> "StoredRun":
    """Open a run's folder or a trace file, finished or not. Nothing in it is unpickled or run."""
    return StoredRun(find_trace(path))


class StoredRun:
    """`records` streams. All else reads the trace once, on first use, and keeps that state of a live run."""

    def __init__(self, trace: Path) -> None:
        self.trace, self.path = trace, trace.parent
        self.manifest = read_manifest(trace)
        if self.manifest.get("world") != "lattice" or not all(
            isinstance(self.manifest.get(key), kind) for key, kind in _MANIFEST_KEYS.items()
        ):
            raise InputError(f"{trace}: not a trace of the lattice world")
        self.config: dict[str, Any] = self.manifest["config"]
        """The options as they were stored, which later releases may no longer accept."""
        self._columns: dict[str, dict[str, Array]] = {}

    def __repr__(self) -> str:
        return f"<StoredRun {self.path}>"

    def records(self, *kinds: str) -> Iterator[Record]:
        """The trace's records as they are stored, or those of some kinds, in constant memory."""
        return read_trace(self.trace, kinds or None)

    @cached_property
    def _stored(self) -> dict[str, list[Record]]:
        """By kind. What follows the last `progress` record was still being written."""
        kept, pending = defaultdict(list), []
        for record in self.records():
            pending.append(record)
            if record["kind"] in ("progress", "end"):
                for one in pending:
                    kept[one["kind"]].append(one)
                pending = []
        if "progress" not in kept:
            raise TraceError(f"{self.trace}: stops before its first tick")
        return dict(kept)

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        """A chain can be sound and yet hold nonsense."""
        try:
            yield
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, zlib.error) as error:
            raise TraceError(f"{self.trace}: {what} is malformed: {echo(str(error))}") from None

    @cached_property
    def summary(self) -> dict[str, Any] | None:
        """`summary.json`, or None until the run has finished."""
        exists = self.trace.name == TRACE and (self.path / SUMMARY).is_file()
        return read_json(self.path / SUMMARY) if exists else None

    @property
    def finished(self) -> bool:
        """Whether the trace reaches the end of the episode."""
        return "end" in self._stored

    @property
    def ticks(self) -> int:
        """Ticks stored."""
        with self._reading("progress"):
            return int(self._stored["progress"][-1]["tick"])

    @property
    def checkpoints(self) -> list[Record]:
        """Each has the `tick`, `endpoints`, `coverage`, `counts` and `held_out` results."""
        stored = self._stored.get("checkpoint", ())
        return [{key: value for key, value in one.items() if key not in ("hash", "kind")} for one in stored]

    @cached_property
    def scenario(self) -> Scenario:
        with self._reading("the scenario"):
            files = next(self.records("scenario"), {})["files"].items()
            return scenario_from_files({name: text.encode(errors="surrogateescape") for name, text in files})

    @cached_property
    def layout(self) -> dict[str, Array]:
        """The land before the first tick, as [y, x]. The codes of three planes index `legend`."""
        with self._reading("the layout"):
            return {name: unpack(plane) for name, plane in self._stored["layout"][0]["planes"].items()}

    @property
    def legend(self) -> dict[str, list[str]]:
        """The names of the codes of `terrain`, `resource` and `facility`."""
        with self._reading("the layout"):
            return dict(self._stored["layout"][0]["legend"])

    def portfolio(self) -> Portfolio:
        return Portfolio.load(self.path / PORTFOLIO)

    @property
    def table_names(self) -> list[str]:
        stored = (kind for kind, records in self._stored.items() if "columns" in records[0])
        return sorted({*stored, *joins.DERIVED})

    def _records_of(self, name: str) -> list[Record]:
        if name not in (*self.table_names, *_OPTIONAL):
            raise InputError(f"there is no table {echo(name)}{hint(name, self.table_names)}")
        return self._stored.get(name, [])

    def grid(self, name: str) -> Grid:
        """`positions`, `scores`, `fields` and the like as dense arrays. One that is absent has no axes."""
        records = self._records_of(name)
        if name in joins.DERIVED or (records and "axes" not in records[0]):
            raise InputError(f"{name} is no grid; read it with columns(), rows() or table()")
        with self._reading(name):
            return join_grids(records) if records else Grid({}, {})

    def stored_columns(self, name: str) -> dict[str, Array]:
        """A table as it was written, with nothing joined to it."""
        records = self._records_of(name)
        with self._reading(name):
            return self.grid(name).flat() if records and "axes" in records[0] else join_rows(records)

    def columns(self, name: str) -> dict[str, Array]:
        """A table as an array for each column. One that this run lacks has no columns."""
        if name not in joins.JOINS:
            return self.stored_columns(name)
        if name not in self._columns:
            with self._reading(name):
                self._columns[name] = joins.JOINS[name](self)
        return dict(self._columns[name])

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        """A table as dicts of plain values."""
        columns = self.columns(name)
        for row in zip(*(column.tolist() for column in columns.values()), strict=True):
            yield dict(zip(columns, row, strict=True))

    def table(self, name: str) -> "pd.DataFrame":
        """A table as a tidy pandas frame."""
        with needs("analysis"):
            import pandas as pd

        columns = self.columns(name)
        frame = pd.DataFrame({key: list(one) if np.ndim(one) > 1 else one for key, one in columns.items()})
        return frame.astype({key: "Int64" for key in ("ended", "invented") if key in columns})
