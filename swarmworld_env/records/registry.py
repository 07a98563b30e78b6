"""Every program ever installed, with its authors, its lineage and its installations."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from swarmworld_env.engine.codes import NONE, NoteKind
from swarmworld_env.records import ids
from swarmworld_env.records.reader import Reader


class Installation(NamedTuple):
    evidence: str
    artifact: str
    agent: str
    tick: int
    reused: bool  # the agent already knew this very program
    forked_from: str | None
    inert: bool  # a fork whose change cannot reach an actuator


class ProgramRecord(NamedTuple):
    id: str
    lines: tuple[str, ...]
    authors: tuple[str, ...]  # all who wrote it without knowing it, earliest first
    tick: int
    parent: str | None  # of its first installation
    children: tuple[str, ...]
    depth: int  # forks from its root, not counting inert ones
    diff: tuple[str, ...]  # from its parent
    installations: tuple[Installation, ...]


def diff(parent: Sequence[str], child: Sequence[str]) -> tuple[str, ...]:
    """The lines of both programs, each marked "-", "+" or " "."""
    return tuple(line[0] + line[2:] for line in difflib.ndiff(parent, child) if line[0] != "?")


def program_records(reader: Reader) -> list[ProgramRecord]:
    """This world's programs, oldest first."""
    installations, children = defaultdict(list), defaultdict(list)
    notes = reader.simulation.used("notes", reader.world)
    for row in ((notes["program"] != NONE) & (notes["kind"] != NoteKind.INSPECTION)).nonzero()[0].tolist():
        note = reader.row("notes", row)
        installations[note["program"]].append(
            Installation(
                evidence=reader.note_id(row),
                artifact=reader.artifact_id(note["artifact"]),
                agent=ids.maker(note["id"]),
                tick=note["tick"],
                reused=note["reused"] != NONE,
                forked_from=reader.listing(note["parent"]).id if note["parent"] else None,
                inert=note["inert"],
            )
        )
        children[note["parent"]].append(reader.listing(note["program"]).id)
    records = []
    for row, uses in installations.items():
        program, listing = reader.row("programs", row), reader.listing(row)
        parent = reader.listing(program["parent"]) if program["parent"] else None
        records.append(
            ProgramRecord(
                id=listing.id,
                lines=listing.lines,
                authors=tuple(dict.fromkeys(use.agent for use in uses if not use.reused)),
                tick=program["tick"],
                parent=parent.id if parent else None,
                children=tuple(dict.fromkeys(children[row])),
                depth=program["depth"],
                diff=diff(parent.lines, listing.lines) if parent else (),
                installations=tuple(uses),
            )
        )
    return records
