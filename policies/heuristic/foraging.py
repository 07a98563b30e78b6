"""Where to harvest, from the agent's map, from what it was told, and from how its last trips went."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from swarmworld_env.policies.heuristic.outing import (
    Outing,
    Point,
    is_walkable,
    reach_between,
    rounded_down,
)
from swarmworld_env.policies.heuristic.phrases import Tip
from swarmworld_env.view import View

LEAST = 0.3
PLENTY = 3.0
HEARSAY_MASS = 1.5
"""What is expected of a deposit that the agent has only heard of."""
MAX_HEARSAY = 48
REGROWTH_WAIT = 300
SHORTFALL_STEPS = 12
"""How much further it is worth walking for each unit of mass that a nearer deposit lacks."""
STALENESS = 0.04
"""Likewise for each tick by which a sighting is fresher."""
SCARCE_AFTER = 3
"""Disappointing harvests in a row before a resource is done without for a while."""


_Deposit = tuple[float, float]
"""The mass expected, and how many steps its uncertainty is worth."""


class _Trip(NamedTuple):
    resource: str
    deposit: Point
    aim: str  # "seen", or for a deposit out of sight "exact" or "beside"


class Forager:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._hearsay: dict[Point, str] = {}
        self._shunned: dict[Point | str, int] = {}  # places and resources, until a tick
        self._deposits: dict[str, dict[Point, _Deposit]] | None = None
        self._looked = False
        self._trips: dict[Point, _Trip] = {}
        self._misses: Counter[str] = Counter()
        self._tally: Counter[tuple[str, bool]] = Counter()

    def open(self, view: View) -> None:
        """Begin an outing."""
        self._deposits, self._looked, self._trips = None, False, {}
        self._shunned = {what: until for what, until in self._shunned.items() if until > view.tick}

    def hear(self, tip: Tip) -> None:
        """Few tips are ever needed, so they are checked only then."""
        self._hearsay[tip.at] = tip.name
        if len(self._hearsay) > MAX_HEARSAY:
            del self._hearsay[next(iter(self._hearsay))]

    def learn(self, at: Point, as_hoped: bool, tick: int) -> None:
        """Take in how a trip to this cell went."""
        trip = self._trips.pop(at, None)
        if trip is None:
            return
        self._hearsay.pop(trip.deposit, None)
        self._tally[trip.aim, as_hoped] += 1
        self._misses[trip.resource] = 0 if as_hoped else self._misses[trip.resource] + 1
        if not as_hoped:
            self._shunned[trip.deposit] = tick + REGROWTH_WAIT
        if self._misses[trip.resource] >= SCARCE_AFTER:
            self._shunned[trip.resource] = tick + REGROWTH_WAIT

    def _known(self, view: View) -> dict[str, dict[Point, _Deposit]]:
        """The map is dear to decode, so it is read on demand.

        Whoever gave a tip has usually been there since, so tips serve only for what the agent has never seen.
        """
        if self._deposits is None:
            known = self._deposits = {}
            self._note(
                view, [(name, (x, y), mass, tick) for _, name, x, y, mass, tick in view.sightings("resource")]
            )
            unseen = [resource.id for resource in view.briefing.resources if resource.id not in known]
            told = [
                (name, at, HEARSAY_MASS, view.tick)
                for at, name in self._hearsay.items()
                if name in unseen and is_walkable(view, at)
            ]
            self._note(view, told)
        return self._deposits

    def _note(self, view: View, sightings: Iterable[tuple[str, Point, float, int]]) -> None:
        known, shunned, walkable, now = self._known(view), self._shunned, view.walkable.item, view.tick
        for name, at, mass, tick in sightings:
            if mass >= LEAST and at not in shunned and walkable(at[1], at[0]):
                known.setdefault(name, {})[at] = mass, (now - tick) * STALENESS

    def _look(self, view: View) -> None:
        """The map keeps one cell in a square, while the eye sees them all."""
        self._looked = True
        for places in self._known(view).values():
            for at in [at for at in places if reach_between(at, view.position) <= view.briefing.sight]:
                del places[at]
        self._note(view, [(one.resource, one[:2], one.mass, view.tick) for one in view.cells if one.resource])

    def obtainable(self, view: View) -> list[str]:
        return [name for name, places in self._known(view).items() if places and name not in self._shunned]

    def _best(self, view: View, resource: str, start: Point, wanted: float) -> Point | None:
        x, y = start
        costs = [
            (
                abs(at[0] - x) + abs(at[1] - y) + doubt + (mass < wanted) * SHORTFALL_STEPS * (wanted - mass),
                at,
            )
            for at, (mass, doubt) in self._known(view).get(resource, {}).items()
        ]
        return min(costs)[1] if costs else None

    def source(self, view: View, resource: str, start: Point, wanted: float) -> Point | None:
        best = self._best(view, resource, start, wanted)
        if best and not self._looked and reach_between(view.position, best) <= view.briefing.sight:
            self._look(view)
            return self._best(view, resource, start, wanted)
        return best

    def directions(self, view: View, resources: Iterable[str]) -> list[Tip]:
        """At first hand only, since a rumour passed on would outlive its deposit."""
        places = ((resource, self._best(view, resource, view.position, PLENTY)) for resource in resources)
        return [Tip("resource", resource, at) for resource, at in places if at and at not in self._hearsay]

    def _success_rate(self, aim: str) -> float:
        return (self._tally[aim, True] + 1) / (self._tally[aim, True] + self._tally[aim, False] + 2)

    def fetch(self, view: View, outing: Outing, resource: str, deposit: Point, wanted: float) -> float:
        """Walk to a deposit and harvest. Returns the mass hoped for.

        Everybody's map marks the same richest cell, so in a crowd a cell beside it is the better bet. Where
        deposits lie scattered it is the worse. The agent does whichever has served it better.
        """
        at, aim, rng = deposit, "seen", self._rng
        if reach_between(view.position, deposit) > view.briefing.sight:
            aim = max(("exact", "beside"), key=self._success_rate)
        if aim == "beside":
            beside = deposit[0] + rng.randint(-1, 1), deposit[1] + rng.randint(-1, 1)
            at = beside if is_walkable(view, beside) else deposit
        amount = max(0.01, rounded_down(min(wanted, self._known(view)[resource].pop(deposit)[0])))
        self._trips[at] = _Trip(resource, deposit, aim)
        outing.walk(at)
        outing.harvest(resource, amount)
        return amount
