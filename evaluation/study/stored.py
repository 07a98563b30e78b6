"""A study as it lies in its folder, finished or not."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from swarmworld_env.documents import echo, hint, validate
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.run_folder import SUMMARY, read_json, write_json
from swarmworld_env.evaluation.spreadsheet import write_csv
from swarmworld_env.evaluation.stored import StoredRun, open_run
from swarmworld_env.evaluation.study import folder, scores
from swarmworld_env.evaluation.study.audit import Audit, Facts, audit, facts_of
from swarmworld_env.evaluation.study.contrasts import (
    CONTRAST_COLUMNS,
    Arm,
    check_comparable,
    contrast,
    contrast_rows,
)
from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.evaluation.study.scorecard import PortfolioReport, portfolio_report
from swarmworld_env.evaluation.study.scores import Key, Row, Scores
from swarmworld_env.evaluation.study.statistics import PairedEffect


class StoredStudy:
    """Reads stored data alone. Tables are lists of dicts, which `pandas.DataFrame` accepts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = folder.read_record(path)
        self.design = validate(Study, self.record["design"], str(path / folder.STUDY))
        self.cells = self.design.cells()
        self.finished = [cell for cell in self.cells if folder.is_finished(path, cell)]
        finished = set(self.finished)
        self.missing = [cell for cell in self.cells if cell not in finished]
        """Those that failed, or have not been run."""

    def __repr__(self) -> str:
        return f"<StoredStudy {self.path}: {len(self.finished)} of {len(self.cells)} cells finished>"

    @property
    def failures(self) -> dict[Cell, str]:
        """For each failed cell, a line that says why, and then the traceback."""
        files = {cell: folder.failure_file(self.path, cell) for cell in self.missing}
        return {cell: file.read_text(encoding="utf-8") for cell, file in files.items() if file.is_file()}

    def folder(self, cell: Cell) -> Path:
        return folder.cell_folder(self.path, cell)

    def run(self, cell: Cell) -> StoredRun:
        return open_run(self.folder(cell))

    @cached_property
    def summaries(self) -> dict[Cell, Any]:
        """Each finished cell's `summary.json`."""
        return {cell: self._summary(cell) for cell in self.finished}

    def _summary(self, cell: Cell) -> dict[str, Any]:
        summary = read_json(file := self.folder(cell) / SUMMARY)
        if not summary.keys() >= {"checkpoints", "held_out", "state_digest"}:
            raise InputError(f"{file}: not a run's summary; restore it from a copy")
        return summary

    @cached_property
    def _scores(self) -> dict[Key, Scores]:
        return scores.by_seed(self.design, self.summaries)

    @cached_property
    def _facts(self) -> dict[Cell, Facts]:
        return {
            cell: facts_of(self.design, cell, self.run(cell), summary)
            for cell, summary in self.summaries.items()
        }

    def results(self) -> list[Row]:
        """A row for each condition, population, seed and checkpoint, averaged over its finished trials."""
        return scores.result_rows(self.summaries)

    def trials(self) -> list[Row]:
        """A row for each finished cell and checkpoint."""
        return scores.trial_rows(self.summaries)

    @cached_property
    def _contrasts(self) -> list[Row]:
        return list(contrast_rows(self.design, self._scores, self._facts))

    def contrasts(self) -> list[Row]:
        """Each shared-world condition against the envelope, the pooled control and the other conditions."""
        return [dict(row) for row in self._contrasts]

    def contrast(
        self,
        endpoint: str,
        condition: str,
        baseline: str = "independent-search",
        *,
        pooled: bool = False,
        population: int | None = None,
        checkpoint: int | None = None,
        against: "StoredStudy | None" = None,
    ) -> PairedEffect:
        """`condition` less `baseline`, by default at the largest population and the last tick.

        `against` takes the baseline from another study, which may differ in policy but not in protocol.
        """
        population = self.design.populations[-1] if population is None else population
        checkpoint = self.design.ticks if checkpoint is None else checkpoint
        _choose("endpoint", endpoint, scores.ENDPOINTS)
        _choose("checkpoint", checkpoint, self.design.scored_ticks)
        arms = self._arm(condition, False, population), (against or self)._arm(baseline, pooled, population)
        return contrast(*arms, endpoint, checkpoint, check_comparable(*arms, same_policy=against is None))

    def _arm(self, condition: str, pooled: bool, population: int) -> Arm:
        _choose("condition", condition, self.design.conditions)
        _choose("population", population, self.design.populations)
        controls = scores.controls(self.design, condition)
        if pooled and "pooled" not in controls:
            raise InputError(f"{condition} is one shared world, so it has no pooled control")
        return Arm(condition, "pooled" if pooled else controls[0], population, self._scores, self._facts)

    def audit(self) -> Audit:
        return audit(self._facts)

    def portfolio_report(self) -> PortfolioReport:
        return portfolio_report(self.design, self._scores, (cell.name for cell in self.missing))

    def write_tables(self, out: Path, statistics: bool = True) -> None:
        write_csv(out / folder.RESULTS, scores.RESULT_COLUMNS, self.results())
        write_csv(out / folder.TRIALS, scores.TRIAL_COLUMNS, self.trials())
        write_json(out / folder.AUDIT, self.audit().to_dict())
        write_json(out / folder.REPORT, self.portfolio_report().model_dump(mode="json"))
        dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        write_json(out / folder.REPORT_SCHEMA, dialect | PortfolioReport.model_json_schema())
        if statistics:
            write_csv(out / folder.CONTRASTS, CONTRAST_COLUMNS, self.contrasts())


def _choose(what: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"the study has no {what} {echo(value)}{hint(value, [str(one) for one in choices])}")


def open_study(path: str | PathLike[str]) -> StoredStudy:
    """A study's folder, or a release exported from one."""
    return StoredStudy(Path(path).expanduser())
