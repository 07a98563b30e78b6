"""Where the stations are, by the agent's own map and by hearsay, and where it has yet to look."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from swarmworld_env.briefing import Briefing
from swarmworld_env.engine.constants import SECTOR
from swarmworld_env.policies.heuristic.foraging import Forager
from swarmworld_env.policies.heuristic.outing import Point, is_walkable, steps_between
from swarmworld_env.policies.heuristic.phrases import Tip
from swarmworld_env.records.designs import Recipe
from swarmworld_env.view import View

LEG = 24
"""The length of one leg of an exploration."""
CLOSE = 10
"""With a station this near, the map is not searched for a nearer one."""
BLOCKED_FOR = 200


class Station(NamedTuple):
    tip: Tip
    operations: tuple[str, ...]
    tests: bool
    has_depot: bool


class Atlas:
    """Decoding the map is the dearest part of a decision, so each kind of entry is read only on demand."""

    def __init__(self, briefing: Briefing, rng: Random) -> None:
        kinds = ("terrain", briefing.terrains), ("facility", briefing.facilities)
        self._places = {
            (kind, place.id): place
            for kind, places in kinds
            for place in places
            if place.walkable and (place.tests or (place.workspace and place.operations))
        }
        self.operations = tuple(
            dict.fromkeys(operation for place in self._places.values() for operation in place.operations)
        )
        self.forager, self._rng = Forager(rng), rng
        self.stations: dict[Point, Station] = {}
        self._blocked: dict[Point, int] = {}
        self._surveyed: set[tuple[int, int]] = set()
        self._read: list[str] = []

    def open(self, view: View) -> None:
        """Begin an outing."""
        self.forager.open(view)
        self._blocked = {at: until for at, until in self._blocked.items() if until > view.tick}
        self._read = []

    def hear(self, view: View, tips: Iterable[Tip]) -> None:
        for tip in tips:
            if tip.kind == "resource":
                self.forager.hear(tip)
            elif tip.at not in self.stations:
                self._add(view, tip)

    def block(self, at: Point, tick: int) -> None:
        """No path leads there."""
        self._blocked[at] = tick + BLOCKED_FOR
        self.forager.learn(at, False, tick)
        self.doubt(at)

    def doubt(self, at: Point) -> None:
        """Forget a station that did not work. The agent's own map restores a real one."""
        self.stations.pop(at, None)

    def can_go(self, view: View, at: Point) -> bool:
        return at not in self._blocked and is_walkable(view, at)

    def _add(self, view: View, tip: Tip) -> None:
        known, place = self.stations.get(tip.at), self._places.get(tip[:2])
        if (
            place
            and (known is None or (known.tip.kind, tip.kind) == ("terrain", "facility"))
            and self.can_go(view, tip.at)
        ):
            operations = place.operations if place.workspace else ()
            self.stations[tip.at] = Station(tip, operations, place.tests, place.workspace)

    def _read_map(self, view: View, kind: str) -> None:
        """Enter the map's facilities, or its terrain."""
        if kind in self._read:
            return
        self._read.append(kind)
        for _, name, x, y, _, _ in view.sightings(kind):
            self._surveyed.add((x // SECTOR, y // SECTOR))
            if (kind, name) in self._places:
                self._add(view, Tip(kind, name, (x, y)))

    def _nearest(self, operation: str | None, start: Point) -> Station | None:
        x, y = start
        able = [
            (abs(at[0] - x) + abs(at[1] - y), at)
            for at, station in self.stations.items()
            if (station.tests if operation is None else operation in station.operations)
        ]
        return self.stations[min(able)[1]] if able else None

    def station(self, view: View, operation: str | None, start: Point) -> Station | None:
        """The nearest known place for an operation or, given None, for a test."""
        station = self._nearest(operation, start)
        if station is None or steps_between(start, station.tip.at) > CLOSE:
            self._read_map(view, "facility")
            station = self._nearest(operation, start)
        if station is None:
            self._read_map(view, "terrain")
            station = self._nearest(operation, start)
        return station

    def workable(self) -> list[str]:
        """The operations that the agent knows a place for."""
        return list(dict.fromkeys(name for station in self.stations.values() for name in station.operations))

    def directions(self, view: View, recipe: Recipe | None) -> tuple[Tip, ...]:
        """Where the agent would go to make and test a recipe or, given None, for anything at all."""
        resources = [part.resource for part in recipe.inputs] if recipe else self.forager.obtainable(view)
        operations = [step.operation for step in recipe.steps] if recipe else self.operations
        if not self.stations:
            self._read_map(view, "facility")
        stations = (self._nearest(operation, view.position) for operation in (*operations, None))
        tips = dict.fromkeys(station.tip for station in stations if station)
        return (*tips, *self.forager.directions(view, resources))

    def route(self, view: View, start: Point) -> Iterator[Point]:
        """Waypoints that lead through squares not yet seen."""
        self._read_map(view, "terrain")
        planned, briefing = set(self._surveyed), view.briefing

        def squares(goal: Point) -> set[tuple[int, int]]:
            (x, y), east, south = start, goal[0] - start[0], goal[1] - start[1]
            return {((x + east * k // 3) // SECTOR, (y + south * k // 3) // SECTOR) for k in (1, 2, 3)}

        def promise(goal: Point) -> float:
            return len(squares(goal) - planned) - abs(steps_between(start, goal) - LEG) / LEG

        def around(middle: int, side: int) -> int:
            """Nothing is gained by walking nearer the edge than the agent can see."""
            far = middle + int(self._rng.uniform(-LEG, LEG))
            return min(side - 1 - briefing.sight, max(briefing.sight, far))

        while True:
            candidates = [
                (around(start[0], briefing.width), around(start[1], briefing.height)) for _ in range(6)
            ]
            goal = max((at for at in candidates if self.can_go(view, at)), key=promise, default=start)
            if goal == start:
                return
            planned |= squares(goal)
            yield goal
            start = goal
