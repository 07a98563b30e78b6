"""The protocol's fixed sizes and the rules' constants. Artifact physics is in `coefficients`."""

GRAMS = 1000
"""Held matter is counted in whole thousandths, so no rule needs a rounding tolerance."""
MICRO = 1_000_000
"""A program's constants are whole millionths, so equal programs have equal bytes."""

SIGHT = 4
SPEECH = 5
TOUCH = 1
PATCH = 2 * SIGHT + 1
SECTOR = 8
FEATURES = 26
ROUTE = 64

RESOURCES = 9
TERRAINS = 9
SERVICES = 6
PROPERTIES = 8
CHANNELS = 8
ROLES = 5

MAX_STEPS = 12
MAX_CITED = 8
MAX_BATCHES = 4
MAX_INSTRUCTIONS = 64
LESSON_DEPTH = 4

MIN_FORMULATED = 500
MIN_BUILT = 250
TEST_SAMPLE = 50
REPAIR_MASS = 200
SALVAGE = 0.5
MAX_STOCKED = 2_000_000_000  # of one resource in one depot, which counts in 32 bits

REGISTERS = 16
REGISTER_BOUND = 4.0
REQUEST_CAP = 0.05

WINDOW = 16
SERVICE_UNIT = 65535
LEADING_WEIGHT = 0.72
PERFORMANCE_GATE = 0.15
NOVELTY_GATE = 0.08

FULL_ENERGY = 1.0
ENERGY_PER_MASS = 0.5
STEP_ENERGY = 0.002
ACTION_ENERGY = 0.01
