"""Reads one world's tables as typed records. Nothing is built until something asks for it."""

from bisect import bisect_left
from functools import cached_property
from typing import Any

from swarmworld_env.engine.codes import NONE, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import GRAMS, ROLES, SERVICES
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.records import ids
from swarmworld_env.records.designs import DESIGN_TEXTS, Design, Geometry, Recipe
from swarmworld_env.records.entries import (
    Attempt,
    Conditions,
    Evidence,
    Fulfilment,
    Lesson,
    Listing,
    Message,
    Properties,
    Publication,
    Services,
    Task,
)
from swarmworld_env.records.programs import Assembler, program_id
from swarmworld_env.records.reasons import FAILURES, SUCCESSES
from swarmworld_env.scenarios import GEOMETRY

Authored = dict[int, Any]
"""What agents wrote, by the id of the action: a text, a `Recipe` or a `Design`."""

ANALYST = -2
"""A reader from whom the treatment hides nothing."""
STRANGER = -1
"""A reader who made none of what it reads."""

GENERATED = "[generated]"
VERBS = tuple(verb.name.lower() for verb in Verb)
_OUTCOMES = tuple(outcome.name.lower() for outcome in Outcome)
_KINDS = tuple(kind.name.lower() for kind in NoteKind)
_INSTRUCTION = ["op", "target", "left", "right", "constant"]


def fields_of(table: Array, *index: int) -> dict[str, Any]:
    """One row as Python values. Several times quicker than reading its fields one by one."""
    return dict(zip(table.dtype.names or (), table.item(*index), strict=True))


class Reader:
    """`reader` arguments are an agent's row, STRANGER or ANALYST. Rows read here never change again."""

    def __init__(self, simulation: Simulation, world: int, authored: Authored, assembler: Assembler) -> None:
        self.simulation, self.world = simulation, world
        self.scenario, self.contract = simulation.scenario, simulation.settings.contract
        self._authored, self._assembler = authored, assembler
        self._first_agent = world % simulation.settings.members
        self._outsides: dict[int, tuple[str, str, int, int, Geometry]] = {}
        self._listings: dict[int, Listing] = {}
        self._recipes: dict[tuple[int, bool], Recipe] = {}
        self._shared: dict[tuple[int, int], Any] = {}
        self._boards: dict[int, tuple[int, list[int], list[Any]]] = {}

    def row(self, table: str, row: int) -> dict[str, Any]:
        return fields_of(self.simulation.tables[table], self.world, row)

    def column(self, table: str, name: str) -> Array:
        column: Array = self.simulation.tables[table][name][self.world]
        return column

    def agent(self, row: int) -> str:
        return ids.agent_name(self._first_agent + row)

    def artifact_id(self, row: int) -> str:
        return ids.format_id("artifact", self.column("artifacts", "id").item(row))

    def batch_id(self, row: int) -> str:
        return ids.format_id("batch", self.column("batches", "id").item(row))

    def note_id(self, row: int) -> str:
        prefix = ids.NOTE_PREFIXES[self.column("notes", "kind").item(row)]
        return ids.format_id(prefix, self.column("notes", "id").item(row))

    def cited(self, holder: dict[str, Any]) -> list[int]:
        """The list of a note or a batch."""
        items: list[int] = self.column("links", "item")[holder["links"] :][: holder["citations"]].tolist()
        return items

    @cached_property
    def features(self) -> list[tuple[str, str]]:
        """The kind and the name of each slot of an agent's map."""
        scenario = self.scenario
        catalogs: dict[str, Any] = {
            "terrain": scenario.terrains,
            "resource": scenario.resources,
            "facility": scenario.facilities,
        }
        named = [(kind, name) for kind, catalog in catalogs.items() for name in catalog.ids]
        return [*named, ("artifact", scenario.artifact_name)]

    def outside(self, artifact: int) -> tuple[str, str, int, int, Geometry]:
        """An artifact's id, builder, x, y and geometry."""
        if artifact not in self._outsides:
            code, x, y = (self.column("artifacts", name).item(artifact) for name in ("id", "x", "y"))
            self._outsides[artifact] = (
                self.artifact_id(artifact),
                ids.maker(code),
                x,
                y,
                self.design(artifact).geometry,
            )
        return self._outsides[artifact]

    def listing(self, row: int) -> Listing:
        if row not in self._listings:
            program = self.row("programs", row)
            code = self.simulation.tables["code"][self.world, program["start"] :][: program["length"]]
            lines = self._assembler.disassemble(
                zip(*(code[part].tolist() for part in _INSTRUCTION), strict=True)
            )
            self._listings[row] = Listing(program_id(lines), lines)
        return self._listings[row]

    def recipe(self, batch: int, with_text: bool = True) -> Recipe:
        if (batch, with_text) not in self._recipes:
            recipe, scenario = fields_of(self.column("batches", "recipe"), batch), self.scenario
            inputs = zip(scenario.resources.ids, recipe["masses"].tolist(), strict=True)
            steps = zip(recipe["operations"].tolist(), recipe["intensities"].tolist(), strict=True)
            written = self._authored.get(self.column("batches", "id").item(batch)) if with_text else None
            self._recipes[batch, with_text] = Recipe(
                inputs=[{"resource": name, "mass": grams / GRAMS} for name, grams in inputs if grams],
                steps=[
                    {"operation": scenario.operations.ids[operation], "intensity": intensity}
                    for operation, intensity in list(steps)[: recipe["steps"]]
                ],
                output_form=written and written.output_form,
                design_principles=written and written.design_principles,
            )
        return self._recipes[batch, with_text]

    def design(self, artifact: int) -> Design:
        """The builder's design. An agent that acts in numbers writes no text, so its design gets some."""
        written: Design | None = self._authored.get(self.column("artifacts", "id").item(artifact))
        if written is not None:
            return written
        values = self.column("artifacts", "body")["geometry"][artifact].tolist()
        geometry = Geometry(**dict(zip(GEOMETRY, values, strict=True)))
        recipe = self.recipe(self.column("artifacts", "batch").item(artifact))
        texts = (
            f"{'-'.join(part.resource for part in recipe.inputs).lower()} {self.scenario.artifact_name}"[:80],
            "no claim was made",
            f"{geometry.layers} layers over an area of {geometry.surface_area:.2g}",
            f"made by {', '.join(step.operation for step in recipe.steps).lower()}"[:180],
            "no prediction was made",
        )
        return Design(
            geometry=geometry,
            **{key: f"{GENERATED} {text}" for key, text in zip(DESIGN_TEXTS, texts, strict=True)},
        )

    def evidence(self, row: int, reader: int) -> Evidence:
        note, scenario = self.row("notes", row), self.scenario
        kind = note["kind"]
        details: dict[str, Any] = {}
        readings = note["readings"].tolist()
        reads_programs = self.contract.read_programs or reader == ANALYST
        own = reader == ANALYST or (
            note["batch"] != NONE and self.column("batches", "maker").item(note["batch"]) == reader
        )
        if kind == NoteKind.OBSERVATION:
            resource = int(readings[ROLES + 1])
            details["conditions"] = Conditions(*readings[:ROLES])
            details["terrain"] = scenario.terrains.ids[int(readings[ROLES])]
            details["resource"] = scenario.resources.ids[resource] if resource else None
            details["mass"] = readings[ROLES + 2]
        elif kind == NoteKind.TEST:
            batch = self.row("batches", note["batch"])
            details["batch"] = ids.format_id("batch", batch["id"])
            details["properties"] = Properties(*batch["properties"].tolist())
            details["utility"], details["yield_fraction"] = batch["utility"], batch["yield_fraction"]
        else:
            details["artifact"] = self.artifact_id(note["artifact"])
        if kind == NoteKind.INSPECTION:
            details["services"] = Services(*readings[:SERVICES])
            details["health"], details["maturity"] = readings[SERVICES:]
        if kind in (NoteKind.INSPECTION, NoteKind.CONSTRUCTION):
            design = self.design(note["artifact"])
            details["geometry"] = design.geometry
            details["design"] = design if own or self.contract.read_design_text else None
        if note["batch"] != NONE and (own or reads_programs):
            details["recipe"] = self.recipe(note["batch"], own or self.contract.read_design_text)
        if note["program"] != NONE and (reads_programs or note["author"] == reader):
            details["program"] = self.listing(note["program"])
            details["forked_from"] = self.listing(note["parent"]).id if note["parent"] else None
        return Evidence(
            ids.format_id(ids.NOTE_PREFIXES[kind], note["id"]),
            _KINDS[kind],
            ids.maker(note["id"]),
            note["tick"],
            note["x"],
            note["y"],
            self.note_id(note["basis"]) if note["basis"] else None,
            **details,
        )

    def note(self, row: int, reader: int = STRANGER) -> Any:
        """The record of any note. It is built once for all who may read it alike."""
        if (row, reader) not in self._shared:
            self._shared[row, reader] = self._note(row, reader)
        return self._shared[row, reader]

    def _note(self, row: int, reader: int) -> Evidence | Message | Publication | Lesson | Task | Fulfilment:
        note = self.row("notes", row)
        kind, code = note["kind"], note["id"]
        if kind <= NoteKind.INSTALLATION:
            return self.evidence(row, reader)
        head = ids.format_id(ids.NOTE_PREFIXES[kind], code), ids.maker(code), note["tick"]
        signal = int(note["readings"][0])  # counted from 1, and 0 if there is none
        text = self._authored.get(code, f"{GENERATED} signal {signal - 1}" if signal else "")
        if kind == NoteKind.MESSAGE:
            to = self.agent(note["to"]) if note["to"] >= 0 else None
            return Message(
                *head, note["x"], note["y"], text, to, self.note_id(note["basis"]) if note["basis"] else None
            )
        if kind == NoteKind.CLAIM:
            return Task(*head, text)
        if kind == NoteKind.FULFILMENT:
            return Fulfilment(*head, self.note_id(note["basis"]))
        evidence = tuple(self.note(cited, reader) for cited in self.cited(note))
        if kind == NoteKind.LESSON:
            return Lesson(*head, self.agent(note["to"]), evidence)
        return Publication(*head, text, evidence)

    def board(self, kind: NoteKind, notes: int) -> tuple[Any, ...]:
        """The records of one kind among the first `notes` notes, oldest first."""
        scanned, rows, records = self._boards.get(kind, (1, [], []))
        if scanned < notes:
            fresh = ((self.column("notes", "kind")[scanned:notes] == kind).nonzero()[0] + scanned).tolist()
            rows += fresh
            records += map(self.note, fresh)
            self._boards[kind] = notes, rows, records
        return tuple(records[: bisect_left(rows, notes)])

    def delivered(self, link: int, since: int = 0) -> tuple[Any, ...]:
        """The records on a chain of deliveries that were made on or after a tick, oldest first."""
        notes, previous = self.column("links", "note"), self.column("links", "previous")
        ticks, records = self.column("notes", "tick"), []
        while link != NONE and ticks.item(notes.item(link)) >= since:
            records.append(self.note(notes.item(link)))
            link = previous.item(link)
        return tuple(reversed(records))

    def attempt(self, event: dict[str, Any], reader: int) -> Attempt:
        verb, outcome, note = event["verb"], event["outcome"], event["note"]
        ok = outcome < Outcome.UNDER_WAY
        reason = SUCCESSES.get(verb, "done") if ok else FAILURES[outcome]
        if "{" in reason:
            reason = reason.format(
                mass=event["amount"] / GRAMS,
                resource=self.scenario.resources.ids[event["resource"]],
                operation=self._step(event["batch"], event["amount"]) if verb == Verb.PROCESS else "",
            )
        if outcome == Outcome.CUT_SHORT:
            reason = f"{reason}, then had to stop" if verb == Verb.HARVEST else "stopped on the way"
        evidence = subject = None
        if note != NONE and self.column("notes", "kind").item(note) <= NoteKind.INSTALLATION:
            evidence = self.evidence(note, reader)
        if event["artifact"] != NONE:
            subject = self.artifact_id(event["artifact"])
        elif event["batch"] != NONE:
            subject = self.batch_id(event["batch"])
        elif note != NONE:
            subject = self.note_id(note)
        return Attempt(
            ids.format_id("action", event["id"]),
            event["tick"],
            VERBS[verb],
            ok,
            _OUTCOMES[outcome],
            reason,
            event["x"],
            event["y"],
            subject,
            evidence,
        )

    def _step(self, batch: int, progress: int) -> str:
        steps = self.recipe(batch).steps
        return steps[progress].operation if progress < len(steps) else "none, it is finished"
