"""What happens without agents: fields, regrowth and disturbances."""

import numpy as np

from swarmworld_env.engine.codes import NONE, Account, Flow
from swarmworld_env.engine.geography import chart
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.ledger import book
from swarmworld_env.engine.state import FieldRule, Strike
from swarmworld_env.engine.world import World

# Smaller values become zero: subnormal floats are many times slower on some processors.
_TRACE = np.float32(1e-12)
_ZERO = np.float32(0)
_FOUR = np.float32(4)


@rule
def advance_fields(world: World) -> None:
    for field in range(len(world.field_rules)):
        limits = world.field_rules[field]
        if limits.day_cycle:
            _set_daylight(world, field, limits)
        elif not limits.still:
            _spread(world, field, limits)


@rule
def _set_daylight(world: World, field: int, limits: FieldRule) -> None:
    values, level = world.fields[field], world.daylight[world.header.tick, field]
    if limits.account >= 0:
        for cell in range(len(values)):
            world.header.ledger[limits.account, Flow.SOURCES.value] += np.float64(level) - np.float64(
                values[cell]
            )
    for cell in range(len(values)):
        values[cell] = level


@rule
def _spread(world: World, field: int, limits: FieldRule) -> None:
    """Diffusion, decay, sources and clipping, in one pass that the compiler can vectorise.

    Fluxes are summed as whole numbers: the order of a float sum would bar that, or cost determinism.
    """
    values, sources, width = world.fields[field], world.sources[field], int(world.rules.width)
    count = len(values)
    # `plane` holds the old values, between copies of the first and last rows.
    north, centre, south = world.plane, world.plane[width:], world.plane[2 * width :]
    west, east = world.plane[width - 1 :], world.plane[width + 1 :]
    has_west, has_east = world.inland, world.inland[1:]
    for cell in range(count):
        centre[cell] = values[cell]
    for x in range(width):
        north[x] = values[x]
        centre[count + x] = values[count - width + x]

    diffusion, kept = np.float32(limits.diffusion), np.float32(1.0 - limits.decay)
    low, high, scale = np.float32(limits.low), np.float32(limits.high), np.float32(limits.scale)
    followed = limits.account >= 0
    decayed, sourced, clipped = 0, 0, 0
    for cell in range(count):
        here, left, right = centre[cell], west[cell], east[cell]
        around = north[cell] + south[cell] + (left if has_west[cell] else here)
        spread = here + diffusion * (around + (right if has_east[cell] else here) - _FOUR * here)
        faded = spread * kept
        fed = faded + sources[cell]
        value = min(high, max(low, fed if abs(fed) > _TRACE else _ZERO))
        values[cell] = value
        if followed:
            decayed += int(np.int32((faded - spread) * scale))
            sourced += int(np.int32((fed - faded) * scale))
            clipped += int(np.int32((value - fed) * scale))
    if followed:
        flows = world.header.ledger[limits.account]
        flows[Flow.DECAY.value] += decayed / limits.scale
        flows[Flow.SOURCES.value] += sourced / limits.scale
        flows[Flow.CLIPPING.value] += clipped / limits.scale


@rule
def regrow(world: World) -> None:
    grown, deposits = 0.0, world.deposits
    for row in range(world.header.deposits):
        deposit = deposits[row]
        gain = deposit.regrowth * (deposit.capacity - deposit.mass)
        deposit.mass += gain
        grown += gain
    book(world, Account.DEPOSITS, Flow.REGROWTH, grown)


@rule
def due_strike(world: World) -> int:
    """The row of the weather table that falls on this tick, or -1."""
    header = world.header
    if header.weather_count == 0 or header.tick < header.weather_start:
        return -1
    elapsed, interval = int(header.tick - header.weather_start), int(header.weather_interval)
    if elapsed % interval or elapsed // interval >= header.weather_count:
        return -1
    return elapsed // interval % len(world.weather)


@rule
def disturb(world: World, strike: Strike) -> None:
    kind, falloff = world.disturbances[strike.kind], world.falloff[strike.kind]
    width, intensity, transformed = int(world.rules.width), world.rules.intensity, False
    for y in range(world.rules.height):
        for x in range(width):
            closeness = falloff[abs(x - strike.x)] * falloff[abs(y - strike.y)]
            force, cell = intensity * closeness, world.cells[y * width + x]
            for field in range(len(world.field_rules)):
                if world.field_deltas[strike.kind, field] != 0:
                    _push(world, field, y * width + x, force * world.field_deltas[strike.kind, field])
            if cell.deposit != NONE:
                deposit = world.deposits[cell.deposit]
                change = force * kind.resource_deltas[cell.resource] * deposit.capacity
                change = min(deposit.capacity - deposit.mass, max(-deposit.mass, change))
                deposit.mass += change
                book(world, Account.DEPOSITS, Flow.DISTURBANCE, change)
            if cell.artifact != NONE:
                world.artifacts[cell.artifact].body.storm += force * kind.damage
            if kind.terrain >= 0 and intensity > 0 and closeness >= kind.threshold:
                transformed = transformed or cell.terrain != kind.terrain
                cell.terrain = kind.terrain
    if transformed:
        chart(world)


@rule
def _push(world: World, field: int, cell: int, amount: float) -> None:
    limits, before = world.field_rules[field], np.float64(world.fields[field, cell])
    world.fields[field, cell] = min(limits.high, max(limits.low, before + amount))
    if limits.account >= 0:
        change = np.float64(world.fields[field, cell]) - before
        world.header.ledger[limits.account, Flow.DISTURBANCE.value] += change
