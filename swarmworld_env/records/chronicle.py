"""Drains the engine's growing tables into a trace's tables, with names in place of rows and codes.

Agents' text is left out. It stands in the decisions, under the id of the action that wrote it.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from swarmworld_env.engine.codes import MATTER_VERBS, NOBODY, Happening, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import GRAMS, ROLES, SERVICES
from swarmworld_env.engine.schema import Array
from swarmworld_env.records import ids
from swarmworld_env.records.archive import Records
from swarmworld_env.records.columns import Columns, labelled
from swarmworld_env.records.entries import Conditions, Properties, Services
from swarmworld_env.records.provenance import artifact_records
from swarmworld_env.scenarios import GEOMETRY, Scenario

Tables = Iterator[tuple[str, Columns]]

_ROWS_AT_ONCE = 20_000
_VERBS = (*Verb, *Happening)
_VERB_NAMES = [verb.name.lower() for verb in _VERBS]
_OUTCOMES = [outcome.name.lower() for outcome in Outcome]
_KINDS = [kind.name.lower() for kind in NoteKind]
_NOTE_PREFIXES = np.array([ids.NOTE_PREFIXES[kind] for kind in NoteKind], object)
_RAW_MATTER = (Verb.HARVEST, Verb.DEPOSIT, Verb.WITHDRAW, Verb.TRADE, Verb.METABOLIZE, Verb.REPAIR)


def id_names(prefixes: str | Array, codes: Array) -> list[str | None]:
    """`ids.format_id` for a whole column. The blank row's code gives None."""
    kinds = [prefixes] * len(codes) if isinstance(prefixes, str) else prefixes.tolist()
    parts = zip(kinds, ids.maker_index(codes).tolist(), ids.serial(codes).tolist(), strict=True)  # type: ignore[arg-type, attr-defined]
    return [f"{kind}_{maker}_{serial}" if maker >= 0 else None for kind, maker, serial in parts]


def spread(names: Sequence[str], values: Array) -> Columns:
    """A column for each of the last axis."""
    return dict(zip(names, values.astype(float).round(6).T.tolist(), strict=True))


def disturbance_columns(scenario: Scenario, events: Array, first_tick: int = 0) -> Columns:
    """The disturbances among some rows of one world's log."""
    strikes = events[events["verb"] == Happening.DISTURBANCE]
    kinds = [scenario.disturbances[kind] for kind in strikes["amount"].tolist()]
    return {
        "tick": (strikes["tick"] - first_tick).tolist(),
        "x": strikes["x"].tolist(),
        "y": strikes["y"].tolist(),
        "disturbance": [kind.id for kind in kinds],
        "radius": [kind.radius for kind in kinds],
    }


class _Rows:
    """Some rows of one engine table, from any of its worlds."""

    def __init__(self, records: Records, table: str, worlds: Array, rows: Array) -> None:
        self.records, self.table, self.worlds, self.rows = records, table, worlds, rows
        self.tables = records.readers[0].simulation.tables

    def __getitem__(self, field: str) -> Array:
        column = self.tables[self.table]
        for name in field.split("."):
            column = column[name]
        return column[self.worlds, self.rows]

    def only(self, chosen: Array | slice) -> "_Rows":
        return _Rows(self.records, self.table, self.worlds[chosen], self.rows[chosen])

    def follow(self, field: str, table: str) -> "_Rows":
        return _Rows(self.records, table, self.worlds, self[field])

    def plain(self, *fields: str) -> Columns:
        return {field: self[field].tolist() for field in fields}

    def agents(self, field: str) -> list[str | None]:
        """An isolated member is row 0 of the world with its number."""
        indices = np.where(self[field] == NOBODY, NOBODY, self[field] + self.worlds)
        return [f"agent_{index}" if index >= 0 else None for index in indices.tolist()]

    def names(self) -> list[Any]:
        if self.table == "programs":
            places = zip(self.worlds.tolist(), self.rows.tolist(), strict=True)
            return [self.records.readers[world].listing(row).id if row else None for world, row in places]
        prefixes = {"artifacts": "artifact", "batches": "batch", "events": "action"}
        return id_names(prefixes.get(self.table) or _NOTE_PREFIXES[self["kind"]], self["id"])

    def linked(self, what: str) -> list[list[Any]]:
        """Each row's list, read as `agents`, as `notes`, or as the `artifacts` that those notes show."""
        counts = self["citations"]
        ends = counts.cumsum()
        rows = np.repeat(self["links"] - ends + counts, counts) + np.arange(counts.sum())
        links = _Rows(self.records, "links", np.repeat(self.worlds, counts), rows)
        notes = links.follow("item", "notes")
        if what == "agents":
            names = links.agents("item")
        else:
            names = (notes if what == "notes" else notes.follow("artifact", "artifacts")).names()
        return [names[end - count : end] for end, count in zip(ends.tolist(), counts.tolist(), strict=True)]


class Chronicle:
    """Remembers how far each table of one society has been drained."""

    def __init__(self, records: Records) -> None:
        self._records, self._simulation = records, records.readers[0].simulation
        self._scenario = self._simulation.scenario
        self._drained: dict[str, Array] = {}
        self._credited: dict[str, tuple[Any, ...]] = {}

    def drain(self) -> Tables:
        """All that is new since the last call. Every table appears, if only with no rows."""
        for table, describe in {
            "events": self._events,
            "notes": self._notes,
            "batches": self._batches,
            "programs": self._programs,
            "artifacts": self._artifacts,
            "inventions": self._inventions,
        }.items():
            fresh = self._fresh(table)
            for first in range(0, len(fresh.rows) or 1, _ROWS_AT_ONCE):
                yield from describe(fresh.only(slice(first, first + _ROWS_AT_ONCE)))

    def credits(self) -> Tables:
        """The credit of each artifact for which it has changed. This goes through the whole log."""
        every = (record for reader in self._records.readers for record in artifact_records(reader))
        rows = [(record.id, record.matter, record.labour, record.evidence) for record in every]
        changed = [row for row in rows if self._credited.get(row[0]) != row]
        self._credited = {row[0]: row for row in rows}
        for first in range(0, len(changed), _ROWS_AT_ONCE):
            columns = zip(*changed[first : first + _ROWS_AT_ONCE], strict=True)
            yield "credits", dict(zip(("artifact", "matter", "labour", "evidence"), columns, strict=True))

    def _fresh(self, table: str) -> _Rows:
        tables = self._simulation.tables
        sizes = (tables["journal"] if table == "events" else tables["header"]["sizes"])[table].copy()
        before, self._drained[table] = self._drained.get(table, np.ones_like(sizes)), sizes
        rows = np.arange(sizes.max())
        fresh = _Rows(self._records, table, *((before[:, None] <= rows) & (rows < sizes[:, None])).nonzero())
        clock = {"artifacts": "built", "batches": None}.get(table, "tick")
        return fresh.only(fresh[clock].argsort(kind="stable")) if clock else fresh

    def _events(self, events: _Rows) -> Tables:
        struck = events["verb"] == Happening.DISTURBANCE
        # Every member of an independent search has the same weather.
        strikes, events = events.only(struck & (events.worlds == 0)), events.only(~struck)
        yield "disturbances", disturbance_columns(self._scenario, strikes.tables["events"][0, strikes.rows])
        verbs, ok = events["verb"], events["outcome"] < Outcome.UNDER_WAY
        grams = events["amount"] * (ok & np.isin(verbs, MATTER_VERBS))
        resources = np.where((grams > 0) & np.isin(verbs, _RAW_MATTER), events["resource"].astype(int), -1)
        yield (
            "events",
            {
                "tick": events["tick"].tolist(),
                "member": events.worlds.tolist(),
                "agent": events.agents("agent"),
                "action": events.names(),
                "verb": labelled(np.searchsorted(_VERBS, verbs), _VERB_NAMES),
                "ok": ok.tolist(),
                "outcome": labelled(events["outcome"], _OUTCOMES),
                **events.plain("x", "y"),
                "resource": labelled(resources, self._scenario.resources.ids),
                "mass": (grams / GRAMS).tolist(),
                "to": events.agents("to"),
                "batch": events.follow("batch", "batches").names(),
                "artifact": events.follow("artifact", "artifacts").names(),
                "record": events.follow("note", "notes").names(),
            },
        )

    def _notes(self, notes: _Rows) -> Tables:
        def of(kind: NoteKind) -> tuple[_Rows, Columns]:
            rows = notes.only(notes["kind"] == kind)
            return rows, {"id": rows.names(), "author": rows.agents("author"), **rows.plain("tick", "x", "y")}

        yield from self._evidence(notes.only(notes["kind"] <= NoteKind.INSTALLATION))
        rows, head = of(NoteKind.MESSAGE)
        answered = rows.follow("basis", "notes").names()
        yield (
            "messages",
            head | {"to": rows.agents("to"), "reply_to": answered, "heard_by": rows.linked("agents")},
        )
        rows, head = of(NoteKind.PUBLICATION)
        yield "publications", head | {"evidence": rows.linked("notes")}
        rows, head = of(NoteKind.LESSON)
        yield "teachings", head | {"to": rows.agents("to"), "evidence": rows.linked("notes")}
        yield "tasks", of(NoteKind.CLAIM)[1]
        rows, head = of(NoteKind.FULFILMENT)
        yield "fulfilments", head | {"message": rows.follow("basis", "notes").names()}

    def _evidence(self, notes: _Rows) -> Tables:
        yield (
            "evidence",
            {
                "id": notes.names(),
                "kind": labelled(notes["kind"], _KINDS),
                "author": notes.agents("author"),
                **notes.plain("tick", "x", "y"),
                "basis": notes.follow("basis", "notes").names(),
                "cites": notes.linked("notes"),
                "artifact": notes.follow("artifact", "artifacts").names(),
                "batch": notes.follow("batch", "batches").names(),
                "program": notes.follow("program", "programs").names(),
                "forked_from": notes.follow("parent", "programs").names(),
                "known_from": notes.follow("reused", "notes").names(),
                "inert": notes["inert"].astype(bool).tolist(),
            },
        )
        rows = notes.only(notes["kind"] == NoteKind.OBSERVATION)
        readings = rows["readings"]
        terrain, resource = readings[:, ROLES : ROLES + 2].astype(int).T
        yield (
            "observations",
            {
                "id": rows.names(),
                **spread((*Conditions._fields, "mass"), readings[:, [*range(ROLES), ROLES + 2]]),
                "terrain": labelled(terrain, self._scenario.terrains.ids),
                "resource": labelled(np.where(resource, resource, -1), self._scenario.resources.ids),
            },
        )
        rows = notes.only(notes["kind"] == NoteKind.INSPECTION)
        measured = spread((*Services._fields, "health", "maturity"), rows["readings"][:, : SERVICES + 2])
        yield "inspections", {"id": rows.names(), **measured}
        rows = notes.only(notes["kind"] == NoteKind.TEST)
        batches = rows.follow("batch", "batches")
        measured = spread(Properties._fields, batches["properties"])
        yield "tests", {"id": rows.names(), **measured, **batches.plain("utility", "yield_fraction")}

    def _batches(self, batches: _Rows) -> Tables:
        resources, operations = self._scenario.resources.ids, self._scenario.operations.ids
        steps = (batches[f"recipe.{part}"].tolist() for part in ("steps", "operations", "intensities"))
        yield (
            "batches",
            {
                "id": batches.names(),
                "maker": batches.agents("maker"),
                "inputs": [
                    [{"resource": resources[code], "mass": mass} for code, mass in enumerate(masses) if mass]
                    for masses in (batches["recipe.masses"] / GRAMS).tolist()
                ],
                "steps": [
                    [{"operation": operations[codes[at]], "intensity": levels[at]} for at in range(count)]
                    for count, codes, levels in zip(*steps, strict=True)
                ],
                "basis": batches.follow("basis", "notes").names(),
                "publications": batches.linked("notes"),
            },
        )

    def _programs(self, programs: _Rows) -> Tables:
        places = zip(programs.worlds.tolist(), programs.rows.tolist(), strict=True)
        yield (
            "programs",
            {
                "id": programs.names(),
                "member": programs.worlds.tolist(),
                "author": programs.agents("author"),
                **programs.plain("tick", "depth"),
                "parent": programs.follow("parent", "programs").names(),
                "lines": [self._records.readers[world].listing(row).lines for world, row in places],
            },
        )

    def _artifacts(self, artifacts: _Rows) -> Tables:
        places = zip(
            artifacts.worlds.tolist(), artifacts.rows.tolist(), artifacts["id"].tolist(), strict=True
        )
        readers, authored = self._records.readers, self._records.authored
        yield (
            "artifacts",
            {
                "id": artifacts.names(),
                "member": artifacts.worlds.tolist(),
                "builder": artifacts.agents("builder"),
                **artifacts.plain("x", "y", "built"),
                "batch": artifacts.follow("batch", "batches").names(),
                "parents": artifacts.follow("construction", "notes").linked("artifacts"),
                "mass": (artifacts["body.mass"] / GRAMS).tolist(),
                "utility": artifacts.follow("batch", "batches")["utility"].tolist(),
                **spread(GEOMETRY, artifacts["body.geometry"]),
                **spread(Properties._fields, artifacts["body.properties"]),
                "generated_design": [
                    None if code in authored else readers[world].design(row) for world, row, code in places
                ],
            },
        )

    def _inventions(self, inventions: _Rows) -> Tables:
        yield (
            "inventions",
            {
                "artifact": inventions.follow("artifact", "artifacts").names(),
                "member": inventions.worlds.tolist(),
                "program": inventions.follow("program", "programs").names(),
                **inventions.plain("tick", "novelty"),
                **spread(Services._fields, inventions["services"]),
            },
        )
