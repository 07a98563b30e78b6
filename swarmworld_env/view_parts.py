"""The immutable pieces of a view."""

from typing import NamedTuple

from swarmworld_env.records.designs import Geometry, Recipe
from swarmworld_env.records.entries import Services


class Cell(NamedTuple):
    x: int
    y: int
    terrain: str
    walkable: bool
    resource: str | None
    mass: float
    facility: str | None
    fields: tuple[float, ...]  # in the order of `briefing.fields`


class Neighbour(NamedTuple):
    id: str
    x: int
    y: int


class Artifact(NamedTuple):
    """What shows from outside. Its recipe, texts and program take an inspection."""

    id: str
    builder: str
    x: int
    y: int
    geometry: Geometry
    programmed: bool
    health: float
    maturity: float
    water: float  # as shares of what it can store
    reserve: float
    opening: float
    services: Services
    performance: float


class Batch(NamedTuple):
    id: str
    recipe: Recipe
    mass: float
    steps_done: int
    next_operation: str | None  # None once it is finished
    tested: bool


class Sighting(NamedTuple):
    """An entry of an agent's map: one example of a thing in one square of 8×8 cells, as last noted."""

    kind: str  # terrain, resource, facility or artifact
    name: str
    x: int
    y: int
    amount: float  # of a resource, to a tenth
    tick: int
