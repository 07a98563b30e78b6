"""The fields under an artifact. Physics sees each as a share of its range, whatever the scenario's units."""

from typing import NamedTuple

import numpy as np

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine.codes import Flow, Sensor
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.world import World


class Ground(NamedTuple):
    site: int
    temperature: float
    solar: float
    moisture: float
    nutrients: float
    contamination: float


@rule
def _level(world: World, role: Sensor, site: int) -> float:
    field = world.rules.roles[role.value]
    limits = world.field_rules[field]
    return max(0.0, (float(world.fields[field, site]) - limits.low) / (limits.high - limits.low))


@rule
def read_ground(world: World, site: int) -> Ground:
    return Ground(
        site,
        _level(world, Sensor.TEMPERATURE, site),
        _level(world, Sensor.SOLAR, site),
        _level(world, Sensor.MOISTURE, site),
        _level(world, Sensor.NUTRIENTS, site),
        _level(world, Sensor.CONTAMINATION, site),
    )


@rule
def stress(ground: Ground) -> float:
    """How hard this site is on an artifact. No artifact can raise it."""
    return k.BASE_STRESS + k.HEAT_STRESS * ground.temperature + k.TOXIC_STRESS * ground.contamination


@rule
def shift(world: World, role: Sensor, site: int, amount: float) -> None:
    """Move a field by `amount` of its range, through the ledger."""
    if amount == 0:
        return
    field = world.rules.roles[role.value]
    # Compiled, `float` would leave a float32 as it is, and the ledger would differ from the interpreter's.
    limits, before = world.field_rules[field], np.float64(world.fields[field, site])
    world.fields[field, site] = before + amount * (limits.high - limits.low)
    flow = Flow.RELEASE if amount > 0 else Flow.ACTUATION
    world.header.ledger[limits.account, flow.value] += np.float64(world.fields[field, site]) - before
