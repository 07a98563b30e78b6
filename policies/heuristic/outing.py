"""A plan in the making, with where it leaves the agent and what the agent will then hold."""

from typing import Any

from swarmworld_env.engine.constants import GRAMS, REPAIR_MASS
from swarmworld_env.view import View
from swarmworld_env.view_parts import Artifact

Point = tuple[int, int]
Order = dict[str, Any]
"""An action in its dict form."""

USUAL_ACTIONS = 12
USUAL_TICKS = 50
"""An outing is never smaller than this. Under a tighter protocol it is sent in pieces."""


def steps_between(one: Point, other: Point) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def reach_between(one: Point, other: Point) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def is_walkable(view: View, at: Point) -> bool:
    x, y = at
    return 0 <= x < view.briefing.width and 0 <= y < view.briefing.height and view.walkable.item(y, x)


def rounded_down(mass: float) -> float:
    """To a hundredth, so that the agent never names more than it holds."""
    return int(mass * 100 + 1e-6) / 100


class Outing:
    """Times are the least possible, so a plan overruns rather than idles. What is left is planned afresh."""

    def __init__(self, view: View) -> None:
        self._briefing = view.briefing
        self.orders: list[Order] = []
        self.position = view.position
        self.held = dict(view.inventory)
        self.harvested = False
        """If so, `held` is a hope: somebody else may get to the deposit first."""
        self.actions_left = max(USUAL_ACTIONS, view.briefing.plan_limit)
        self.ticks_left = max(USUAL_TICKS, view.briefing.macroturn)

    @property
    def open(self) -> bool:
        return self.actions_left > 0 and self.ticks_left > 0

    @property
    def room(self) -> float:
        return self._briefing.inventory - sum(self.held.values())

    def do(self, verb: str, **fields: Any) -> None:
        if self.open:
            self.orders.append({"verb": verb, **fields})
        self.actions_left -= 1
        self.ticks_left -= 1

    def walk(self, goal: Point) -> None:
        if goal != self.position:
            self.do("move_to", x=goal[0], y=goal[1])
            self.ticks_left -= steps_between(self.position, goal) - 1
            self.position = goal

    def approach(self, goal: Point) -> None:
        if reach_between(self.position, goal) > 1:
            self.walk(goal)

    def harvest(self, resource: str, amount: float) -> None:
        self.do("harvest", amount=amount)
        self.harvested = True
        self.ticks_left -= int(amount / self._briefing.harvest_rate)
        self.gain(resource, amount)

    def withdraw(self, resource: str, amount: float) -> None:
        self.do("withdraw", resource=resource, amount=amount)
        self.gain(resource, amount)

    def part_with(self, verb: str, resource: str, amount: float, **fields: Any) -> None:
        self.do(verb, resource=resource, amount=amount, **fields)
        self.gain(resource, -amount)

    def repair(self, artifact: Artifact) -> None:
        """It takes some of the most plentiful matter or, lacking that, much of the artifact's reserve."""
        plentiful = max(self.held, key=self.held.__getitem__, default="")
        has_matter = self.held.get(plentiful, 0) >= REPAIR_MASS / GRAMS
        if has_matter or artifact.reserve > 0.5:
            self.approach((artifact.x, artifact.y))
            self.do("repair", artifact=artifact.id)
        if has_matter:
            self.gain(plentiful, -REPAIR_MASS / GRAMS)

    def gain(self, resource: str, amount: float) -> None:
        self.held[resource] = self.held.get(resource, 0.0) + amount
