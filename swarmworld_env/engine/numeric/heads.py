"""The heads of a numeric action, and what their choices stand for. Index 0 is always a legal default."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from swarmworld_env.engine.codes import Actuator, Direction, Feature, Sensor, Verb
from swarmworld_env.engine.constants import CHANNELS, FEATURES, MAX_BATCHES, RESOURCES
from swarmworld_env.engine.schema import I64, Array, Row
from swarmworld_env.scenarios import Operation

STEPS = 4
RULES = 4
SLOTS = 2
"""Artifacts in touch, and neighbours in sight, that an observation describes."""
SIGNALS = 8
SENSORS = Sensor.STORM + 1
OPERATIONS = len(Operation)
STRIDE = 8
"""Cells to the destination `onward`."""
GROUND = SLOTS
"""The target that makes `inspect` read the cell although an artifact is in touch."""
SILENT = -1
"""In place of a verb: the agent sent nothing."""

# No resource or facility has code 0, which frees two landmark slots for places that depend on the work.
STATION = Feature.RESOURCE.value
TESTING = Feature.FACILITY.value

AMOUNTS = np.array([2000, 250, 500, 1000, 4000, 8000])
SHARES = np.array([1.0, 0.0, 0.25, 0.5, 0.75, 1.0])
INTENSITIES = np.array([0.8, 0.25, 0.5, 1.0])
LEVELS = np.array(
    [
        [4, 1, 2, 6, 10, 16],
        [1.0, 0.25, 0.5, 1.5, 2.5, 4.0],
        *[[0.5, 0.0, 0.25, 0.5, 0.75, 1.0]] * (CHANNELS - 2),
    ]
)
THRESHOLDS = np.array([0.5, 0.0, 0.1, 0.25, 0.75, 0.9, 1.0])
GAINS = np.array([0.2, 0.05, 0.1, 0.4, 0.7, 1.0])
"""Shares of the most that an actuator can be asked for."""


class Comparison(IntEnum):
    """What a rule multiplies its gain by."""

    ALWAYS = 0
    ABOVE = auto()
    BELOW = auto()
    EXCESS = auto()  # sensor − threshold
    SHORTFALL = auto()  # threshold − sensor


class Example(IntEnum):
    """The latest evidence of each kind that an agent holds. The `example` head counts them from 1."""

    TEST = 0
    WORK = auto()  # its own construction or installation
    INSPECTION = auto()
    LESSON = auto()
    PUBLICATION = auto()


EXAMPLES = len(Example)


class Choice(Row):
    """One agent's action: a view of one row of whole numbers."""

    verb: I64
    direction: I64
    destination: I64
    amount: I64
    resource: I64
    batch: I64
    target: I64
    partner: I64
    reply: I64
    signal: I64
    example: I64
    share: Annotated[Array, "i8", RESOURCES - 1]
    operation: Annotated[Array, "i8", STEPS]
    intensity: Annotated[Array, "i8", STEPS]
    geometry: Annotated[Array, "i8", CHANNELS]
    actuator: Annotated[Array, "i8", RULES]
    sensor: Annotated[Array, "i8", RULES]
    comparison: Annotated[Array, "i8", RULES]
    threshold: Annotated[Array, "i8", RULES]
    gain: Annotated[Array, "i8", RULES]


class Mask(Row):
    """An entry for each choice of each head of `Choice`. The heads' sizes are read from here."""

    verb: Annotated[Array, "i1", len(Verb)]
    direction: Annotated[Array, "i1", len(Direction)]
    destination: Annotated[Array, "i1", 1 + FEATURES]
    amount: Annotated[Array, "i1", len(AMOUNTS)]
    resource: Annotated[Array, "i1", RESOURCES]
    batch: Annotated[Array, "i1", MAX_BATCHES]
    target: Annotated[Array, "i1", SLOTS + 1]
    partner: Annotated[Array, "i1", 1 + SLOTS]
    reply: Annotated[Array, "i1", 2]
    signal: Annotated[Array, "i1", SIGNALS]
    example: Annotated[Array, "i1", 1 + EXAMPLES]
    share: Annotated[Array, "i1", RESOURCES - 1, len(SHARES)]
    operation: Annotated[Array, "i1", STEPS, 1 + OPERATIONS]
    intensity: Annotated[Array, "i1", STEPS, len(INTENSITIES)]
    geometry: Annotated[Array, "i1", CHANNELS, LEVELS.shape[1]]
    actuator: Annotated[Array, "i1", RULES, 1 + len(Actuator)]
    sensor: Annotated[Array, "i1", RULES, SENSORS]
    comparison: Annotated[Array, "i1", RULES, len(Comparison)]
    threshold: Annotated[Array, "i1", RULES, len(THRESHOLDS)]
    gain: Annotated[Array, "i1", RULES, len(GAINS)]
