"""One agent: what it learns from each outing, and the order in which it plans the next."""

from random import Random

from swarmworld_env.briefing import Briefing
from swarmworld_env.policies.heuristic import archive, making, meals, neighbours, projects, recipes
from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.notebook import SERVICES, Notebook
from swarmworld_env.policies.heuristic.outing import Order, Outing, is_walkable, rounded_down
from swarmworld_env.policies.heuristic.projects import Project
from swarmworld_env.policies.heuristic.sites import Prospector
from swarmworld_env.policies.heuristic.upkeep import Caretaker, Trial
from swarmworld_env.records.designs import MAX_MASS
from swarmworld_env.records.entries import Attempt
from swarmworld_env.view import View
from swarmworld_env.view_parts import Batch

CHORES = 4
"""No chore is begun once an outing has this many actions, so that the project always moves on."""
SHORT_WAIT = 20
"""With fewer ticks than this left, the agent waits to see how a harvest or a test turned out."""
CURIOSITY = 0.25
"""The chance of exploring before a project, while some resource is still unfound."""


def _is_cut_off(view: View) -> bool:
    """A disturbance can turn the ground all around an agent unwalkable."""
    x, y = view.position
    return not any(is_walkable(view, at) for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))


class Researcher:
    def __init__(self, briefing: Briefing, rng: Random) -> None:
        self._rng = rng
        self._atlas, self._notebook = Atlas(briefing, rng), Notebook()
        self._prospector = Prospector(self._atlas, rng)
        self._archivist = archive.Archivist(self._notebook, self._atlas)
        self._diplomat = neighbours.Diplomat(self._notebook, self._atlas, rng)
        self._caretaker = Caretaker(self._notebook, self._archivist, rng)
        self._project: Project | None = None

    def listen(self, view: View) -> None:
        """Messages are delivered once, so they are read even while an outing is under way."""
        self._diplomat.listen(view)

    def research_state(self) -> dict[str, str]:
        if self._project is None:
            return {"goal": "try out a controller" if self._caretaker.trial else "explore"}
        return {"goal": f"build for {self._project.service}", "hypothesis": self._project.inspiration}

    def plan(self, view: View, results: list[tuple[Order, Attempt]]) -> list[Order]:
        for order, attempt in results:
            self._learn(order, attempt)
        if self._caretaker.is_waiting(view) or _is_cut_off(view):
            return []
        self._atlas.open(view)
        self._archivist.read(view)
        self._diplomat.take_lessons(view)
        self._notebook.see(view)

        outing = Outing(view)
        meals.eat(view, outing, self._atlas.forager)
        if outing.position == view.position and view.depot:
            neighbours.take_from_depot(view, outing, self._wishes(view, outing))
        if outing.position == view.position:
            self._diplomat.talk(view, outing, self._spare(view, outing))
        if self._caretaker.review(view, outing):
            return outing.orders
        for chore in (self._caretaker.inspect, self._archivist.publish_findings, self._caretaker.tend):
            if len(outing.orders) < CHORES:
                chore(view, outing)
        self._work(view, outing)
        return outing.orders

    def _learn(self, order: Order, attempt: Attempt) -> None:
        at, project = (attempt.x, attempt.y), self._project
        if evidence := attempt.evidence:
            self._notebook.study(evidence)
            if evidence.conditions:
                self._prospector.note(at, evidence.conditions)
        if attempt.verb == "harvest":
            self._atlas.forager.learn(at, attempt.code == "ok", attempt.tick)
        if project and attempt.code != "ok":
            project.suffer(attempt)
        if attempt.ok:
            if attempt.verb == "build" and attempt.subject and project:
                self._notebook.keep(attempt.subject)
                self._caretaker.trial = Trial(attempt.subject, SERVICES.index(project.service), attempt.tick)
                self._project = None
            return
        if attempt.code == "no_path" and "x" in order:
            self._atlas.block((order["x"], order["y"]), attempt.tick)
        elif attempt.code in ("wrong_station", "no_tester"):
            self._atlas.doubt(at)
        elif attempt.code == "out_of_reach":
            self._notebook.lose(order.get("artifact", ""))

    def _wishes(self, view: View, outing: Outing) -> dict[str, float]:
        """What the project lacks or, once its batch is mixed, what the best known recipe would."""
        if self._project and not view.batches:
            return making.shortfall(self._project, outing)
        best = [part for material in self._notebook.materials[:1] for part in material.recipe.inputs]
        lacking = {part.resource: part.mass - outing.held.get(part.resource, 0) for part in best}
        return {resource: mass for resource, mass in lacking.items() if mass > neighbours.WORTH_MOVING}

    def _spare(self, view: View, outing: Outing, mixed: bool = False) -> dict[str, float]:
        """What the agent holds that is neither for its project nor its food."""
        needed = list(self._project.formula.shares) if self._project and not (mixed or view.batches) else []
        if view.briefing.energy:
            needed += [resource.id for resource in view.briefing.resources if resource.edible]
        return {
            resource: rounded_down(min(mass, MAX_MASS))
            for resource, mass in outing.held.items()
            if mass >= neighbours.WORTH_MOVING and resource not in needed
        }

    def _begin_project(self, view: View, outing: Outing) -> Project | None:
        """None if the agent had better explore first."""
        atlas, rng, briefing = self._atlas, self._rng, view.briefing
        held = [resource for resource, mass in outing.held.items() if mass >= neighbours.WORTH_MOVING]
        resources = list(dict.fromkeys([*atlas.forager.obtainable(view), *held]))
        unfound = 1 - len(resources) / len(briefing.resources)
        if not resources or not atlas.operations or rng.random() < CURIOSITY * unfound:
            return None
        service = projects.neglected_service(self._notebook, archive.claimed_services(view), rng)
        archive.claim(view, outing, service)
        project = projects.conceive(service, self._notebook, resources, atlas.operations, briefing, rng)
        if held and sum(making.shortfall(project, outing).values()) > outing.room:
            project.formula = recipes.using_up(project.formula, max(held, key=outing.held.__getitem__))
        return project

    def _work(self, view: View, outing: Outing) -> None:
        batch = view.batches[0] if view.batches else None
        if self._project is None or (self._project.hopeless and not batch):
            self._project = self._begin_project(view, outing)
        if self._project is None:
            making.explore(view, outing, self._atlas)
        elif self._make(view, outing, self._project, batch):
            self._build(view, outing, self._project)

    def _make(self, view: View, outing: Outing, project: Project, batch: Batch | None) -> bool:
        """Bring the batch as far as its test. Returns whether there is time to go on and build."""
        atlas, rng = self._atlas, self._rng
        if batch and batch.tested:
            return True
        if batch:
            steps = [step.operation for step in batch.recipe.steps[batch.steps_done :]]
        elif making.gather(view, outing, project, atlas) and making.reach_station(
            view, outing, project, atlas, rng
        ):
            if outing.harvested and outing.ticks_left < SHORT_WAIT:
                return False
            if not making.formulate(view, outing, project):
                return False
            steps = [operation for operation, _ in project.formula.steps]
        else:
            return False
        if not (making.process(view, outing, steps, atlas) and making.test(view, outing, project, atlas)):
            return False
        if outing.position in atlas.stations and atlas.stations[outing.position].has_depot:
            neighbours.leave_in_depot(view, outing, self._spare(view, outing, mixed=True))
        if outing.ticks_left >= SHORT_WAIT and outing.actions_left >= 3:
            return True
        self._diplomat.ask(view, outing, self._wishes(view, outing), project.service)
        return False

    def _build(self, view: View, outing: Outing, project: Project) -> None:
        project.site = self._prospector.choose(view, project, outing.position)
        making.build(view, outing, project, project.site)
        self._diplomat.ask(view, outing, self._wishes(view, outing), project.service)
