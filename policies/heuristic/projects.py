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
from swarmworld_env.records.designs import MAX_MASS, Geometry
from swarmworld_env.records.entries import Attempt, Listing

T = TypeVar("T")
Shape = dict[str, float]

PATIENCE = 2
"""Setbacks, or fruitless searches, before the agent makes do."""
FIRST_MASS = 3.0, 6.0
FRESH_START = 0.08
"""The chance of ignoring what is known, for each of the shape, the recipe and the controller."""
BORROW = 0.4
"""The chance of looking to the test results for a recipe, though the model's is known."""
VARY_RECIPE = 0.5
VARY_SHAPE = 0.8
VARY_PROGRAM = 0.5
"""Changing everything at once would lose most of what made the model good."""
_LIMITS = Geometry.model_json_schema()["properties"]
MAX_LAYERS: int = _LIMITS["layers"]["maximum"]
MIN_AREA: float = _LIMITS["surface_area"]["minimum"]
MAX_AREA: float = _LIMITS["surface_area"]["maximum"]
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

    def give_up(self) -> None:
        self.setbacks = 3 * PATIENCE + 1

    def suffer(self, attempt: Attempt) -> None:
        """Take in an action that failed or was cut short."""
        if attempt.verb == "harvest" or attempt.code in ("no_path", "not_held", "no_such_station"):
            self.setbacks += 1
        if attempt.code in ("no_path", "blocked"):
            self.site = None
        elif attempt.code == "too_thin":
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


def _fresh_shape(rng: Random) -> Shape:
    size = {"layers": rng.randint(2, 8), "surface_area": round(rng.uniform(0.6, 2.4), 2)}
    return size | {name: round(rng.random(), 2) for name in _PROPORTIONS}


def _varied_shape(shape: Shape, rng: Random) -> Shape:
    area = shape["surface_area"] * rng.lognormvariate(0, 0.2)
    return {
        "layers": min(MAX_LAYERS, max(1, round(rng.gauss(shape["layers"], 1)))),
        "surface_area": round(min(MAX_AREA, max(MIN_AREA, area)), 2),
    } | {name: nudged(shape[name], 0.15, rng) for name in _PROPORTIONS}


def _shape(model: Specimen | None, rng: Random) -> Shape:
    if model is None:
        return _fresh_shape(rng)
    return (
        _varied_shape(vars(model.geometry), rng) if rng.random() < VARY_SHAPE else dict(vars(model.geometry))
    )


def _formula(
    model: Specimen | None,
    notebook: Notebook,
    resources: Sequence[str],
    operations: Sequence[str],
    briefing: Briefing,
    rng: Random,
) -> tuple[Formula, list[str]]:
    """The model's recipe, one that tested well, a cross of the two, or a new one; and whom it credits."""
    material = favoured(notebook.materials, rng) if notebook.materials else None
    if model and model.recipe and (material is None or rng.random() > BORROW):
        formula = Formula.of(model.recipe)
    elif material is None or rng.random() < (
        FRESH_START if material.utility >= briefing.utility_gate else 0.5
    ):
        return recipes.invent(resources, operations, rng), []
    elif model and model.recipe and rng.random() < 0.5:
        first, second = model.source, material.source
        credited = [first.id, second.id] if first and second and first.author != second.author else []
        return recipes.cross(Formula.of(model.recipe), Formula.of(material.recipe), rng), credited
    else:
        formula = Formula.of(material.recipe)
    return recipes.vary(formula, resources, operations, rng) if rng.random() < VARY_RECIPE else formula, []


def controller(
    service: str, model: Specimen | None, notebook: Notebook, briefing: Briefing, rng: Random
) -> tuple[controllers.Lines, Listing | None]:
    """A program to try, and the one that it comes from: the model's if known, or else another leader's."""
    candidates = model, *notebook.leaders[SERVICES.index(service)]
    known = next(((one.program, one.reserve) for one in candidates if one and one.program), None)
    if known is None or rng.random() < FRESH_START:
        return controllers.invent(service, briefing, rng), None
    parent, reserve = known
    if rng.random() < VARY_PROGRAM:
        return controllers.vary(parent.lines, service, reserve, briefing, rng), parent
    return parent.lines, parent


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
    model = favoured(leaders, rng) if leaders and rng.random() > FRESH_START else None
    formula, publications = _formula(model, notebook, resources, operations, briefing, rng)
    mass = rng.uniform(*FIRST_MASS)
    if model and model.recipe:
        # Gathering tends to fall short, so the aim is a little higher.
        mass = sum(part.mass for part in model.recipe.inputs) * rng.lognormvariate(0.2, 0.2)
    mass = min(max(mass, FIRST_MASS[0]), max(0.85 * briefing.inventory, briefing.min_recipe_mass), MAX_MASS)
    return Project(
        service,
        recipes.with_resources(formula, resources, rng),
        mass,
        publications,
        _shape(model, rng),
        *controller(service, model, notebook, briefing, rng),
        model,
    )
