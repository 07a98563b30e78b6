"""One stored run, in the shapes that the measures read."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

import pandas as pd

from swarmworld_env.engine.contract import CONTRACTS, Contract
from swarmworld_env.evaluation.stored import StoredRun

Row = dict[str, Any]
T = TypeVar("T")


class Episode:
    """Each table is decoded once, however many measures read it."""

    def __init__(self, run: StoredRun) -> None:
        self.run = run
        self.derived: dict[Any, Any] = {}
        self._rows: dict[str, list[Row]] = {}

    def rows(self, table: str) -> list[Row]:
        if table not in self._rows:
            self._rows[table] = list(self.run.rows(table))
        return self._rows[table]

    @cached_property
    def contract(self) -> Contract:
        return contract_of(self.run)

    @cached_property
    def members(self) -> dict[str, int]:
        """The world of each agent, in the agents' order."""
        return {row["agent"]: row["member"] for row in self.rows("agents")}

    @cached_property
    def artifacts(self) -> dict[str, Row]:
        return {row["id"]: row for row in self.rows("artifacts")}

    @cached_property
    def evidence(self) -> dict[str, Row]:
        return {row["id"]: row for row in self.rows("evidence")}

    @cached_property
    def batches(self) -> dict[str, Row]:
        return {row["id"]: row for row in self.rows("batches")}

    @cached_property
    def programs(self) -> dict[tuple[int, str], Row]:
        """By world and id, since isolated members may write the same program. Parents come first."""
        return {(row["member"], row["id"]): row for row in self.rows("programs")}

    @cached_property
    def attempts(self) -> pd.DataFrame:
        """The events that were an agent's own doing."""
        events = self.run.columns("events")
        kept = "tick", "agent", "verb", "ok", "to", "batch", "artifact"
        table = pd.DataFrame({name: pd.Series(events[name], dtype=events[name].dtype) for name in kept})
        return table[~table["verb"].isin(["collapse", "invention"])].astype({"tick": int, "ok": bool})

    def done(self, *verbs: str) -> pd.DataFrame:
        """The attempts at these verbs that succeeded."""
        return self.attempts[self.attempts["ok"] & self.attempts["verb"].isin(verbs)]


def contract_of(run: StoredRun) -> Contract:
    condition = run.config["condition"]
    return Contract.model_construct(**condition) if isinstance(condition, dict) else CONTRACTS[condition]


def once(derive: Callable[[Episode], T]) -> Callable[[Episode], T]:
    """Keep the result with its episode, and no longer."""

    @wraps(derive)
    def remembered(episode: Episode) -> T:
        if derive not in episode.derived:
            episode.derived[derive] = derive(episode)
        result: T = episode.derived[derive]
        return result

    return remembered
