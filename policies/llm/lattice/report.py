"""The changing text: one agent's view and its most relevant records, within a budget of characters."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import Any

from swarmworld_env.briefing import Briefing
from swarmworld_env.policies.llm.lattice import surroundings, wording
from swarmworld_env.policies.llm.lattice.retrieval import Record, Retrieval
from swarmworld_env.records.entries import Evidence, Services
from swarmworld_env.view import View

_HEADINGS = {
    "you": "# You",
    "notes": "# Your research state, as you left it",
    "plan": "# How your last plan went (t is the tick)",
    "results": "# What it showed",
    "sight": "# In sight",
    "artifact": "# Artifacts in sight",
    "map": "# Your map: the nearest few of each thing seen (a resource with its mass and the tick)",
    "memory": "# Earlier in your memory",
    "message": "# Messages",
    "lesson": "# Taught to you",
    "publication": "# From the archive",
    "task": "# From the task board",
    "details": "# Evidence and programs",
}
_OMITTED = " ({shown} of {all} shown)"
_HEADING_ROOM = len(_OMITTED) + 2  # for the counts, and the blank line above
_ROUTINE = {"harvest", "process", "formulate", "deposit", "withdraw", "metabolize", "move", "move_to", "wait"}


class Reporter:
    def __init__(self, briefing: Briefing, retrieval: Retrieval, budget: int) -> None:
        self._wording, self._retrieval, self._budget = wording.Wording(briefing), retrieval, budget
        self._notes: dict[str, Record] = {}

    def report(self, view: View) -> str:
        """What matters most is offered first, and whatever does not fit is left out whole."""
        page, records = _Page(self._budget), list(self._records(view))
        page.add_each("you", surroundings.you(view))
        page.add_each("notes", surroundings.notes(view))
        page.add_each("plan", surroundings.last_plan(view))
        page.add_each("sight", surroundings.sight(view))
        if view.artifacts:
            best = Services._make(map(max, zip(*(seen.services for seen in view.artifacts), strict=True)))
            page.add("sight", f"The best of each service among them: {self._wording.services(best)}")
        page.add_each("map", surroundings.memory_map(view))
        page.add_each("results", self._details(attempt.evidence for attempt in view.outcomes))
        for record in self._retrieval(view, records):
            page.add(record.kind, record.text, record.details, record.tick)
        return page.text(records)

    def _records(self, view: View) -> Iterator[Record]:
        for seen in view.artifacts:
            yield Record(
                "artifact", seen.id, view.tick, self._wording.artifact(seen), (), seen.performance, seen
            )
        latest = {attempt.id for attempt in view.outcomes}
        for past in view.memory:
            recent = view.tick - past.tick <= 2 * view.briefing.macroturn
            if past.id not in latest and (past.verb not in _ROUTINE if past.ok else recent):
                found = [past.evidence]
                name = past.evidence.id if past.evidence else past.id
                yield Record(
                    "memory",
                    name,
                    past.tick,
                    wording.attempt(past),
                    self._details(found),
                    _merit(found),
                    past,
                )
        boards = {
            "message": view.inbox,
            "lesson": view.lessons,
            "publication": view.publications,
            "task": view.tasks,
        }
        for kind, notes in boards.items():
            yield from map(self._note, repeat(kind), notes)

    def _note(self, kind: str, note: Any) -> Record:
        """Shared records are worded once for all their readers."""
        record = self._notes.get(note.id)
        if record is None or record.source is not note:
            found = getattr(note, "evidence", ())
            record = Record(
                kind, note.id, note.tick, wording.note(note), self._details(found), _merit(found), note
            )
            self._notes[note.id] = record
        return record

    def _details(self, evidence: Iterable[Evidence | None]) -> tuple[str, ...]:
        return tuple(line for found in evidence if found for line in self._wording.evidence(found))


def _merit(evidence: Iterable[Evidence | None]) -> float:
    return max((max(found.services or [found.utility or 0.0]) for found in evidence if found), default=0.0)


class _Page:
    def __init__(self, budget: int) -> None:
        self._room = budget
        self._sections: dict[str, dict[str, int]] = {name: {} for name in _HEADINGS}  # line: tick

    def add(self, section: str, line: str, details: Iterable[str] = (), tick: int = 0) -> None:
        details = [new for new in details if new not in self._sections["results"]]
        offered = {section: [line]} | ({"details": details} if details else {})
        size = 0
        for name, lines in offered.items():
            size += sum(len(new) + 1 for new in set(lines) if new not in self._sections[name])
            size += 0 if self._sections[name] else len(_HEADINGS[name]) + _HEADING_ROOM
        if size <= self._room:
            self._room -= size
            for name, lines in offered.items():
                self._sections[name] |= dict.fromkeys(lines, tick if name == section else 0)

    def add_each(self, section: str, lines: Iterable[str]) -> None:
        for line in lines:
            self.add(section, line)

    def text(self, records: list[Record]) -> str:
        parts, known = [], Counter(map(attrgetter("kind"), records))
        for name, lines in self._sections.items():
            if lines:
                omitted = _OMITTED.format(shown=len(lines), all=known[name]) * (known[name] > len(lines))
                parts.append("\n".join([_HEADINGS[name] + omitted, *sorted(lines, key=lines.__getitem__)]))
        return "\n\n".join(parts)
