"""The documents of a package, other than its catalogs and material model."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field, field_validator, model_validator

from swarmworld_env.documents import suggest
from swarmworld_env.scenarios.shapes import Centered, Movable, Shape
from swarmworld_env.scenarios.slots import FIELD_ROLES, GEOMETRY, PROPERTIES, SERVICES
from swarmworld_env.scenarios.values import (
    NO_SYNONYMS,
    NOT_BOOLEAN,
    ORDERED,
    ByField,
    ByResource,
    ByTerrain,
    Color,
    FieldCode,
    Fraction,
    FrozenDict,
    Label,
    NonNegative,
    Number,
    OperationCode,
    Positive,
    Prose,
    RealFacilityCode,
    RealResourceCode,
    Record,
    ResourceCode,
    TerrainCode,
    distinct,
    one_of,
)

MAX_ITEMS = 1024  # features, deposits, placements, disturbances
MAX_FIELDS = 64
MAX_RADIALS = 64
MAX_DOCUMENTS = 32

RelativePath = Annotated[str, Field(min_length=1, max_length=1024)]
CellOffset = Annotated[int, Field(ge=-4096, le=4096), NOT_BOOLEAN]


class Manifest(Record):
    format_version: Annotated[Literal[1], NOT_BOOLEAN] = 1
    id: Label
    version: Label
    name: Label | None = None
    description: Prose = ""
    agent_prompt: RelativePath | None = None
    documents: Annotated[dict[Label, RelativePath], Field(max_length=MAX_DOCUMENTS), NO_SYNONYMS]


class Variation(Record):
    """How the whole layout changes with the seed."""

    mirror: bool = False
    roughness: Annotated[float, Field(ge=0, le=0.1), NOT_BOOLEAN] = 0.0
    groups: Annotated[dict[str, Fraction], AfterValidator(lambda groups: FrozenDict(groups))] = Field(
        default_factory=FrozenDict
    )


class VariationPart(Record):
    jitter: Variation = Field(default_factory=Variation)


class Feature(Record):
    name: Label | None = None
    terrain: TerrainCode
    shape: Shape


class Geometry(Record):
    base_terrain: TerrainCode
    features: Annotated[tuple[Feature, ...], Field(max_length=MAX_ITEMS)] = ()


class Placement(Movable):
    facility: RealFacilityCode
    position: tuple[Fraction, Fraction]
    offset: tuple[CellOffset, CellOffset] = (0, 0)


class PlacementList(Record):
    placements: Annotated[tuple[Placement, ...], Field(max_length=MAX_ITEMS)] = ()


class Deposit(Record):
    resource: ResourceCode
    shape: Shape
    capacity: NonNegative = 3.0
    capacity_variation: Fraction = 0.15
    initial_fill: Annotated[tuple[Fraction, Fraction], ORDERED] = (0.65, 1.0)
    regrowth: Fraction = 0.0


class DepositList(Record):
    deposits: Annotated[tuple[Deposit, ...], Field(max_length=MAX_ITEMS)] = ()


class Radial(Centered):
    sigma: NonNegative = 0.2
    amplitude: Number = 1.0


class Initial(Record):
    constant: Number = 0.0
    gradient_x: Number = 0.0
    gradient_y: Number = 0.0
    radial: Annotated[tuple[Radial, ...], Field(max_length=MAX_RADIALS)] = ()
    noise: NonNegative = 0.0
    terrain_offsets: ByTerrain = ()


class FieldSpec(Record):
    """A quantity spread over the map. `sources` has one amount a tick for each terrain code."""

    id: Label
    name: Label
    range: Annotated[tuple[Number, Number], ORDERED] = (0.0, 1.0)
    diffusion: Annotated[float, Field(ge=0, le=0.25), NOT_BOOLEAN] = 0.0
    decay: Fraction = 0.0
    sources: ByTerrain = ()
    day_cycle: bool = False
    period: Positive = 512.0
    night: Number = 0.2
    amplitude: Number = 0.8
    initial: Initial

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, data: Any) -> Any:
        return {"name": data.get("id"), "initial": {}, **data} if isinstance(data, dict) else data


class FieldList(Record):
    fields: Annotated[tuple[FieldSpec, ...], Field(max_length=MAX_FIELDS), distinct("id")]

    @field_validator("fields")
    @classmethod
    def _has_required(cls, fields: tuple[FieldSpec, ...]) -> tuple[FieldSpec, ...]:
        ids, required = [field.id for field in fields], FIELD_ROLES.values()
        if missing := [id_ for id_ in required if id_ not in ids]:
            near = [id_ for id_ in ids if id_ not in required and suggest(id_, missing[:1])]
            mend = f'is "{near[0]}" a misspelling?' if near else "add it"
            raise ValueError(f'every scenario needs a field with the id "{missing[0]}"; {mend}')
        for field in fields:
            if field.id in required and field.range[0] == field.range[1]:
                raise ValueError(
                    f'the range of "{field.id}" has no width, and artifacts read this field as a share of '
                    "its range; widen the range, and set the level under initial"
                )
        return fields


class Disturbance(Record):
    """`field_deltas` has one number for each field, and `resource_deltas` one for each resource code."""

    id: Label = "scenario_disturbance"
    name: Label
    radius: Positive = 0.18
    field_deltas: ByField = ()
    terrain_transform: TerrainCode | None = None
    transform_threshold: Fraction = 0.72
    artifact_damage: Fraction = 0.3
    resource_deltas: ByResource = ()

    @model_validator(mode="before")
    @classmethod
    def _fill_name(cls, data: Any) -> Any:
        return {"name": data.get("id", "disturbance"), **data} if isinstance(data, dict) else data


class DisturbanceList(Record):
    disturbances: Annotated[tuple[Disturbance, ...], Field(max_length=MAX_ITEMS)] = ()


class Input(Record):
    resource: RealResourceCode
    mass: Annotated[float, Field(gt=0, le=20), NOT_BOOLEAN]


class Step(Record):
    operation: OperationCode
    intensity: Fraction


class DefaultRecipe(NamedTuple):
    inputs: tuple[tuple[int, float], ...]  # resource code, mass
    steps: tuple[tuple[int, float], ...]  # operation code, intensity


class Recipe(Record):
    inputs: Annotated[tuple[Input, ...], Field(min_length=1, max_length=8), distinct("resource")]
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=12)]
    output_form: Prose = ""
    design_principles: tuple[Prose, ...] = ()

    def coded(self) -> DefaultRecipe:
        return DefaultRecipe(
            tuple((item.resource, item.mass) for item in self.inputs),
            tuple((step.operation, step.intensity) for step in self.steps),
        )


class Missions(Record):
    title: Prose = ""
    objective: Prose = ""
    milestones: tuple[Prose, ...] = ()
    default_recipe: Recipe | None = None


class Analysis(Record):
    composition_names: Annotated[tuple[Label, ...], Field(min_length=6, max_length=6)] | None = None
    property_names: Annotated[dict[Annotated[str, one_of("property", PROPERTIES)], Label], NO_SYNONYMS] = (
        Field(default_factory=dict)
    )
    metrics: tuple[Prose, ...] = ()


class Relabelling(Record):
    id: Label | None = None
    name: Label | None = None

    def label(self, default: str) -> str:
        return self.name or self.id or default


class ServiceLabel(Relabelling):
    slot: Annotated[str, one_of("service", SERVICES)]


class Overlay(Record):
    field: FieldCode
    color: Color = ""


class Rendering(Record):
    services: Annotated[tuple[ServiceLabel, ...], distinct("slot")] = ()
    field_overlays: Annotated[tuple[Overlay, ...], distinct("field")] = ()


class ArtifactLabel(Relabelling):
    slot: Annotated[str, one_of("slot", ["MATERIAL_SYSTEM"])] = "MATERIAL_SYSTEM"


class Artifacts(Record):
    artifact_type: ArtifactLabel = Field(default_factory=ArtifactLabel)
    geometry_names: Annotated[dict[Annotated[str, one_of("channel", GEOMETRY)], Label], NO_SYNONYMS] = Field(
        default_factory=dict
    )
    examples: tuple[Prose, ...] = ()
