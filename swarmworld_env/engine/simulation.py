"""The owner of a batch of worlds: it creates, advances, enlarges and hashes their tables."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from swarmworld_env.engine import setup, tick
from swarmworld_env.engine.capacity import GROWING, demand
from swarmworld_env.engine.codes import Account, Flow
from swarmworld_env.engine.constants import GRAMS
from swarmworld_env.engine.facts import rehash
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.scoring import pool
from swarmworld_env.engine.setup import FIELD_ACCOUNTS, Settings, blank
from swarmworld_env.engine.state import Score
from swarmworld_env.engine.threads import run_all
from swarmworld_env.engine.world import MEMBERS, World, Worlds, address
from swarmworld_env.scenarios import Layout, Scenario, generate_world

_FIRST_ROWS = 16
_FIRST_TICKS = 1024
_LARGE_TABLE = 32 << 20


class Simulation:
    """Societies that tick together. Each is one world, or one world for each isolated member.

    `tables[name]` is the member of `World` with that name, with the world as a further first axis.
    A growing table is replaced when it is enlarged, so hold no reference to one across a tick.
    """

    def __init__(
        self, scenario: Scenario, settings: Settings, tables: dict[str, Array], threads: int = 1
    ) -> None:
        """Take over the tables of the land and the agents. `generate` is the usual way in."""
        self.scenario, self.settings = scenario, settings
        self.count = len(tables["header"])
        self.threads = min(threads, self.count)
        self.tick = int(tables["header"]["tick"][0])
        self.pooled = np.zeros(self.count // settings.members, dtype_of(Score))
        agents = tables["agents"].shape[1]
        first_rows = dict.fromkeys(GROWING, _FIRST_ROWS)
        first_rows |= {"sectors": _FIRST_ROWS + 4 * agents, "facts": 1 << (512 + 8 * agents).bit_length()}
        self.tables = {
            **{name: blank(name, self.count, rows) for name, rows in first_rows.items()},
            **setup.shared_tables(scenario, settings),
            **setup.scratch_tables(scenario, settings, self.threads),
            "daylight": setup.daylight_table(scenario, self.tick + _FIRST_TICKS),
            **tables,
        }
        sizes = self.tables["header"]["sizes"]
        for name in ("artifacts", "inventions", "batches", "programs", "notes", "links", "sectors"):
            sizes[name] = 1
        self.tables["journal"]["events"] = 1
        self.worlds: Worlds = address(self.tables, self.count)

    @classmethod
    def generate(
        cls,
        scenario: Scenario,
        settings: Settings,
        seeds: Sequence[int],
        threads: int = 1,
        spare: Mapping[str, Array] | None = None,
    ) -> Self:
        """A new society for each world seed. It empties and takes over the growing tables in `spare`."""
        layouts: list[Layout] = [generate_world(scenario, settings.width, settings.height, s) for s in seeds]
        spawns = [setup.spawn_cells(one, s, settings.n_agents) for one, s in zip(layouts, seeds, strict=True)]
        tables = setup.land_tables(scenario, settings, layouts)
        if settings.members > 1:
            tables = {name: setup.repeat(table, settings.members) for name, table in tables.items()}
        for name, table in (spare or {}).items():
            table.view(np.uint8).fill(0)
            tables[name] = table
        simulation = cls(scenario, settings, tables | setup.agent_tables(settings, np.array(spawns)), threads)
        simulation.begin()
        return simulation

    def begin(self, artifacts: int = 0) -> None:
        """Ready the worlds, with this many artifacts already written in each, and open the ledger."""
        tick.begin(self.worlds, artifacts)
        self.tables["header"]["ledger"][:, :, Flow.INITIAL] = self.stocks()

    def advance(self, ticks: int = 1, kernel: Callable[..., bool] = tick.advance, *arguments: Any) -> None:
        """Another kernel may stand in for `tick.advance`, with further arguments after the same four."""
        self.tick += ticks
        if self.tick > self.tables["daylight"].shape[1]:
            self._replace(daylight=setup.daylight_table(self.scenario, 2 * self.tick))
        while not self._run(kernel, arguments):
            self._enlarge()
        if not self.settings.contract.shared_world:
            pool(self.worlds, self.pooled)

    def _run(self, kernel: Callable[..., bool], arguments: tuple[Any, ...]) -> bool:
        if self.threads == 1:
            return kernel(self.worlds, 0, self.count, self.tick, *arguments)
        # The same runs of worlds as `address` gives each thread's working space to.
        edges = [-(-thread * self.count // self.threads) for thread in range(self.threads + 1)]
        return all(run_all(kernel, [(self.worlds, *run, self.tick, *arguments) for run in pairwise(edges)]))

    def place(self, index: int, society: int = 0) -> tuple[int, int]:
        """The world and the row of the agent with this public index."""
        members = self.settings.members
        return (society, index) if members == 1 else (society * members + index, 0)

    def retire(self, index: int, society: int = 0) -> None:
        tick.retire(self.worlds, *self.place(index, society))

    def used(self, name: str, world: int) -> Array:
        """The rows in use of a growing table, the blank first one included."""
        sizes = self.tables["journal"] if name == "events" else self.tables["header"]["sizes"]
        return self.tables[name][world, : sizes[name][world]]

    def stocks(self) -> Array:
        """[world, account]: what each account holds, counted from the state and not from the ledger."""
        tables, stocks = self.tables, np.zeros((self.count, len(Account)))
        bodies, alive = tables["artifacts"]["body"], tables["artifacts"]["alive"]
        for world, deposits in enumerate(tables["header"]["deposits"]):
            stocks[world, Account.DEPOSITS] = tables["deposits"]["mass"][world, :deposits].sum()
        stocks[:, Account.CARRIED] = tables["agents"]["inventory"].sum(axis=(1, 2)) / GRAMS
        stocks[:, Account.DEPOTS] = tables["depots"]["masses"].sum(axis=(1, 2)) / GRAMS
        stocks[:, Account.BATCHES] = tables["batches"]["mass"].sum(axis=1) / GRAMS
        stocks[:, Account.STRUCTURES] = (bodies["mass"] * alive).sum(axis=1) / GRAMS
        stocks[:, Account.STORED_WATER] = (bodies["water"] * alive).sum(axis=1)
        stocks[:, Account.RESERVE] = (bodies["reserve"] * alive).sum(axis=1)
        stocks[:, Account.ENERGY] = tables["agents"]["energy"].sum(axis=1)
        for column, field in enumerate(self.scenario.fields):
            if field.id in FIELD_ACCOUNTS:
                stocks[:, FIELD_ACCOUNTS[field.id]] = tables["fields"][:, column].sum(axis=1, dtype=float)
        return stocks

    def digest(self, society: int = 0) -> str:
        """A hash of all that the society's future depends on. Table capacities and the log play no part."""
        digest, members, tables = hashlib.sha256(), self.settings.members, self.tables
        for world in range(society * members, (society + 1) * members):
            agents, facts = tables["agents"][world].copy(), tables["facts"][world]
            slots = np.arange(self.settings.queue_rows)
            pending = (agents["head"][:, None] <= slots) & (slots < agents["length"][:, None])
            facts = facts[facts["owner"] != 0]
            parts = [
                tables["header"][world : world + 1],
                *(tables[name][world] for name in ("cells", "fields", "weather")),
                tables["deposits"][world, : tables["header"]["deposits"][world]],
                tables["depots"][world, : 1 + tables["cells"]["depot"][world].max()],
                agents,
                tables["queue"][world][pending.ravel()],
                tables["attempts"]["amount"][world] * agents["busy"],
                facts[np.lexsort((facts["key"], facts["owner"]))],
                *(self.used(name, world) for name in GROWING if name not in ("facts", "events")),
            ]
            for part in parts:
                digest.update(part.view(np.uint8).reshape(-1).data)
        return digest.hexdigest()

    def _enlarge(self) -> None:
        tables, larger = self.tables, {}
        # The fullest world's sizes serve for all, since the worlds share each table's capacity.
        sizes = tables["header"]["sizes"]
        fullest: Any = SimpleNamespace(
            header=SimpleNamespace(
                sizes=SimpleNamespace(**{n: sizes[n].max() for n in sizes.dtype.names or ()})
            ),
            journal=SimpleNamespace(events=tables["journal"]["events"].max()),
            agents=tables["agents"][0],
        )
        world: World = fullest
        for name, needed in zip(GROWING, demand(world), strict=True):
            old = tables[name]
            if needed <= old.shape[1]:
                continue
            # Doubling keeps enlargements rare, but in a large table it would waste too much memory.
            doubles = name == "facts" or old.nbytes < _LARGE_TABLE
            rows = 1 << needed.bit_length() if doubles else needed + needed // 4
            larger[name] = new = blank(name, self.count, rows)
            if name == "facts":
                for before, after in zip(old, new, strict=True):
                    rehash(before, after)
            else:
                new.view(np.uint8)[:, : old.strides[0]] = old.view(np.uint8)
        self._replace(**larger)

    def _replace(self, **tables: Array) -> None:
        self.tables.update(tables)
        self.worlds = address(self.tables, self.count)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "worlds"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Compiled code writes through addresses, so each table must be this copy's own and writable.
        self._replace(
            **{name: np.require(t, MEMBERS[name].dtype, ["C", "W"]) for name, t in self.tables.items()}
        )
