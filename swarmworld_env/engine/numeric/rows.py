"""The features of an observation, and what the interface keeps from one tick to the next.

Features lie in −1 to 1, and are 0 for whatever is absent.
"""

from typing import Annotated

from swarmworld_env.engine.constants import (
    FEATURES,
    MAX_BATCHES,
    PATCH,
    PROPERTIES,
    RESOURCES,
    ROLES,
    SERVICES,
)
from swarmworld_env.engine.numeric.heads import EXAMPLES, OPERATIONS, SIGNALS, SLOTS, Mask
from swarmworld_env.engine.schema import I32, I64, Array, Flag, Row
from swarmworld_env.engine.state import Action

WORDS = 3
"""A cell of the grid is twelve one-byte channels, painted as three little-endian words."""

F32 = Annotated[float, "f4"]
ByResource = Annotated[Array, "f4", RESOURCES - 1]
ByBatch = Annotated[Array, "f4", MAX_BATCHES]
ByPlace = Annotated[Array, "f4", FEATURES]
BySlot = Annotated[Array, "f4", SLOTS]
ByExample = Annotated[Array, "f4", EXAMPLES]


class Strip(Row):
    """One row of an agent's grid."""

    words: Annotated[Array, "i4", PATCH * WORDS]


class Studied(Row):
    """The features that change only with new evidence."""

    example_known: ByExample
    example_recipe: ByExample
    example_program: ByExample
    example_score: ByExample
    example_inputs: Annotated[Array, "f4", EXAMPLES, 2]
    tested_properties: Annotated[Array, "f4", PROPERTIES]


class Carried(Row):
    """The features that change only with the agent's batches."""

    batch_mass: ByBatch
    batch_progress: ByBatch
    batch_finished: ByBatch
    batch_tested: ByBatch
    newest_inputs: ByResource
    newest_operations: Annotated[Array, "f4", OPERATIONS]


class Features(Row):
    due: F32
    busy: F32
    failed: F32
    time: F32
    phase: F32
    budget: F32
    position: Annotated[Array, "f4", 2]
    energy: F32
    load: F32
    conditions: Annotated[Array, "f4", ROLES]
    stock: F32
    inventory: ByResource
    depot: ByResource
    carried: Carried
    place_nearness: ByPlace
    place_dx: ByPlace
    place_dy: ByPlace
    artifact_health: BySlot
    artifact_dx: BySlot
    artifact_dy: BySlot
    artifact_own: BySlot
    artifact_programmed: BySlot
    artifact_maturity: BySlot
    artifact_water: BySlot
    artifact_reserve: BySlot
    artifact_opening: BySlot
    artifact_services: Annotated[Array, "f4", SLOTS, SERVICES]
    neighbour_present: BySlot
    neighbour_dx: BySlot
    neighbour_dy: BySlot
    message_signal: Annotated[Array, "f4", SIGNALS]
    message_offset: Annotated[Array, "f4", 2]
    message_addressed: F32
    task_signal: F32
    studied: Studied


class Focus(Row):
    """What one agent's latest observation put in the slots that its heads index."""

    due: Flag
    artifacts: Annotated[Array, "i4", SLOTS]
    neighbours: Annotated[Array, "i4", SLOTS]  # 1 + the place in `canvas.AROUND` where each stands, or 0
    message: I32
    examples: Annotated[Array, "i4", EXAMPLES]  # notes
    carried: Carried
    studied: Studied


class Board(Row):
    """One world's share of the interface."""

    decoded: I32  # the ticks that have been given their actions
    observed: I32  # one more than the last tick observed
    notes: I32  # the rows read so far
    publication: I32
    rival: I32  # the newest publication by another author than that one
    task: I32
    decisions: I64
    ignored_actions: I64


class Forms(Row):
    """What every world starts each row from, and the length of the episode."""

    horizon: I64
    action: Action
    features: Features
    resting: Mask  # index 0 alone
    acting: Mask  # also every choice of the heads that are never masked
