"""Blind invention and variation of controllers.

A controller is treated as a list of drives, each ending in one `actuate`. Anybody's program can be cut up so.
"""

from collections.abc import Sequence
from random import Random

from swarmworld_env.briefing import Briefing
from swarmworld_env.engine.constants import MAX_INSTRUCTIONS
from swarmworld_env.policies.heuristic.hunches import ACTUATOR_FOR, SENSORS_FOR

Lines = tuple[str, ...]

SIDE_DRIVE = 0.35
"""The chance that a first guess also drives an actuator that its service does not name."""
GENTLEST = 0.2
"""The lowest first guess at a rate, as a share of the cap."""
THRIFT = 0.6
"""The chance of dropping a side drive from a controller whose artifact had run out of reserve."""
STARVED = 0.05


def _drive(actuator: str, briefing: Briefing, rng: Random) -> Lines:
    """Steady, in proportion to a sensor or to its lack, or switched by a threshold."""
    rate = (
        rng.uniform(0.1, 1) if actuator == "set_opening" else briefing.request_cap * GENTLEST ** rng.random()
    )
    level = f"const r0 {rate:.4f}"
    act, form = f"actuate {actuator} r0", rng.random()
    if form < 0.35:
        return level, act
    if rng.random() < 0.75:
        sensor, rising = rng.choice(SENSORS_FOR[actuator])
    else:
        # An artifact's material never changes, so there is nothing to gain by sensing it.
        fixed = [label.id for label in briefing.properties]
        sensor = rng.choice([name for name in briefing.sensors if name not in fixed])
        rising = rng.random() < 0.5
    if form < 0.65:
        response = () if rising else ("const r2 1", "sub r1 r2 r1")
    else:
        response = f"const r2 {rng.uniform(0.1, 0.9):.2f}", f"{'gt' if rising else 'lt'} r1 r1 r2"
    return f"sense r1 {sensor}", *response, level, "mul r0 r0 r1", act


def _drives(program: Lines) -> list[Lines]:
    ends = [place + 1 for place, line in enumerate(program) if line.startswith("actuate")]
    return [program[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _actuator(drive: Lines) -> str:
    return drive[-1].split()[1]


def _joined(drives: Sequence[Lines]) -> Lines:
    return tuple(line for drive in drives for line in drive)[-MAX_INSTRUCTIONS:]


def invent(service: str, briefing: Briefing, rng: Random) -> Lines:
    """Drive the actuator that the service's name points to, probably `grow`, and others by chance."""
    chances = {ACTUATOR_FOR[service]: 1.0, "grow": 1.0 if ACTUATOR_FOR[service] == "grow" else 0.8}
    chosen = [name for name in briefing.actuators if rng.random() < chances.get(name, SIDE_DRIVE)]
    return _joined([_drive(name, briefing, rng) for name in chosen])


def _rescaled(line: str, rng: Random) -> str:
    if not line.startswith("const") or rng.random() < 0.5:
        return line
    _, register, value = line.split()
    return f"const {register} {float(value) * rng.lognormvariate(0, 0.35):.4f}"


def vary(program: Lines, service: str, reserve: float | None, briefing: Briefing, rng: Random) -> Lines:
    """Rescale some constants, and perhaps drop, add or rewrite one drive. The service's own is never lost."""
    drives = _drives(tuple(_rescaled(line, rng) for line in program))
    change, needed = rng.random(), ACTUATOR_FOR[service]
    others = [name for name in map(_actuator, drives) if name not in (needed, "set_opening", "grow")]
    if others and reserve is not None and reserve < STARVED and rng.random() < THRIFT:
        idle = rng.choice(others)
        drives = [drive for drive in drives if _actuator(drive) != idle]
    elif change < 0.7:
        actuator = needed if change < 0.15 else rng.choice(briefing.actuators)
        drives = [drive for drive in drives if _actuator(drive) != actuator]
        if change < 0.5:
            drives.append(_drive(actuator, briefing, rng))
    if needed not in map(_actuator, drives):
        drives.append(_drive(needed, briefing, rng))
    return _joined(drives)
