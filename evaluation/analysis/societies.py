"""The runs to analyse, and the tables that are measured on each of them."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

import pandas as pd

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.analysis.episode import Episode, contract_of
from swarmworld_env.evaluation.stored import StoredRun, open_run
from swarmworld_env.evaluation.study import Cell, StoredStudy, is_study, open_study

RUN = ["condition", "population", "seed", "trial"]
"""The columns that say which run a row is from."""

Measure = Callable[[Episode], pd.DataFrame]
_MEASURES: list[Measure] = []


class Societies:
    """A run, or a study's finished cells. It keeps the tables measured so far, and never the traces."""

    def __init__(self, source: StoredRun | StoredStudy) -> None:
        self.path = source.path
        self.study = source if isinstance(source, StoredStudy) else None
        self.fits: dict[Hashable, Any] = {}
        """What was fitted across runs, by its arguments."""
        self._tables: dict[Measure, pd.DataFrame] = {}
        if isinstance(source, StoredStudy):
            if not source.finished:
                raise InputError(f"{source.path}: not enough data, since no cell has finished; run the study")
            self.traces = {cell: source.run(cell).trace for cell in source.finished}
            contracts = {cell.condition: source.design.contract(cell.condition) for cell in source.finished}
        else:
            config, manifest = source.config, source.manifest
            name = config["condition"] if isinstance(config["condition"], str) else "custom"
            cell = Cell(name, config["n_agents"], manifest["seed"], manifest.get("trial", 0))
            self.traces, contracts = {cell: source.trace}, {name: contract_of(source)}
        self.conditions = list(contracts)
        self.shared = [name for name, contract in contracts.items() if contract.shared_world]

    def __repr__(self) -> str:
        return f"<Societies {self.path}: {len(self.traces)} runs>"

    @cached_property
    def service_labels(self) -> Mapping[str, str]:
        """What the scenario calls each service. Tables keep the slots' own names."""
        return StoredRun(next(iter(self.traces.values()))).scenario.service_labels

    def measure(
        self, wanted: Iterable[Measure] = _MEASURES, on_run: Callable[[], None] = lambda: None
    ) -> None:
        """Take measures, by default all of them, in one pass that holds one trace at a time."""
        parts: dict[Measure, list[pd.DataFrame]] = {one: [] for one in wanted if one not in self._tables}
        for cell, trace in self.traces.items():
            if parts:
                episode = Episode(StoredRun(trace))
                for one, tables in parts.items():
                    table = one(episode)
                    tables.append(pd.concat([pd.DataFrame(vars(cell), index=table.index), table], axis=1))
            on_run()
        for one, tables in parts.items():
            filled = [table for table in tables if len(table)] or tables[:1]
            self._tables[one] = pd.concat(filled, ignore_index=True)

    def table(self, measure: Measure) -> pd.DataFrame:
        self.measure([measure])
        return self._tables[measure].copy()


Source = Societies | StoredRun | StoredStudy | str | os.PathLike[str]


def open_societies(source: Source) -> Societies:
    """A run, a study or a release, by path or already open. Pass the result on to reuse what was measured."""
    if isinstance(source, Societies):
        return source
    if not isinstance(source, StoredRun | StoredStudy):
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError(f"{path}: there is no such folder; give that of a run or of a study")
        source = open_study(path) if is_study(path) else open_run(path)
    return Societies(source)


def per_run(measure: Measure) -> Callable[[Source], pd.DataFrame]:
    """Turn a measure of one episode into a function of any source. Its rows gain the columns of `RUN`."""
    _MEASURES.append(measure)

    @wraps(measure, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def table(source: Source) -> pd.DataFrame:
        return open_societies(source).table(measure)

    del table.__wrapped__  # so that `help` shows the signature that callers use
    return table
