"""Everything that has happened in one society, for the researcher. Agents see only their views."""

from typing import Any

from swarmworld_env.engine.codes import NOBODY, NoteKind
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.records.entries import Attempt, Evidence, Fulfilment, Lesson, Message, Publication, Task
from swarmworld_env.records.programs import Assembler
from swarmworld_env.records.provenance import ArtifactRecord, artifact_records
from swarmworld_env.records.reader import ANALYST, Authored, Reader
from swarmworld_env.records.registry import ProgramRecord, program_records


class Records:
    """Each list is built on request, oldest first, and world by world under independent search."""

    def __init__(self, simulation: Simulation, society: int = 0) -> None:
        members, assembler = simulation.settings.members, Assembler(simulation.scenario)
        self.authored: Authored = {}
        self.readers = [
            Reader(simulation, society * members + member, self.authored, assembler)
            for member in range(members)
        ]

    def artifacts(self) -> list[ArtifactRecord]:
        return [record for reader in self.readers for record in artifact_records(reader)]

    def programs(self) -> list[ProgramRecord]:
        return [record for reader in self.readers for record in program_records(reader)]

    def attempts(self) -> list[Attempt]:
        return [
            reader.attempt(event, ANALYST)
            for reader in self.readers
            for row in range(1, len(reader.simulation.used("events", reader.world)))
            if (event := reader.row("events", row))["agent"] != NOBODY
        ]

    def evidence(self) -> list[Evidence]:
        return self._notes(NoteKind.OBSERVATION, NoteKind.INSTALLATION)

    def messages(self) -> list[Message]:
        return self._notes(NoteKind.MESSAGE, NoteKind.MESSAGE)

    def publications(self) -> list[Publication]:
        return self._notes(NoteKind.PUBLICATION, NoteKind.PUBLICATION)

    def lessons(self) -> list[Lesson]:
        return self._notes(NoteKind.LESSON, NoteKind.LESSON)

    def tasks(self) -> list[Task]:
        return self._notes(NoteKind.CLAIM, NoteKind.CLAIM)

    def fulfilments(self) -> list[Fulfilment]:
        return self._notes(NoteKind.FULFILMENT, NoteKind.FULFILMENT)

    def _notes(self, first: NoteKind, last: NoteKind) -> list[Any]:
        return [
            reader.note(row, ANALYST)
            for reader in self.readers
            for row, kind in enumerate(reader.simulation.used("notes", reader.world)["kind"].tolist())
            if row and first <= kind <= last
        ]
