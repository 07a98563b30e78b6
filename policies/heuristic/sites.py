"""Choosing where to build."""

from random import Random

from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.hunches import SITE_FOR
from swarmworld_env.policies.heuristic.outing import Point, steps_between
from swarmworld_env.policies.heuristic.projects import Project
from swarmworld_env.records.entries import Conditions
from swarmworld_env.view import View

FURTHEST = 45
"""The most steps that a batch is carried."""


class Prospector:
    """Remembers the most promising cell that it has stood on for each service."""

    def __init__(self, atlas: Atlas, rng: Random) -> None:
        self._atlas, self._rng = atlas, rng
        self._best: dict[str, tuple[float, Point]] = {}

    def note(self, at: Point, conditions: Conditions) -> None:
        for service, (field, sign) in SITE_FOR.items():
            promise = sign * getattr(conditions, field)
            if service not in self._best or promise > self._best[service][0]:
                self._best[service] = promise, at

    def choose(self, view: View, project: Project, start: Point) -> Point:
        """Keep to the project's site, or step aside if it turns out to be taken."""
        near = project.site or self._area(project, start)
        # An artifact that the treatment hides shows only in that the agent stands there and has not built.
        taken = near == view.position or any((one.x, one.y) == near for one in view.artifacts)
        if project.site and not taken and self._atlas.can_go(view, near):
            return near
        return self._free_cell(view, near) or self._free_cell(view, start) or start

    def _area(self, project: Project, start: Point) -> Point:
        """Beside the artifact that the project varies, where the fields look right, or somewhere untried."""
        rng = self._rng
        options = [((start[0] + rng.randint(-12, 12), start[1] + rng.randint(-12, 12)), 1.0)]
        if project.model:
            options.append((project.model.at, 4.0))
        if project.service in self._best:
            options.append((self._best[project.service][1], 1.5))
        within_reach = [option for option in options if steps_between(start, option[0]) <= FURTHEST]
        places: list[Point] = [at for at, _ in within_reach]
        return rng.choices(places, [weight for _, weight in within_reach])[0]

    def _free_cell(self, view: View, near: Point) -> Point | None:
        """A cell close to another that, as far as the agent can see, holds no artifact."""
        taken = {near, *((artifact.x, artifact.y) for artifact in view.artifacts)}
        for attempt in range(24):
            spread = 3 + attempt // 8
            at = near[0] + self._rng.randint(-spread, spread), near[1] + self._rng.randint(-spread, spread)
            if at not in taken and self._atlas.can_go(view, at):
                return at
        return None
