"""Every physical coefficient of an artifact. docs/rules.md gives the formulas that use them."""

import numpy as np

# Mass that a geometry calls for
SHELL_MASS = 0.35
LAYER_MASS = 0.09
DETAIL_MASS = 0.12
MIN_FILL = 0.25

# How geometry suits each service. A weight w > 0 multiplies by 1 − w(1 − g); w < 0 by 1 + wg.
# Columns: layers, surface_area, channel_density, anisotropy, branching, connectivity, curvature, modularity.
GEOMETRY_FIT = np.array(
    [
        [-0.4, 0.5, 0.7, 0.0, 0.0, 0.0, 0.5, -0.2],
        [0.3, 0.4, 0.4, -0.3, 0.7, 0.0, -0.3, 0.0],
        [0.7, 0.2, -0.6, 0.2, -0.3, 0.5, 0.2, -0.4],
        [-0.6, 0.4, 0.0, 0.7, -0.3, -0.4, 0.0, 0.2],
        [0.2, 0.2, 0.2, -0.5, 0.0, 0.5, 0.0, 0.7],
        [-0.3, 0.5, -0.3, 0.0, 0.6, -0.4, -0.5, 0.0],
    ]
)
# How material suits each service, by the same rule.
# Columns: stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation, quality.
MATERIAL_FIT = np.array(
    [
        [0.0, 0.0, 0.9, -0.2, 0.0, 0.0, 0.0, 0.3],
        [0.0, 0.0, 0.2, 0.9, 0.0, 0.0, -0.2, 0.3],
        [0.8, 0.5, -0.2, 0.0, -0.1, -0.2, 0.0, 0.3],
        [-0.3, -0.1, 0.0, 0.0, 0.0, 0.9, 0.0, 0.3],
        [-0.2, 0.0, 0.0, 0.1, 0.9, 0.0, 0.0, 0.3],
        [0.0, -0.2, 0.2, 0.0, 0.0, 0.0, 0.9, 0.3],
    ]
)
FOCUS = 0.5
APTITUDE_GAIN = 3.0
IMMATURE_OUTPUT = 0.5
UNSKILLED_FLUX = 0.3

# Reserve
CHARGE_RATE = 0.02
RESERVE_PER_MASS = 0.3
REQUEST_COST = 0.25
OPENING_COST = 0.02
HOLDING_COST = 0.001

# Health
WEATHERING = 0.0006
BASE_STRESS = 0.3
HEAT_STRESS = 0.6
TOXIC_STRESS = 0.8
BASE_FRAGILITY = 0.4
TOUGHNESS_SHIELD = 0.6
REQUEST_WEAR = 0.004
STORM_FADE = 0.1
OPEN_STORM_WEAR = 1.0
HEAL_YIELD = 0.1
REPAIR_GAIN = 0.35
REPAIR_RESERVE = 0.2

# Water, soil and growth
WATER_PER_MASS = 0.25
DRY_GROUND = 0.15
RELEASE_RATE = 0.01
TRANSPIRATION = 0.02
FERTILE_GROUND = 0.8
GROWTH_YIELD = 0.5
SEEDLING = 0.2

# Opening
RESTING_OPENING = 0.5
OPENING_SPEED = 0.1
OPENING_TOLERANCE = 0.35

# The useful flux that earns half of a service's aptitude
HALF_CAPTURE = 0.002
HALF_REMEDIATION = 0.002
HALF_NUTRIENTS = 0.002
HALF_STRESS = 0.25
HALF_LOAD = 0.2
HALF_BULK = 0.8
