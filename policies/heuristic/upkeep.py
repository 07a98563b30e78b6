"""Work on artifacts that already stand, whoever built them: inspection, repair and new controllers."""

from random import Random
from typing import NamedTuple

from swarmworld_env.policies.heuristic import controllers, projects
from swarmworld_env.policies.heuristic.archive import Archivist
from swarmworld_env.policies.heuristic.making import reprogram
from swarmworld_env.policies.heuristic.notebook import SERVICES, Notebook
from swarmworld_env.policies.heuristic.outing import Outing, reach_between, steps_between
from swarmworld_env.records.entries import Listing
from swarmworld_env.view import View
from swarmworld_env.view_parts import Artifact

SETTLING = 18
"""Ticks before a reading is trusted: a service is reported as its mean over the last 16."""
STALE = 200
"""Ticks after which a leader is worth inspecting again."""
DETOUR = 10
HURT = 0.75
VALUED = 0.7
FAILING = 0.4
"""Artifacts are judged by their standing: 1 for the best known in some service."""
TRIAL_CHANCE = 0.3
RENOVATION_CHANCE = 0.25


class Trial(NamedTuple):
    """One of the agent's artifacts, which it stands beside to see how a controller does."""

    artifact: str
    service: int
    began: int
    fallback: Listing | None = None
    to_beat: float = 0.0


class Caretaker:
    def __init__(self, notebook: Notebook, archivist: Archivist, rng: Random) -> None:
        self._notebook, self._archivist, self._rng = notebook, archivist, rng
        self.trial: Trial | None = None

    def is_waiting(self, view: View) -> bool:
        """Whether it is too early to judge the trial, and the next decision comes soon enough to wait for."""
        return bool(self.trial and view.tick - self.trial.began < SETTLING >= view.briefing.macroturn)

    def review(self, view: View, outing: Outing) -> bool:
        """Undo a change that did harm, or begin to try another. Returns whether the agent should stay."""
        trial, self.trial = self.trial, None
        artifact = next((one for one in view.artifacts if trial and one.id == trial.artifact), None)
        if trial is None or artifact is None or view.tick - trial.began < SETTLING:
            return False
        reading, program = artifact.services[trial.service], self._notebook.own[artifact.id].program
        if trial.fallback and reading < trial.to_beat:
            outing.approach((artifact.x, artifact.y))
            reprogram(view, outing, artifact.id, trial.fallback.lines, None)
        elif program and self._rng.random() < TRIAL_CHANCE:
            lines = controllers.vary(
                program.lines, SERVICES[trial.service], artifact.reserve, view.briefing, self._rng
            )
            outing.approach((artifact.x, artifact.y))
            reprogram(view, outing, artifact.id, lines, program)
            self.trial = Trial(artifact.id, trial.service, view.tick + len(outing.orders), program, reading)
        return self.trial is not None

    def inspect(self, view: View, outing: Outing) -> None:
        """Inspect the nearest artifact that leads or is the agent's own, and has not lately been."""
        leaders = [one for ranked in self._notebook.leaders for one in ranked[:2]]
        due = [one for one in leaders if one.inspected is None or view.tick - one.inspected > STALE]
        due += [one for one in self._notebook.own.values() if view.tick - one.measured > STALE / 2]
        near = [one for one in due if one.alive and steps_between(outing.position, one.at) <= DETOUR]
        if not near:
            return
        specimen = min(near, key=lambda one: steps_between(outing.position, one.at))
        in_sight = specimen.measured == view.tick
        (outing.approach if in_sight else outing.walk)(specimen.at)
        outing.do("inspect", artifact=specimen.id)
        if in_sight:
            self._archivist.report(view, outing, specimen, "last")

    def tend(self, view: View, outing: Outing) -> None:
        """Repair one valued artifact in sight, or else try a better controller on one that is failing."""
        standing = self._notebook.standing
        hurt = [
            one
            for one in view.artifacts
            if one.health < HURT and standing(one.services) > VALUED * max(one.health, 0.5)
        ]
        if hurt:
            self._repair(outing, min(hurt, key=lambda one: one.health))
        elif view.artifacts and self._rng.random() < RENOVATION_CHANCE:
            artifact = self._rng.choice(view.artifacts)
            if standing(artifact.services) < FAILING and artifact.health > HURT:
                self._renovate(view, outing, artifact)

    def _repair(self, outing: Outing, artifact: Artifact) -> None:
        for _ in range(1 if artifact.health > HURT / 2 else 2):
            outing.repair(artifact)

    def _renovate(self, view: View, outing: Outing, artifact: Artifact) -> None:
        at = artifact.x, artifact.y
        if any(reach_between(at, (other.x, other.y)) <= 1 for other in view.agents):
            return  # somebody may be trying it out
        promise = [
            0.1 + value / best for value, best in zip(artifact.services, self._notebook.bests, strict=True)
        ]
        service = self._rng.choices(SERVICES, promise)[0]
        outing.approach(at)
        reprogram(
            view,
            outing,
            artifact.id,
            *projects.controller(service, None, self._notebook, view.briefing, self._rng),
        )
