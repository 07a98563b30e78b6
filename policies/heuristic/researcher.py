"""One agent: what it learns from each outing, and the order in which it plans the next."""

from random import Random

from swarmworld_env.briefing import Briefing
from swarmworld_env.policies.heuristic import making, projects
from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.notebook import Notebook
from swarmworld_env.policies.heuristic.outing import Order, Outing
from swarmworld_env.policies.heuristic.projects import Project
from swarmworld_env.policies.heuristic.sites import Prospector
from swarmworld_env.records.entries import Attempt
from swarmworld_env.view import View


class Researcher:
    def __init__(self, briefing: Briefing, rng: Random) -> None:
        self._rng = rng
        self._atlas, self._notebook = Atlas(briefing), Notebook()
        self._prospector = Prospector(self._atlas, rng)
        self._project: Project | None = None

    def listen(self, view: View) -> None:
        """Messages are delivered once, so they are read even while an outing is under way."""

    def research_state(self) -> dict[str, str]:
        return {"goal": self._project.service if self._project else "explore"}

    def plan(self, view: View, results: list[tuple[Order, Attempt]]) -> list[Order]:
        for order, attempt in results:
            self._learn(order, attempt)
        self._atlas.open(view)
        self._notebook.see(view.artifacts, view.tick)
        self._notebook.rank()
        outing = Outing(view)
        self._work(view, outing)
        return outing.orders

    def _learn(self, order: Order, attempt: Attempt) -> None:
        at, project = (attempt.x, attempt.y), self._project
        if evidence := attempt.evidence:
            self._notebook.study(evidence)
            if evidence.conditions:
                self._prospector.note(at, evidence.conditions)
        if attempt.verb == "build" and attempt.ok and attempt.subject:
            self._notebook.keep(attempt.subject)
            self._project = None
        elif attempt.code == "no_path":
            self._atlas.avoid((order["x"], order["y"]), attempt.tick)
        elif attempt.code == "nothing_here":
            self._atlas.avoid(at, attempt.tick)
        elif attempt.code in ("wrong_station", "no_tester"):
            self._atlas.doubt(at)
        if project is None:
            return
        if attempt.code in ("no_path", "nothing_here", "not_held", "no_such_station"):
            project.setbacks += 1
        if attempt.code in ("no_path", "occupied", "blocked"):
            project.site = None
        elif attempt.code == "too_thin":
            project.shrink()

    def _work(self, view: View, outing: Outing) -> None:
        atlas, rng = self._atlas, self._rng
        if self._project is None or (self._project.setbacks > 3 * making.PATIENCE and not view.batches):
            resources = list(dict.fromkeys([*atlas.deposits(view), *view.inventory]))
            if not resources or not atlas.operations:
                making.explore(view, outing, atlas, rng)
                return
            service = projects.neglected_service(self._notebook, (), rng)
            self._project = projects.conceive(
                service, self._notebook, resources, atlas.operations, view.briefing, rng
            )
        project = self._project
        batch = view.batches[0] if view.batches else None
        if batch is None and not making.gather(view, outing, project, atlas):
            return
        atlas.read_stations(view)
        if batch:
            steps = [step.operation for step in batch.recipe.steps[batch.steps_done :]]
        elif making.formulate(view, outing, project, atlas, rng):
            steps = [operation for operation, _ in project.formula.steps]
        else:
            return
        if not making.process(view, outing, steps, atlas, rng):
            return
        if not (batch and batch.tested) and not making.test(view, outing, project, atlas, rng):
            return
        project.site = project.site or self._prospector.choose(view, project, outing.position)
        making.build(view, outing, project, project.site)
