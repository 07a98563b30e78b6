"""Choosing what to build next: a neglected service, and a variation on what has served it best."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from swarmworld_env.briefing import Briefing
from swarmworld_env.policies.heuristic import controllers, recipes
from swarmworld_env.policies.heuristic.notebook import SERVICES, Notebook, Specimen
from swarmworld_env.policies.heuristic.outing import Point
from swarmworld_env.policies.heuristic.recipes import Formula, nudged
from swarmworld_env.records.designs import MAX_AREA, MAX_LAYERS, MAX_MASS, MIN_AREA, Geometry
from swarmworld_env.records.entries import Listing, Publication

T = TypeVar("T")
Shape = dict[str, float]

PATIENCE = 2
"""Setbacks, or fruitless searches, before the agent makes do."""
FRESH_START = 0.12
"""The chance of ignoring what is known, for each of the recipe, the shape and the controller."""
_PROPORTIONS = tuple(name for name in Geometry.model_fields if name not in ("layers", "surface_area"))


@dataclass(slots=True)
class Project:
    service: str
    formula: Formula
    mass: float
    publications: list[str]
    """Those that the recipe combines, if any."""
    shape: Shape
    program: controllers.Lines
    forked_from: Listing | None
    model: Specimen | None
    site: Point | None = None
    setbacks: int = 0
    searches: int = 0

    @property
    def hopeless(self) -> bool:
        return self.setbacks > 3 * PATIENCE

    @property
    def inspiration(self) -> str:
        return f"a variation on {self.model.id}" if self.model else "a first guess"

    def design(self) -> dict[str, Any]:
        service, layers, area = (
            self.service.replace("_", " "),
            self.shape["layers"],
            self.shape["surface_area"],
        )
        mix = "-".join(self.formula.shares).lower().replace("_", " ")
        expected = self.model and self.model.services[SERVICES.index(self.service)]
        return {
            "name": f"{mix[:70]} {service}",
            "claimed_function": service,
            "architecture": f"{layers} layers over an area of {area}",
            "inspirations": self.inspiration,
            "predicted_effects": f"{service} above {expected or 0:.2f}",
            "geometry": dict(self.shape),
        }

    def suffer(self, failure: str) -> None:
        """Take in the code of an action that failed."""
        if failure in ("no_path", "nothing_here", "not_held", "no_such_station"):
            self.setbacks += 1
        if failure in ("no_path", "occupied", "blocked"):
            self.site = None
        elif failure == "too_thin":
            self.shape["layers"] = max(1, round(self.shape["layers"] * 0.7))
            self.shape["surface_area"] = max(MIN_AREA, round(self.shape["surface_area"] * 0.7, 2))


def favoured(ranked: Sequence[T], rng: Random) -> T:
    """Usually the first, sometimes a runner-up."""
    return ranked[int(len(ranked) * rng.random() ** 2.5)]


def neglected_service(notebook: Notebook, claims: Sequence[str], rng: Random) -> str:
    """Favour services whose best known artifact is weak, and which few others say that they work on."""
    weights = [
        1 / (0.1 + notebook.coverage(index)) / (1 + claims.count(service))
        for index, service in enumerate(SERVICES)
    ]
    return rng.choices(SERVICES, weights)[0]


def _shape(model: Specimen | None, rng: Random) -> Shape:
    if model is None or rng.random() < FRESH_START:
        size = {"layers": rng.randint(2, 8), "surface_area": round(rng.uniform(0.6, 2.4), 2)}
        return size | {name: round(rng.random(), 2) for name in _PROPORTIONS}
    old = vars(model.geometry)
    area = old["surface_area"] * rng.lognormvariate(0, 0.2)
    return {
        "layers": min(MAX_LAYERS, max(1, round(rng.gauss(old["layers"], 1)))),
        "surface_area": round(min(MAX_AREA, max(MIN_AREA, area)), 2),
    } | {name: nudged(old[name], 0.15, rng) for name in _PROPORTIONS}


def _precedents(
    leaders: list[Specimen], notebook: Notebook, rng: Random
) -> list[tuple[Formula, Publication | None]]:
    """The recipe of a leading artifact and one that tested well, as far as the agent knows any."""
    proven = [(leader.recipe, leader.source) for leader in leaders if leader.recipe]
    tested = [(material.recipe, material.source) for material in notebook.materials]
    chosen = [favoured(ranked, rng) for ranked in (proven, tested) if ranked]
    return [(Formula.of(recipe), source) for recipe, source in chosen]


def _formula(
    leaders: list[Specimen],
    notebook: Notebook,
    resources: Sequence[str],
    operations: Sequence[str],
    briefing: Briefing,
    rng: Random,
) -> tuple[Formula, list[str]]:
    """A recipe to try, and the publications that it combines."""
    precedents = _precedents(leaders, notebook, rng)
    promising = notebook.materials and notebook.materials[0].utility >= briefing.utility_gate
    if not precedents or rng.random() < (FRESH_START if promising else 0.5):
        return recipes.invent(resources, operations, rng), []
    if len(precedents) == 2 and rng.random() < 0.3:
        (one, first), (other, second) = precedents
        credited = [first.id, second.id] if first and second and first.author != second.author else []
        return recipes.cross(one, other, rng), credited
    return recipes.vary(rng.choice(precedents)[0], resources, operations, rng), []


def controller(
    service: str, notebook: Notebook, briefing: Briefing, rng: Random
) -> tuple[controllers.Lines, Listing | None]:
    """A program to try, and the one that it varies."""
    known = [leader.program for leader in notebook.leaders[SERVICES.index(service)] if leader.program]
    if not known or rng.random() < FRESH_START:
        return controllers.invent(service, briefing, rng), None
    parent = favoured(known, rng)
    return controllers.vary(parent.lines, service, briefing, rng), parent


def conceive(
    service: str,
    notebook: Notebook,
    resources: Sequence[str],
    operations: Sequence[str],
    briefing: Briefing,
    rng: Random,
) -> Project:
    """`resources` are those that the agent can get, and `operations` all that the briefing offers."""
    leaders = notebook.leaders[SERVICES.index(service)]
    model = favoured(leaders, rng) if leaders else None
    formula, publications = _formula(leaders, notebook, resources, operations, briefing, rng)
    mass = rng.uniform(3, 6)
    if model and model.recipe:
        mass = sum(part.mass for part in model.recipe.inputs) * rng.lognormvariate(0.1, 0.2)
    mass = min(max(mass, 2.0), max(0.85 * briefing.inventory, briefing.min_recipe_mass), MAX_MASS)
    return Project(
        service,
        recipes.with_resources(formula, resources, rng),
        mass,
        publications,
        _shape(model, rng),
        *controller(service, notebook, briefing, rng),
        model,
    )
