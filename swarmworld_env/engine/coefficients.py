"""Every physical coefficient of an artifact. docs/artifacts.md gives the formulas that use them."""

import numpy as np

# Mass that a geometry calls for
SHELL_MASS = 0.35
LAYER_MASS = 0.09
DETAIL_MASS = 0.12
MIN_FILL = 0.25

# How geometry suits each service (a row). A weight w > 0 is a use, and multiplies by 1 − w(1 − g)²;
# w < 0 is a price, and multiplies by 1 + wg². Every column has both.
# Columns: layers, surface_area, channel_density, anisotropy, branching, connectivity, curvature, modularity.
GEOMETRY_FIT = np.array(
    [
        [-0.5, 0.4, 0.7, 0.0, -0.2, 0.0, 0.6, -0.3],
        [0.3, 0.3, 0.4, -0.5, 0.7, 0.0, -0.4, 0.0],
        [0.4, 0.1, -0.6, 0.2, -0.4, 0.5, 0.3, -0.3],
        [-0.6, 0.3, -0.2, 0.7, -0.4, -0.5, 0.0, 0.3],
        [0.3, -0.3, 0.3, -0.5, 0.0, 0.6, -0.2, 0.7],
        [-0.4, 0.4, -0.4, 0.0, 0.7, -0.5, -0.5, 0.0],
    ]
)
# How material suits each service. A use multiplies by 1 − w(1 − p), and a price by 1 + wp.
# Columns: stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation, quality.
MATERIAL_FIT = np.array(
    [
        [0.0, 0.0, 0.92, -0.2, 0.0, 0.0, 0.0, 0.2],
        [0.0, 0.0, 0.15, 0.92, 0.0, 0.0, -0.2, 0.2],
        [0.85, 0.25, -0.2, 0.0, -0.15, -0.15, 0.0, 0.2],
        [-0.25, -0.1, 0.0, 0.0, 0.0, 0.92, 0.0, 0.2],
        [-0.2, 0.0, 0.0, 0.1, 0.92, 0.0, 0.0, 0.2],
        [0.0, -0.2, 0.15, 0.0, 0.0, 0.0, 0.92, -0.15],
    ]
)
APTITUDE_GAIN = 3.0

# Reserve
CHARGE_RATE = 0.025
NIGHT_CHARGE = 0.1
RESERVE_PER_MASS = 0.3
REQUEST_COST = 0.3
OPENING_COST = 0.02
HOLDING_COST = 0.0005
IDLE_WORK = 1e-6

# Health
WEATHERING = 0.0006
BASE_STRESS = 0.15
HEAT_STRESS = 0.7
TOXIC_STRESS = 0.8
BASE_FRAGILITY = 0.4
TOUGHNESS_SHIELD = 0.6
BASE_EXPOSURE = 0.4
DETAIL_EXPOSURE = 0.05
REQUEST_WEAR = 0.004
STORM_FADE = 0.1
CALM = 1e-4
OPEN_STORM_WEAR = 1.5
HEAL_YIELD = 0.15
REPAIR_GAIN = 0.35
REPAIR_RESERVE = 0.2

# Growth
SEEDLING = 0.2
GROWTH_YIELD = 1.0
IMMATURE_OUTPUT = 0.6

# Exchange with the ground
UNSKILLED_FLUX = 0.5
CLOSED_FLUX = 0.5
HALF_SUPPLY = 0.4
WATER_PER_MASS = 0.25
DRY_GROUND = 0.08
RELEASE_RATE = 0.01
TRANSPIRATION = 0.02
EMPTY_STORE = 1e-9

# Opening
RESTING_OPENING = 0.5
OPENING_SPEED = 0.1
SLUGGISH_OPENING = 0.1
IDEAL_OPENING = 0.2
IDEAL_PER_SOLAR = 0.9
IDEAL_PER_HEAT = 0.35
OPENING_TOLERANCE = 0.4
MISFIT_LOSS = 0.85

# Load on a structure
WET_LOAD = 0.7
LOOSE_LOAD = 0.7
OPEN_WEAKNESS = 0.3

# The work, or the need, that earns half of a service's aptitude
HALF_CAPTURE = 0.002
HALF_REMEDIATION = 0.002
HALF_NUTRIENTS = 0.0012
HALF_STRESS = 0.25
HALF_LOAD = 0.2
HALF_BULK = 0.5
