"""A loaded scenario: everything about a world that is data."""

from collections.abc import Mapping
from dataclasses import dataclass

from swarmworld_env.scenarios.catalogs import (
    Catalog,
    FacilityEntry,
    OperationEntry,
    ResourceEntry,
    TerrainEntry,
)
from swarmworld_env.scenarios.materials import MaterialModel
from swarmworld_env.scenarios.schema import (
    DefaultRecipe,
    Deposit,
    Disturbance,
    FieldSpec,
    Geometry,
    Placement,
    Variation,
)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Immutable, with every reference resolved to a code. Two scenarios are equal when their hashes are."""

    id: str
    version: str
    name: str
    description: str
    prompt: str
    hash: str
    files: Mapping[str, bytes]  # `scenario_from_files` rebuilds the scenario from these

    title: str
    objective: str
    milestones: tuple[str, ...]
    default_recipe: DefaultRecipe | None  # serves validation only: agents never see it

    terrains: Catalog[TerrainEntry]
    resources: Catalog[ResourceEntry]
    facilities: Catalog[FacilityEntry]
    operations: Catalog[OperationEntry]
    fields: tuple[FieldSpec, ...]
    disturbances: tuple[Disturbance, ...]
    materials: MaterialModel

    geometry: Geometry
    variation: Variation
    placements: tuple[Placement, ...]
    deposits: tuple[Deposit, ...]

    service_labels: dict[str, str]
    property_labels: dict[str, str]
    geometry_labels: dict[str, str]
    composition_labels: tuple[str, ...]
    artifact_name: str
    artifact_examples: tuple[str, ...]
    field_colors: dict[str, str]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and other.hash == self.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Scenario {self.id} {self.version} {self.hash[:12]}>"

    def __deepcopy__(self, memo: object) -> "Scenario":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        # A pickle holds the files alone, so it outlives changes to these classes.
        from swarmworld_env.scenarios.loader import scenario_from_files

        return scenario_from_files, (dict(self.files),)
