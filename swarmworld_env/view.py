"""What one agent knows when it is due to decide."""

from functools import cached_property
from typing import Any

import numpy as np

from swarmworld_env.actions import Action, ResearchState
from swarmworld_env.briefing import Briefing
from swarmworld_env.documents import echo, hint
from swarmworld_env.engine import sight
from swarmworld_env.engine.codes import NONE, Feature, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import GRAMS, PATCH, SECTOR
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.state import Sector
from swarmworld_env.errors import InputError
from swarmworld_env.records import ids
from swarmworld_env.records.entries import Attempt, Lesson, Message, Publication, Services, Task, plain
from swarmworld_env.records.reader import VERBS, Reader, fields_of
from swarmworld_env.view_parts import Artifact, Batch, Cell, Neighbour, Sighting

MEMORY = 64
_RECALL = 16 * MEMORY  # the most attempts looked through for memories
_MAPPED = tuple(feature.name.lower() for feature in Feature)
_GLANCE, _CELL, _ARTIFACT, _SECTOR = map(dtype_of, (sight.Glance, sight.SeenCell, sight.SeenArtifact, Sector))


class View:
    """A snapshot: later ticks never change it. Each part is decoded when first read, and then kept."""

    PARTS = (
        *("agent", "tick", "x", "y", "inventory", "energy", "batches", "queue", "outcomes", "error", "legal"),
        *("here", "depot", "cells", "agents", "artifacts", "map", "memory", "research_state"),
        *("inbox", "lessons", "publications", "tasks", "walkable", "briefing"),
    )

    def __init__(
        self,
        reader: Reader,
        index: int,
        briefing: Briefing,
        walkable: Array,
        plan: tuple[Action, ...],
        research_state: ResearchState | None,
        error: str | None,
    ) -> None:
        simulation = reader.simulation
        self.agent = ids.agent_name(index)
        self.tick = simulation.tick
        self.briefing = briefing
        self.walkable = walkable
        """[y, x], for the whole grid. It is all that is public of the map."""
        self.research_state = research_state
        self.error = error
        """Why the agent's latest decision was refused, if it was."""
        world, self._row = simulation.place(index)
        self._reader, self._plan = reader, plan
        agents = simulation.tables["agents"]
        self._glance, self._cells = np.zeros(1, _GLANCE), np.empty(PATCH**2, _CELL)
        self._fields = np.empty((PATCH**2, len(briefing.fields)), np.float32)
        self._artifacts, self._agents = (
            np.empty(PATCH**2, _ARTIFACT),
            np.empty((agents.shape[1], 3), np.int32),
        )
        self._sectors = np.empty(agents["sectors"].item(world, self._row), _SECTOR)
        buffers = self._glance, self._cells, self._fields, self._artifacts, self._agents, self._sectors
        sight.look(simulation.worlds, world, self._row, *buffers)
        self._agents = self._agents[: self._glance["agents"].item()].copy()

    @cached_property
    def _seen(self) -> dict[str, Any]:
        return fields_of(self._glance, 0)

    @cached_property
    def _self(self) -> dict[str, Any]:
        return fields_of(self._glance["agent"], 0)

    @cached_property
    def x(self) -> int:
        return int(self._self["x"])

    @cached_property
    def y(self) -> int:
        return int(self._self["y"])

    @property
    def position(self) -> tuple[int, int]:
        return self.x, self.y

    @cached_property
    def inventory(self) -> dict[str, float]:
        return self._masses(self._self["inventory"])

    @cached_property
    def depot(self) -> dict[str, float]:
        """What lies in the depot underfoot."""
        return self._masses(self._seen["depot"]) if self.briefing.contract.depots else {}

    def _masses(self, masses: Array) -> dict[str, float]:
        held = zip(self._reader.scenario.resources.ids, masses.tolist(), strict=True)
        return {resource: grams / GRAMS for resource, grams in held if grams}

    @cached_property
    def energy(self) -> float | None:
        return float(self._self["energy"]) if self.briefing.energy else None

    @cached_property
    def batches(self) -> tuple[Batch, ...]:
        """Newest first."""
        batches = []
        columns = self._self["batches"], self._seen["masses"], self._seen["progress"], self._seen["tested"]
        for row, grams, done, tested in zip(*(column.tolist() for column in columns), strict=True):
            if row != NONE:
                recipe = self._reader.recipe(row)
                pending = recipe.steps[done].operation if done < len(recipe.steps) else None
                batches.append(
                    Batch(self._reader.batch_id(row), recipe, grams / GRAMS, done, pending, bool(tested))
                )
        return tuple(batches)

    @cached_property
    def queue(self) -> tuple[Action, ...]:
        """What is left of the latest plan, the action under way first."""
        return self._plan[self._self["head"] :]

    @cached_property
    def outcomes(self) -> tuple[Attempt, ...]:
        """How each finished action of the latest plan ended, in order."""
        attempts, row = [], self._seen["event"]
        for _ in range(self._self["head"]):
            event = self._reader.row("events", row)
            attempts.append(self._reader.attempt(event, self._row))
            row = event["previous"]
        return tuple(reversed(attempts))

    @cached_property
    def memory(self) -> tuple[Attempt, ...]:
        """The latest 64 attempts with their evidence, oldest first. Uneventful waits and walks leave none."""
        attempts: list[Attempt] = []
        row = self._seen["event"]
        for _ in range(_RECALL):
            if row == NONE or len(attempts) == MEMORY:
                break
            event = self._reader.row("events", row)
            if event["verb"] > Verb.MOVE_TO or event["outcome"] > Outcome.UNDER_WAY:
                attempts.append(self._reader.attempt(event, self._row))
            row = event["previous"]
        return tuple(reversed(attempts))

    @cached_property
    def legal(self) -> tuple[str, ...]:
        """The verbs that could succeed where the agent stands, as far as it can tell."""
        legal = self._seen["legal"]
        return tuple(verb for code, verb in enumerate(VERBS) if legal >> code & 1)

    def _decode_cells(self, first: int, last: int) -> tuple[Cell, ...]:
        scenario, cells = self._reader.scenario, self._cells[first:last]
        terrains = scenario.terrains.ids
        resources, facilities = (None, *scenario.resources.ids[1:]), (None, *scenario.facilities.ids[1:])
        columns = zip(
            cells["x"].tolist(),
            cells["y"].tolist(),
            map(terrains.__getitem__, cells["terrain"].tolist()),
            cells["walkable"].tolist(),
            map(resources.__getitem__, cells["resource"].tolist()),
            cells["mass"].tolist(),
            map(facilities.__getitem__, cells["facility"].tolist()),
            zip(*self._fields[first:last].T.tolist(), strict=True),
            strict=True,
        )
        return tuple(map(Cell._make, columns))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell in sight, row by row."""
        return self._decode_cells(0, self._seen["cells"])

    @cached_property
    def here(self) -> Cell:
        place = self._seen["here"]
        return self._decode_cells(place, place + 1)[0]

    @cached_property
    def agents(self) -> tuple[Neighbour, ...]:
        """The others in sight."""
        return tuple(Neighbour(ids.agent_name(index), x, y) for index, x, y in sorted(self._agents.tolist()))

    @cached_property
    def artifacts(self) -> tuple[Artifact, ...]:
        """The live artifacts in sight."""
        seen = self._artifacts[: self._seen["artifacts"]]
        state = (seen[name].tolist() for name in Artifact._fields[5:-2])
        services = map(Services._make, seen["services"].tolist())
        return tuple(
            Artifact(*self._reader.outside(row), *rest)
            for row, *rest in zip(
                seen["row"].tolist(), *state, services, seen["performance"].tolist(), strict=True
            )
        )

    @cached_property
    def map(self) -> tuple[Sighting, ...]:
        """What the agent has seen, and when: an example of each thing in each square of 8×8 cells."""
        return self.sightings()

    def sightings(self, kind: str | None = None) -> tuple[Sighting, ...]:
        """The map's entries of one kind: terrain, resource, facility or artifact."""
        if kind is not None and kind not in _MAPPED:
            raise InputError(f"unknown kind of sighting {echo(kind)}{hint(kind, _MAPPED)}")
        if self._reader is None:  # a copy, which holds the map whole
            return tuple(sighting for sighting in self.map if kind in (None, sighting.kind))
        labels, sectors = self._reader.features, self._sectors
        known = sectors["cells"] > 0
        if kind is not None:
            known &= [label[0] == kind for label in labels]
        sector, feature = known.nonzero()
        down, across = np.divmod(sectors["cells"][known] - 1, SECTOR)
        is_resource = (feature >= Feature.RESOURCE) & (feature < Feature.FACILITY)
        columns = (
            feature,
            sectors["x"][sector] + across,
            sectors["y"][sector] + down,
            sectors["amounts"][known] * is_resource / 10,
            sectors["ticks"][known],
        )
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return tuple(
            [Sighting._make((*labels[feature], x, y, amount, tick)) for feature, x, y, amount, tick in rows]
        )

    @cached_property
    def inbox(self) -> tuple[Message, ...]:
        """Messages heard since the agent was last due."""
        return self._reader.delivered(self._self["inbox"], since=self.tick - self.briefing.macroturn)

    @cached_property
    def lessons(self) -> tuple[Lesson, ...]:
        """All that the agent has been taught."""
        return self._reader.delivered(self._self["lessons"])

    @cached_property
    def publications(self) -> tuple[Publication, ...]:
        return self._reader.board(NoteKind.PUBLICATION, self._seen["notes"])

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return self._reader.board(NoteKind.CLAIM, self._seen["notes"])

    def to_dict(self) -> dict[str, Any]:
        """Every part as JSON values. `walkable` becomes rows of "." and "#"."""
        rows = ["".join(row) for row in np.where(self.walkable, ".", "#")]
        return {part: rows if part == "walkable" else plain(getattr(self, part)) for part in self.PARTS}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, View)
            and np.array_equal(self.walkable, other.walkable)
            and all(getattr(self, part) == getattr(other, part) for part in self.PARTS if part != "walkable")
        )

    def __getstate__(self) -> dict[str, Any]:
        """A copy holds the decoded parts alone, and no way back to the world."""
        return {"_reader": None, **{part: getattr(self, part) for part in self.PARTS}}

    def __repr__(self) -> str:
        return f"<View of {self.agent} at {self.position}, tick {self.tick}>"
