"""What an agent has learnt of materials and artifacts. Only measurements enter it, never claims."""

from dataclasses import dataclass
from typing import NamedTuple

from swarmworld_env.policies.heuristic.outing import Point
from swarmworld_env.records.designs import Geometry, Recipe
from swarmworld_env.records.entries import Evidence, Listing, Publication, Services
from swarmworld_env.view_parts import Artifact

SERVICES = Services._fields
LEADERS = 3
MATERIALS = 6
NOTICEABLE = 0.01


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
    recipe: Recipe | None = None
    program: Listing | None = None
    studied: int | None = None  # the tick of the newest evidence
    evidence: str | None = None  # an inspection that the agent may cite
    source: Publication | None = None

    def measure(self, services: tuple[float, ...], tick: int) -> None:
        """Weather moves every reading, so a new one is averaged with the old."""
        if tick > self.measured:
            old = self.services if self.measured >= 0 else services
            self.services = tuple([(before + now) / 2 for before, now in zip(old, services, strict=True)])
            self.measured = tick


class Notebook:
    def __init__(self) -> None:
        self.specimens: dict[str, Specimen] = {}
        self.materials: list[Material] = []
        """The best tested recipes, best first."""
        self.leaders: list[list[Specimen]] = [[] for _ in SERVICES]
        """For each service, the best artifacts known, best first."""
        self.own: dict[str, Specimen] = {}

    def see(self, artifacts: tuple[Artifact, ...], tick: int) -> None:
        floors = [
            ranked[-1].services[service] if len(ranked) == LEADERS else NOTICEABLE
            for service, ranked in enumerate(self.leaders)
        ]
        for artifact in artifacts:
            if artifact.id in self.specimens or any(map(float.__gt__, artifact.services, floors)):
                self._specimen(artifact.id, (artifact.x, artifact.y), artifact.geometry).measure(
                    artifact.services, tick
                )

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
            specimen.measure(evidence.services, evidence.tick)
            specimen.evidence = citable or specimen.evidence

    def _add_material(self, material: Material) -> None:
        for place, known in enumerate(self.materials):
            if known.utility == material.utility:
                self.materials[place] = known._replace(source=known.source or material.source)
                return
        self.materials.append(material)
        self.materials.sort(key=lambda known: -known.utility)
        del self.materials[MATERIALS:]

    def keep(self, artifact: str) -> Specimen:
        """Remember an artifact of the agent's own, however it ranks."""
        self.own[artifact] = self.specimens[artifact]
        return self.own[artifact]

    def rank(self) -> None:
        """Work out the leaders, and forget the rest."""
        specimens = self.specimens.values()
        self.leaders = [
            [
                specimen
                for specimen in sorted(specimens, key=lambda one: -one.services[service])[:LEADERS]
                if specimen.services[service] > NOTICEABLE
            ]
            for service in range(len(SERVICES))
        ]
        self.specimens = {one.id: one for ranked in self.leaders for one in ranked} | self.own

    def best(self, service: int) -> float:
        ranked = self.leaders[service]
        return ranked[0].services[service] if ranked else 0.0

    def standing(self, services: tuple[float, ...]) -> float:
        """How near an artifact comes to the best known, in the service where it comes nearest."""
        return max(value / max(self.best(service), NOTICEABLE) for service, value in enumerate(services))
