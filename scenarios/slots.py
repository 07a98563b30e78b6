"""The fixed slots that every scenario fills. A scenario renames them; the engine knows only their codes."""

from enum import IntEnum


class Terrain(IntEnum):
    DEEP_WATER = 0
    TIDAL = 1
    MEADOW = 2
    FUNGAL_GROVE = 3
    CHITIN_GARDEN = 4
    CELLULOSE_FIELD = 5
    MINERAL_SPRING = 6
    FOUNDRY = 7
    TEST_FIELD = 8


class Resource(IntEnum):
    NONE = 0
    KELP = 1
    SHELL = 2
    FUNGUS = 3
    CHITIN = 4
    CELLULOSE = 5
    MINERAL = 6
    WATER = 7
    CATALYST = 8


class Facility(IntEnum):
    NONE = 0
    FERMENTER = 1
    WASHER = 2
    PRESS = 3
    ALIGNER = 4
    TESTER = 5
    ARCHIVE = 6


class Operation(IntEnum):
    WASH = 0
    GRIND = 1
    FERMENT = 2
    ALKALINE_TREAT = 3
    MINERALIZE = 4
    ALIGN = 5
    WEAVE = 6
    PRESS = 7
    DRY = 8
    COAT = 9


PROPERTIES = (
    "stiffness",
    "toughness",
    "permeability",
    "adhesion",
    "healing",
    "responsiveness",
    "degradation",
    "quality",
)
SERVICES = (
    "water_capture",
    "remediation",
    "structural_support",
    "adaptive_regulation",
    "self_maintenance",
    "ecological_support",
)
GEOMETRY = (
    "layers",
    "surface_area",
    "channel_density",
    "anisotropy",
    "branching",
    "connectivity",
    "curvature",
    "modularity",
)
BATCH_STATE = ("hydration", "porosity", "alignment", "crosslinking")

# What the engine calls a field, and the id that every scenario must give it.
FIELD_ROLES = {
    "temperature": "temperature",
    "solar": "solar",
    "moisture": "water_availability",
    "nutrients": "ground_stability",
    "contamination": "toxic_gas",
}
