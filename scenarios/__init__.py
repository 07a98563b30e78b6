"""Worlds as data: the package format, its loader, the map generator and the built-in scenarios."""

from swarmworld_env.scenarios.catalogs import Catalog
from swarmworld_env.scenarios.expressions import MaterialOp
from swarmworld_env.scenarios.generator import Layout, draw_weather, generate_world
from swarmworld_env.scenarios.loader import (
    builtin_scenarios,
    load_scenario,
    names_builtin,
    scenario_from_files,
    starter_files,
)
from swarmworld_env.scenarios.materials import MaterialModel, MaterialSlot
from swarmworld_env.scenarios.scenario import Scenario
from swarmworld_env.scenarios.schema import Disturbance, FieldSpec
from swarmworld_env.scenarios.slots import (
    BATCH_STATE,
    FIELD_ROLES,
    GEOMETRY,
    PROPERTIES,
    SERVICES,
    Facility,
    Operation,
    Resource,
    Terrain,
)
from swarmworld_env.scenarios.values import ScenarioError

__all__ = [
    "BATCH_STATE",
    "FIELD_ROLES",
    "GEOMETRY",
    "PROPERTIES",
    "SERVICES",
    "Catalog",
    "Disturbance",
    "Facility",
    "FieldSpec",
    "Layout",
    "MaterialModel",
    "MaterialOp",
    "MaterialSlot",
    "Operation",
    "Resource",
    "Scenario",
    "ScenarioError",
    "Terrain",
    "builtin_scenarios",
    "draw_weather",
    "generate_world",
    "load_scenario",
    "names_builtin",
    "scenario_from_files",
    "starter_files",
]
