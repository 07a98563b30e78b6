"""What an agent has learnt of materials and artifacts. Only measurements enter it, never claims."""

from dataclasses import dataclass
from operator import itemgetter, truediv
from typing import Any, NamedTuple

from swarmworld_env.policies.heuristic.outing import Point, reach_between
from swarmworld_env.records.designs import Geometry, Recipe
from swarmworld_env.records.entries import Evidence, Listing, Publication, Services
from swarmworld_env.view import View

SERVICES = Services._fields
LEADERS = 3
MATERIALS = 6
NOTICEABLE = 0.01
GROWTH = 0.1
OWN = 6


class Material(NamedTuple):
    recipe: Recipe
    utility: float
    evidence: str | None  # its test, if the agent may cite it
    source: Publication | None


@dataclass(slots=True)
class Specimen:
    """An artifact. Sight shows its shape and services; the rest takes evidence."""

    id: str
    at: Point
    geometry: Geometry
    services: tuple[float, ...] = (0.0,) * len(SERVICES)
    measured: int = -1
    maturity: float = 0.0
    reserve: float | None = None
    alive: bool = True
    recipe: Recipe | None = None
    program: Listing | None = None
    studied: int | None = None  # the tick of the newest evidence
    inspected: int | None = None
    evidence: str | None = None  # an inspection that the agent may cite
    source: Publication | None = None

    def measure(self, services: tuple[float, ...], maturity: float, tick: int) -> None:
        """Weather moves every reading, so a new one is averaged with the old, unless it has grown since."""
        if tick <= self.measured:
            return
        if self.measured >= 0 and maturity < self.maturity + GROWTH:
            services = tuple([(old + new) / 2 for old, new in zip(self.services, services, strict=True)])
        self.services, self.maturity, self.measured = services, maturity, tick


class Notebook:
    def __init__(self) -> None:
        self.specimens: dict[str, Specimen] = {}
        self.materials: list[Material] = []
        """The best tested recipes, best first."""
        self.leaders: list[list[Specimen]] = [[] for _ in SERVICES]
        """For each service, the best artifacts known, best first."""
        self.bests = [NOTICEABLE] * len(SERVICES)
        self.own: dict[str, Specimen] = {}
        self._changed = False

    def see(self, view: View) -> None:
        """Measure the artifacts in sight that are known or could lead, and rank all afresh."""
        floors = [
            ranked[-1].services[service] if len(ranked) == LEADERS else NOTICEABLE
            for service, ranked in enumerate(self.leaders)
        ]
        for artifact in view.artifacts:
            if artifact.id in self.specimens or any(map(float.__gt__, artifact.services, floors)):
                specimen = self._specimen(artifact.id, (artifact.x, artifact.y), artifact.geometry)
                specimen.at = artifact.x, artifact.y  # evidence says only where its author stood
                specimen.reserve = artifact.reserve
                specimen.measure(artifact.services, artifact.maturity, view.tick)
        position, sight = view.position, view.briefing.sight
        for specimen in self.specimens.values():
            if specimen.measured < view.tick and reach_between(position, specimen.at) < sight:
                specimen.alive = False
        if self._changed or view.artifacts:
            self._rank()

    def lose(self, artifact: str) -> None:
        """It is gone. Its design is still worth knowing."""
        if artifact in self.specimens:
            self.specimens[artifact].alive = False

    def _specimen(self, name: str, at: Point, geometry: Geometry) -> Specimen:
        if name not in self.specimens:
            self.specimens[name] = Specimen(name, at, geometry)
        return self.specimens[name]

    def study(self, evidence: Evidence, source: Publication | None = None) -> None:
        """Take in evidence that the agent made or was taught or, with a source, has only read."""
        citable = None if source else evidence.id
        if evidence.recipe and evidence.utility is not None:
            self._add_material(Material(evidence.recipe, evidence.utility, citable, source))
        if evidence.artifact is None:
            return
        self._changed = True
        if evidence.geometry:
            self._specimen(evidence.artifact, (evidence.x, evidence.y), evidence.geometry)
        specimen = self.specimens.get(evidence.artifact)
        if specimen is None:
            return
        specimen.recipe = evidence.recipe or specimen.recipe
        specimen.source = source or specimen.source
        if specimen.studied is None or evidence.tick >= specimen.studied:
            specimen.program, specimen.studied = evidence.program or specimen.program, evidence.tick
        if evidence.services:
            specimen.measure(evidence.services, evidence.maturity or 0, evidence.tick)
            specimen.inspected = max(evidence.tick, specimen.inspected or 0)
            specimen.evidence = citable or specimen.evidence

    def _add_material(self, material: Material) -> None:
        for place, known in enumerate(self.materials):
            if known.utility == material.utility:
                self.materials[place] = known._replace(source=known.source or material.source)
                return
        self.materials.append(material)
        self.materials.sort(key=lambda known: -known.utility)
        del self.materials[MATERIALS:]

    def keep(self, artifact: str) -> None:
        """Remember the agent's latest artifacts, however they rank."""
        self.own = dict([*self.own.items(), (artifact, self.specimens[artifact])][-OWN:])

    def _rank(self) -> None:
        """Work out the leaders, and forget the rest."""
        rows: list[tuple[Any, ...]] = [(*specimen.services, specimen) for specimen in self.specimens.values()]
        ranked_rows = (
            sorted(rows, key=itemgetter(service), reverse=True) for service in range(len(SERVICES))
        )
        self.leaders = [
            [row[-1] for row in ranked[:LEADERS] if row[service] > NOTICEABLE]
            for service, ranked in enumerate(ranked_rows)
        ]
        self.bests = [
            ranked[0].services[k] if ranked else NOTICEABLE for k, ranked in enumerate(self.leaders)
        ]
        self.specimens = {one.id: one for ranked in self.leaders for one in ranked} | self.own
        self._changed = False

    def coverage(self, service: int) -> float:
        """The best that is still being supplied, as far as the agent knows."""
        return next((leader.services[service] for leader in self.leaders[service] if leader.alive), 0.0)

    def standing(self, services: tuple[float, ...]) -> float:
        """How near an artifact comes to the best known, in the service where it comes nearest."""
        return float(max(map(truediv, services, self.bests)))
