"""What every agent is told about its world. It holds no formula and no recipe."""

from typing import NamedTuple

from swarmworld_env.engine import constants
from swarmworld_env.engine.constants import GRAMS
from swarmworld_env.engine.contract import Contract
from swarmworld_env.engine.setup import Settings
from swarmworld_env.records.programs import ACTUATORS, Assembler
from swarmworld_env.scenarios import Facility, Scenario, Terrain


class Place(NamedTuple):
    """A terrain or a facility."""

    id: str
    name: str
    walkable: bool
    workspace: bool  # its cells have a depot
    operations: tuple[str, ...]
    tests: bool


class Substance(NamedTuple):
    id: str
    name: str
    edible: bool


class Label(NamedTuple):
    id: str
    name: str


class Briefing(NamedTuple):
    scenario: str
    prompt: str
    objective: str
    milestones: tuple[str, ...]
    artifact_name: str
    artifact_examples: tuple[str, ...]
    terrains: tuple[Place, ...]
    facilities: tuple[Place, ...]
    resources: tuple[Substance, ...]
    operations: tuple[Label, ...]
    fields: tuple[Label, ...]
    services: tuple[Label, ...]
    properties: tuple[Label, ...]
    geometry: tuple[Label, ...]
    sensors: tuple[str, ...]
    actuators: tuple[str, ...]
    verbs: tuple[str, ...]
    contract: Contract
    width: int
    height: int
    macroturn: int
    plan_limit: int
    inventory: float
    harvest_rate: float
    energy: bool
    utility_gate: float
    sight: int = constants.SIGHT
    speech: int = constants.SPEECH
    max_batches: int = constants.MAX_BATCHES
    min_recipe_mass: float = constants.MIN_FORMULATED / GRAMS
    request_cap: float = constants.REQUEST_CAP


def brief(scenario: Scenario, settings: Settings) -> Briefing:
    def named(operations: tuple[int, ...]) -> tuple[str, ...]:
        return tuple(scenario.operations.ids[code] for code in operations)

    terrains = tuple(
        Place(
            one.id,
            one.name,
            one.walkable,
            code == Terrain.FOUNDRY,
            named(one.operations),
            code == Terrain.TEST_FIELD,
        )
        for code, one in enumerate(scenario.terrains)
    )
    facilities = tuple(
        Place(one.id, one.name, True, True, named(one.operations), code == Facility.TESTER)
        for code, one in enumerate(scenario.facilities)
    )
    return Briefing(
        scenario=scenario.name,
        prompt=scenario.prompt,
        objective=scenario.objective,
        milestones=scenario.milestones,
        artifact_name=scenario.artifact_name,
        artifact_examples=scenario.artifact_examples,
        terrains=terrains,
        facilities=facilities[1:],
        resources=tuple(Substance(one.id, one.name, one.energy > 0) for one in scenario.resources[1:]),
        operations=tuple(Label(one.id, one.name) for one in scenario.operations),
        fields=tuple(Label(one.id, one.name or one.id) for one in scenario.fields),
        services=tuple(map(Label._make, scenario.service_labels.items())),
        properties=tuple(map(Label._make, scenario.property_labels.items())),
        geometry=tuple(map(Label._make, scenario.geometry_labels.items())),
        sensors=Assembler(scenario).sensors,
        actuators=ACTUATORS,
        verbs=tuple(verb.name.lower() for verb in settings.verbs),
        contract=settings.contract,
        width=settings.width,
        height=settings.height,
        macroturn=settings.macroturn,
        plan_limit=settings.plan_limit,
        inventory=settings.inventory,
        harvest_rate=settings.harvest_rate,
        energy=settings.energy,
        utility_gate=scenario.materials.utility_gate,
    )
