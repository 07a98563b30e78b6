"""A scripted policy for read-only surveys. It uses no model and never writes."""

import re
from random import Random
from typing import Any

from swarmworld_env.policies.base import PerAgentPolicy
from swarmworld_env.repository.view import RepositoryView

MARKERS = ("FIXME", "XXX", "HACK", "except:", "eval(", "@ts-ignore")
_HIT = re.compile(r"^(.+?):(\d+): (.*)$", re.MULTILINE)
_PUBLISHED = re.compile(r"(.+?):(\d+) holds (.+)$")


class _Surveyor:
    def __init__(self, rng: Random) -> None:
        self._rng, self._markers, self._read_to = rng, rng.sample(MARKERS, len(MARKERS)), -1
        self._reviewed: set[str] = set()

    def decide(self, view: Any) -> dict[str, Any]:
        steps = [*self._review(view), *self._report(view), *self._explore(view)]
        self._read_to = view.tick - 1
        permitted = (step for step in steps if step["verb"] in view.briefing.verbs)
        return {"plan": list(permitted)[: view.briefing.plan_limit]}

    def _review(self, view: RepositoryView) -> list[dict[str, Any]]:
        """Look at the line that another agent named, and on the next turn say whether the marker is there."""
        for problem in view.problems:
            claim = _PUBLISHED.match(problem.text)
            judged = problem.author == view.agent or problem.id in self._reviewed
            if not claim or judged or problem.stances:
                continue
            path, line, marker = claim.groups()
            for seen in view.outcomes:
                if seen.path == path and seen.reason.startswith(f"lines {line}-"):
                    self._reviewed.add(problem.id)
                    stance = {"problem": problem.id, "evidence": [seen.id]}
                    if marker in seen.text.partition("\n")[0]:
                        return [{"verb": "confirm", **stance}]
                    return [{"verb": "challenge", "reason": "The line does not hold that.", **stance}]
            return [{"verb": "inspect", "node": path, "start": int(line)}]
        return []

    def _report(self, view: RepositoryView) -> list[dict[str, Any]]:
        published = {problem.text for problem in view.problems}
        findings = [
            {"verb": "publish", "text": text, "evidence": [seen.id]}
            for seen in view.outcomes
            if seen.verb == "search" and seen.tick > self._read_to
            for path, line, content in _HIT.findall(seen.text)
            for marker in MARKERS
            if marker in content and (text := f"{path}:{line} holds {marker}") not in published
        ]
        return self._rng.sample(findings, min(1, len(findings)))

    def _explore(self, view: RepositoryView) -> list[dict[str, Any]]:
        node = self._rng.choice(view.neighbourhood.nodes)
        searches = [{"verb": "search", "text": self._markers.pop()}] if self._markers else []
        return [*searches, {"verb": "inspect", "node": node.id}]


class SurveyPolicy(PerAgentPolicy):
    """Searches for `MARKERS`, publishes what it finds, checks others' findings, and wanders the graph."""

    def new_mind(self, view: Any, rng: Random) -> _Surveyor:
        return _Surveyor(rng)

    def describe(self) -> dict[str, Any]:
        return {"scripted": True}
