"""Which of an agent's records go into its prompt."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from swarmworld_env.policies.llm.lattice.surroundings import steps
from swarmworld_env.view import View


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]\w{3,}", text.casefold()))


@dataclass(frozen=True, eq=False)
class Record:
    """Something that the view holds and a prompt may show."""

    kind: str  # artifact, memory, message, lesson, publication or task
    id: str
    tick: int
    text: str
    details: tuple[str, ...]  # lines of evidence and programs; records that share one show it once
    merit: float  # the best utility or service that it measured, from 0 to 1
    source: Any  # the view's own record

    @cached_property
    def words(self) -> frozenset[str]:
        return _words(" ".join([self.text, *self.details]))

    def size(self, shown: set[str]) -> int:
        """The characters that it adds to a prompt which already has the `shown` lines."""
        return sum(len(line) + 1 for line in {self.text, *self.details} - shown)


Retrieval = Callable[[View, Sequence[Record]], Iterable[Record]]
"""Gives the records worth showing, best first. They go in for as long as the context has room."""


@dataclass(frozen=True)
class Relevance:
    """Ranks by recency, measured merit and words in common with the agent's notes, and keeps `chars` of them.

    Kinds take turns, so a large archive cannot crowd out the rest. Whatever the agent's notes name by id, and
    messages addressed to it, are kept besides.
    """

    chars: int

    def __call__(self, view: View, records: Sequence[Record]) -> list[Record]:
        notes = view.research_state
        held = [*view.inventory, *(part.resource for batch in view.batches for part in batch.recipe.inputs)]
        written = " ".join(text if isinstance(text, str) else " ".join(text) for _, text in notes or ())
        query = _words(" ".join([written, *held]))
        named = {word for word in query if re.fullmatch(r"(?!agent)[a-z]+(_\d+){2}", word)}

        def score(record: Record) -> float:
            recency = 1 / (1 + (view.tick - record.tick) / (2 * view.briefing.macroturn))
            shared = len(query & record.words)
            nearness = 1 / (1 + steps(view, record.source)) if record.kind == "artifact" else 0
            return recency + 2 * record.merit + shared / (shared + 4) + nearness

        ranked = sorted(records, key=score, reverse=True)
        kept = _pinned(ranked, named)
        shown = {line for record in kept for line in (record.text, *record.details)}
        queues: dict[str, list[Record]] = {}
        for record in reversed(ranked):
            queues.setdefault(record.kind, []).append(record)
        spent, room, said = dict.fromkeys(queues, 0.0), self.chars, set()
        while queues:
            kind = min(queues, key=spent.__getitem__)
            record = queues[kind].pop()
            saying = getattr(record.source, "text", None) or record.id
            size = 0 if saying in said else record.size(shown)
            if 0 < size <= room:
                kept.append(record)
                said.add(saying)
                shown.update((record.text, *record.details))
                room -= size
                spent[kind] += size / _WEIGHTS[kind]
            if size > room or not queues[kind]:
                del queues[kind]
        return kept


_WEIGHTS = {"memory": 5, "publication": 4, "artifact": 3, "message": 3, "lesson": 2, "task": 1}


def _pinned(ranked: Sequence[Record], named: set[str]) -> list[Record]:
    """Every message to this agent, and for each named id its own record or else the best that mentions it."""
    pinned = [one for one in ranked if one.id in named or (one.kind == "message" and one.source.to)]
    missing = named - {record.id for record in pinned}
    for record in ranked if missing else ():
        if missing & record.words:
            pinned.append(record)
            missing -= record.words
    return pinned
