"""Where things are, from the agent's own map and from what it was told."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from swarmworld_env.briefing import Briefing
from swarmworld_env.policies.heuristic.outing import Point, steps_between
from swarmworld_env.records.designs import Recipe
from swarmworld_env.view import View

SQUARE = 8  # the side of a square of the agent's map
HEARSAY_MASS = 2.0
"""What is expected of a deposit that the agent has only heard of."""
MAX_HEARSAY = 48
REGROWTH_WAIT = 200
LEG = 24
"""The length of one leg of an exploration."""
SHORTFALL_STEPS = 12
"""How much further it is worth walking for each unit of mass that a nearer deposit lacks."""

Deposits = dict[str, dict[Point, float]]


class Tip(NamedTuple):
    kind: str  # resource, facility or terrain
    name: str
    at: Point


class Station(NamedTuple):
    tip: Tip
    operations: tuple[str, ...]
    tests: bool


class Atlas:
    """Decoding the map is the dearest part of a decision, so each kind of entry is read only on demand."""

    def __init__(self, briefing: Briefing) -> None:
        kinds = ("terrain", briefing.terrains), ("facility", briefing.facilities)
        self._places = {
            (kind, place.id): place
            for kind, places in kinds
            for place in places
            if place.walkable and (place.tests or (place.workspace and place.operations))
        }
        self._resources = tuple(resource.id for resource in briefing.resources)
        self.operations = tuple(
            dict.fromkeys(operation for place in self._places.values() for operation in place.operations)
        )
        self._stations: dict[Point, Station] = {}
        self._hearsay: dict[Point, str] = {}
        self._avoided: dict[Point, int] = {}
        self._deposits: Deposits | None = None
        self._surveyed: dict[tuple[int, int], None] = {}
        self._terrain_read = -1

    def open(self, view: View) -> None:
        """Begin a decision."""
        self._deposits = None
        self._avoided = {at: until for at, until in self._avoided.items() if until > view.tick}

    def hear(self, view: View, tips: Iterable[Tip]) -> None:
        for tip in tips:
            if not self.can_go(view, tip.at):
                continue
            if tip.kind != "resource":
                if tip.at not in self._stations:
                    self._add_station(tip)
            elif tip.name in self._resources:
                self._hearsay[tip.at] = tip.name
                if len(self._hearsay) > MAX_HEARSAY:
                    del self._hearsay[next(iter(self._hearsay))]

    def avoid(self, at: Point, tick: int) -> None:
        """The place was bare, out of reach or not what it was said to be."""
        self._avoided[at] = tick + REGROWTH_WAIT
        self._hearsay.pop(at, None)
        self.doubt(at)

    def doubt(self, at: Point) -> None:
        """Forget a station. The agent's own map restores a real one."""
        self._stations.pop(at, None)

    def can_go(self, view: View, at: Point) -> bool:
        x, y = at
        inside = 0 <= x < view.briefing.width and 0 <= y < view.briefing.height
        return inside and at not in self._avoided and view.walkable.item(y, x)

    def deposits(self, view: View) -> Deposits:
        """By resource, the mass expected at each place. Callers deduct what they plan to take."""
        if self._deposits is None:
            self._deposits = {}
            told = [(name, at, HEARSAY_MASS) for at, name in self._hearsay.items()]
            seen = [(name, (x, y), mass) for _, name, x, y, mass, _ in view.sightings("resource")]
            walkable = view.walkable.item
            for name, at, mass in told + seen:
                if mass >= 0.3 and at not in self._avoided and walkable(at[1], at[0]):
                    self._deposits.setdefault(name, {})[at] = mass
        return self._deposits

    def source(self, view: View, resource: str, start: Point, wanted: float) -> Point | None:
        known = self.deposits(view).get(resource, {})
        return min(
            known,
            key=lambda at: steps_between(start, at) + SHORTFALL_STEPS * max(0.0, wanted - known[at]),
            default=None,
        )

    def _add_station(self, tip: Tip) -> None:
        if place := self._places.get(tip[:2]):
            self._stations[tip.at] = Station(tip, place.operations if place.workspace else (), place.tests)

    def read_stations(self, view: View) -> None:
        for kind, name, x, y, _, _ in view.sightings("facility"):
            known = self._stations.get((x, y))
            if (known is None or known.tip.name != name) and self.can_go(view, (x, y)):
                self._add_station(Tip(kind, name, (x, y)))

    def read_terrain(self, view: View) -> None:
        if self._terrain_read == view.tick:
            return
        self._terrain_read = view.tick
        for kind, name, x, y, _, _ in view.sightings("terrain"):
            self._surveyed[x // SQUARE, y // SQUARE] = None
            if (kind, name) in self._places and (x, y) not in self._stations and self.can_go(view, (x, y)):
                self._add_station(Tip(kind, name, (x, y)))

    def station(self, operation: str | None, start: Point) -> Station | None:
        """The nearest known place for an operation or, given None, for a test."""
        able = (
            station
            for station in self._stations.values()
            if (station.tests if operation is None else operation in station.operations)
        )
        return min(able, key=lambda station: steps_between(start, station.tip.at), default=None)

    def workable(self) -> list[str]:
        """The operations that the agent knows a place for."""
        return list(dict.fromkeys(name for station in self._stations.values() for name in station.operations))

    def is_station(self, at: Point) -> bool:
        return at in self._stations

    def has_depot(self, at: Point) -> bool:
        return at in self._stations and self._places[self._stations[at].tip[:2]].workspace

    def directions(
        self, view: View, resources: Iterable[str], operations: Iterable[str | None]
    ) -> tuple[Tip, ...]:
        """Where the agent would go for these."""
        stations = (self.station(operation, view.position) for operation in operations)
        tips = list(dict.fromkeys(station.tip for station in stations if station))
        for resource in resources:
            if at := self.source(view, resource, view.position, HEARSAY_MASS):
                tips.append(Tip("resource", resource, at))
        return tuple(tips)

    def directions_for(self, view: View, recipe: Recipe) -> tuple[Tip, ...]:
        operations = [*(step.operation for step in recipe.steps), None]
        return self.directions(view, (part.resource for part in recipe.inputs), operations)

    def landmarks(self, view: View) -> tuple[Tip, ...]:
        return self.directions(view, self._resources, [*self.operations, None])

    def route(self, view: View, start: Point, rng: Random) -> Iterator[Point]:
        """Waypoints that lead through squares not yet seen."""
        self.read_terrain(view)
        planned = dict(self._surveyed)
        width, height = view.briefing.width, view.briefing.height

        def promise(goal: Point) -> float:
            (x, y), east, south = start, goal[0] - start[0], goal[1] - start[1]
            squares = [((x + east * k // 3) // SQUARE, (y + south * k // 3) // SQUARE) for k in (1, 2, 3)]
            return len(set(squares).difference(planned)) - abs(steps_between(start, goal) - LEG) / LEG

        while True:
            # Nothing is gained by walking nearer the edge than the agent can see.
            margin = view.briefing.sight
            candidates = [
                (
                    min(width - 1 - margin, max(margin, start[0] + int(rng.uniform(-LEG, LEG)))),
                    min(height - 1 - margin, max(margin, start[1] + int(rng.uniform(-LEG, LEG)))),
                )
                for _ in range(6)
            ]
            goal = max((at for at in candidates if self.can_go(view, at)), key=promise, default=None)
            if goal is None or goal == start:
                return
            planned[goal[0] // SQUARE, goal[1] // SQUARE] = None
            yield goal
            start = goal
