"""Writes one episode of the lattice world as a trace."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from swarmworld_env.actions import Decision
from swarmworld_env.config import Config
from swarmworld_env.engine import REVISION
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.records import snapshots
from swarmworld_env.records.chronicle import Chronicle
from swarmworld_env.records.columns import Columns, packed
from swarmworld_env.records.manifest import hash_of, software
from swarmworld_env.records.snapshots import ARTIFACT_PERIOD, ArtifactStates, TickSeries
from swarmworld_env.records.trace import Record, TraceWriter
from swarmworld_env.scenarios import Scenario

TRACE = "trace.jsonl.gz"

FLUSH_PERIOD = 200
PAID_FLUSH_PERIOD = 10
"""Decisions with metadata are a model's: slow to come, and worth reading soon."""
_AGENT_TICKS_AT_ONCE = 400_000
_DECISIONS_AT_ONCE = 100
_NUMERIC_ACTIONS_AT_ONCE = 100_000
_COMPRESSION = 1


def trace_path(path: Path) -> Path:
    """A path names a trace itself, or the folder that holds one."""
    return path if path.is_file() or (path.suffix == ".gz" and not path.is_dir()) else path / TRACE


def describe_setting(config: Config, scenario: Scenario) -> dict[str, Any]:
    """The config and the scenario, with nothing that depends on where the scenario's files lie."""
    stored = config.stored() | {"scenario": scenario.id}
    return {
        "engine_revision": REVISION,
        "config": stored,
        "config_hash": hash_of(stored),
        "scenario": {"id": scenario.id, "version": scenario.version, "hash": scenario.hash},
    }


def as_json(value: Any) -> Any:
    """A copy of a policy's notes. An unknown object gives its type, since its `repr` may hold an address."""
    return to_jsonable_python(
        value,
        bytes_mode="base64",
        inf_nan_mode="null",
        fallback=lambda item: item.tolist() if hasattr(item, "tolist") else f"<{type(item).__name__}>",
    )


class Recorder:
    """Follows an environment from its reset. Every period is in ticks, so no clock reaches the trace."""

    def __init__(self, env: SwarmWorld, path: Path, about: Mapping[str, Any]) -> None:
        self._env, self._simulation = env, env.simulation
        members = env.settings.members
        # A digest costs about a millisecond a world, and the ground is stored for each member.
        self._digest_period, self._ground_period = (200, 32) if members == 1 else (400, 48)
        self._period = max(1, min(FLUSH_PERIOD, _AGENT_TICKS_AT_ONCE // env.config.n_agents))
        self._chronicle, self._artifacts = Chronicle(env.records), ArtifactStates()
        self._series = TickSeries(self._simulation, self._period)
        self._present = self._simulation.tables["agents"]["present"]
        self._was_present = self._present.copy()
        self._terrain = self._simulation.tables["cells"]["terrain"][0].copy()
        self._decisions: list[tuple[int, str, Decision]] = []
        self._numeric: list[tuple[int, list[str], Any]] = []
        self._paid, self._named, self._flushed, self._digest = False, set[str](), 0, (-1, "")
        self.tick = 0

        setting = describe_setting(env.config, env.scenario)
        manifest = {"world": "lattice", **setting, "seed": env.world_seed, "policy": None, **about}
        self.writer = TraceWriter(path, manifest | software(), _COMPRESSION)
        files = {
            name: data.decode(errors="surrogateescape") for name, data in sorted(env.scenario.files.items())
        }
        self.writer.write("scenario", {"files": files})
        self.write(snapshots.layout(self._simulation))
        self._note_terrain()
        self._note_removals()
        self._observe(last=False)
        self.flush()

    def write(self, entries: Iterable[tuple[str, Record]]) -> None:
        for kind, fields in entries:
            self.writer.write(kind, fields)

    def _write_tables(self, tables: Iterable[tuple[str, Columns]]) -> None:
        """A table with no rows is written once, for the names of its columns."""
        for name, columns in tables:
            if name not in self._named or len(next(iter(columns.values()))):
                self._named.add(name)
                self.writer.write(name, {"columns": columns})

    def after_step(self, numeric_actions: Mapping[str, Any]) -> None:
        env, last = self._env, not self._env.agents
        if self._present.tobytes() != self._was_present.tobytes():
            self._note_removals()
        if numeric_actions:
            rows = np.array(list(numeric_actions.values()), np.int16)
            self._numeric.append((self.tick, list(numeric_actions), rows))
        for agent, decision in getattr(env, "last_decisions", {}).items():
            if decision.metadata:
                self._paid = True
                decision = Decision(decision.plan, decision.failure, as_json(decision.metadata))
            self._decisions.append((self.tick, agent, decision))
        interval = env.settings.disturbance_interval
        if interval and self.tick % interval == 0:
            self._note_terrain()
        self.tick += 1
        self._observe(last)
        waited = self.tick - self._flushed
        if last or waited >= self._period or (self._paid and waited >= PAID_FLUSH_PERIOD):
            self.flush(with_credits=last or (self._paid and self.tick % (5 * PAID_FLUSH_PERIOD) == 0))

    def _observe(self, last: bool) -> None:
        self._series.take(self.tick)
        if last or self.tick % ARTIFACT_PERIOD == 0:
            self._artifacts.take(self._simulation, self.tick)
        # One past a multiple is just after a disturbance, at the protocol's interval.
        if last or self.tick == 0 or (self.tick % self._ground_period == 1 and self.tick > 1):
            self.write(snapshots.ground(self._simulation, self.tick))
        if last or (self.tick % self._digest_period == 0 and self.tick):
            self.digest()

    def digest(self) -> str:
        """The state's digest, which is recorded once for this tick."""
        if self._digest[0] != self.tick:
            self._digest = self.tick, self._env.state_digest()
            self._write_tables([("digests", {"tick": [self.tick], "state_digest": [self._digest[1]]})])
        return self._digest[1]

    def _note_removals(self) -> None:
        gone = np.flatnonzero(self._present != self._was_present).tolist()
        self._was_present = self._present.copy()
        agents = [self._env.possible_agents[index] for index in gone]
        self._write_tables([("removals", {"tick": [self.tick] * len(gone), "agent": agents})])

    def _note_terrain(self) -> None:
        changes = snapshots.terrain_changes(self._simulation, self.tick, self._terrain)
        self._write_tables([("terrain_changes", changes)])

    def flush(self, with_credits: bool = False) -> None:
        """Write all that is held. Readers stop at the last `progress` record, so their tables agree."""
        self._write_decisions()
        self._write_numeric_actions()
        self._write_tables(self._chronicle.drain())
        if with_credits:
            self._write_tables(self._chronicle.credits())
        self.write(self._series.drain())
        self.write(self._artifacts.drain())
        self.writer.write("progress", {"tick": self.tick})
        self.writer.flush()
        self._flushed = self.tick

    def break_off(self) -> None:
        """Write all that is held of an episode that will not be finished."""
        if self.tick and np.array_equal(self._present, self._was_present):
            self.digest()
        self.flush(with_credits=True)

    def _write_decisions(self) -> None:
        held, self._decisions, settings = self._decisions, [], self._env.settings
        for first in range(0, len(held) or 1, _DECISIONS_AT_ONCE):
            part = held[first : first + _DECISIONS_AT_ONCE]
            made = [decision for _, _, decision in part]
            columns = {
                "tick": [tick for tick, _, _ in part],
                "agent": [agent for _, agent, _ in part],
                "first_slot": [tick // settings.macroturn * settings.plan_limit for tick, _, _ in part],
                "plan": [one.plan and one.plan.plan for one in made],
                "research_state": [one.plan and one.plan.research_state for one in made],
                "failure": [one.failure and one.failure.encode(errors="replace").decode() for one in made],
                "metadata": [one.metadata or {} for one in made],
            }
            self._write_tables([("decisions", columns)])

    def _write_numeric_actions(self) -> None:
        held, self._numeric = self._numeric, []
        if not held:
            return
        ticks = np.repeat([tick for tick, _, _ in held], [len(rows) for _, _, rows in held])
        agents = [agent for _, agents, _ in held for agent in agents]
        rows = np.concatenate([rows for _, _, rows in held])
        for first in range(0, len(rows), _NUMERIC_ACTIONS_AT_ONCE):
            part = slice(first, first + _NUMERIC_ACTIONS_AT_ONCE)
            columns = {"tick": packed(ticks[part]), "agent": agents[part], "action": packed(rows[part])}
            self._write_tables([("numeric_actions", columns)])
