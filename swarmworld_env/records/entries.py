"""The records that agents and analysts read. All are immutable."""

from typing import Any, NamedTuple

from pydantic import BaseModel

from swarmworld_env.records.designs import Design, Geometry, Recipe


class Services(NamedTuple):
    water_capture: float
    remediation: float
    structural_support: float
    adaptive_regulation: float
    self_maintenance: float
    ecological_support: float


class Properties(NamedTuple):
    stiffness: float
    toughness: float
    permeability: float
    adhesion: float
    healing: float
    responsiveness: float
    degradation: float
    quality: float


class Conditions(NamedTuple):
    """The five fields that every scenario has."""

    temperature: float
    solar: float
    moisture: float
    nutrients: float
    contamination: float


class Listing(NamedTuple):
    """A program."""

    id: str
    lines: tuple[str, ...]


class Evidence(NamedTuple):
    """A citable record. Fields that its kind lacks, or that the treatment hides, are None."""

    id: str
    kind: str  # observation, inspection, test, construction or installation
    author: str
    tick: int
    x: int
    y: int
    basis: str | None = None  # the earlier evidence that this rests on
    terrain: str | None = None
    resource: str | None = None
    mass: float | None = None
    conditions: Conditions | None = None
    artifact: str | None = None
    services: Services | None = None
    health: float | None = None
    maturity: float | None = None
    geometry: Geometry | None = None
    design: Design | None = None
    batch: str | None = None
    recipe: Recipe | None = None
    properties: Properties | None = None
    utility: float | None = None
    yield_fraction: float | None = None
    program: Listing | None = None
    forked_from: str | None = None


class Message(NamedTuple):
    id: str
    author: str
    tick: int
    x: int
    y: int
    text: str
    to: str | None
    reply_to: str | None


class Publication(NamedTuple):
    id: str
    author: str
    tick: int
    text: str
    evidence: tuple[Evidence, ...]


class Lesson(NamedTuple):
    id: str
    author: str
    tick: int
    to: str
    evidence: tuple[Evidence, ...]


class Task(NamedTuple):
    id: str
    author: str
    tick: int
    text: str


class Fulfilment(NamedTuple):
    id: str
    author: str
    tick: int
    message: str


class Attempt(NamedTuple):
    """How one action ended."""

    id: str
    tick: int
    verb: str
    ok: bool
    code: str  # a stable name for the reason, such as "not_held"
    reason: str
    x: int
    y: int
    subject: str | None  # the id of what it made or acted on
    evidence: Evidence | None


def plain(value: Any) -> Any:
    """Records as dicts and lists, ready for JSON."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value
