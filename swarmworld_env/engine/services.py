"""What an artifact's work is worth. Every need comes from the site and the weather, none from an artifact."""

from typing import NamedTuple

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine.constants import GRAMS, SERVICE_UNIT, SERVICES, WINDOW
from swarmworld_env.engine.ground import Ground, stress
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Artifact, Body
from swarmworld_env.engine.traits import saturate


class Work(NamedTuple):
    """What the actuators achieved in one tick."""

    captured: float
    removed: float
    emitted: float
    healed: float
    held: float


@rule
def _support(body: Body, ground: Ground) -> float:
    """Wet ground, loose soil and storms load a structure. Water that an artifact released does not."""
    wet = max(0.0, ground.moisture - k.DRY_GROUND)
    load = k.WET_LOAD * wet + k.LOOSE_LOAD * max(0.0, 1.0 - ground.nutrients) + body.storm
    strength = saturate(body.mass, k.HALF_BULK * GRAMS) * (1.0 - k.OPEN_WEAKNESS * body.opening)
    return saturate(load, k.HALF_LOAD) * strength


@rule
def _misfit(body: Body, ground: Ground) -> float:
    """How far the opening is from what the weather calls for: open to light, shut to heat and storms."""
    ideal = k.IDEAL_OPENING + k.IDEAL_PER_SOLAR * ground.solar - k.IDEAL_PER_HEAT * ground.temperature
    return abs(body.opening - min(1.0, max(0.0, ideal - body.storm)))


@rule
def record_services(artifact: Artifact, tick: int, ground: Ground, health: float, work: Work) -> None:
    body, hardship = artifact.body, saturate(stress(ground), k.HALF_STRESS)
    misfit = _misfit(body, ground)
    # Nutrients count where the soil lacks them, and is clean enough for anything to grow.
    fed = work.emitted * (1.0 - ground.nutrients) * max(0.0, 1.0 - ground.contamination)
    worth = (  # in the order of `Service`
        saturate(work.captured, k.HALF_CAPTURE),
        saturate(work.removed, k.HALF_REMEDIATION),
        _support(body, ground),
        work.held * max(0.0, 1.0 - misfit / k.OPENING_TOLERANCE) * hardship,
        work.healed * hardship,
        saturate(fed, k.HALF_NUTRIENTS),
    )
    vigour = max(0.0, health) * (k.IMMATURE_OUTPUT + (1.0 - k.IMMATURE_OUTPUT) * body.maturity)
    vigour *= 1.0 - k.MISFIT_LOSS * misfit
    recent = body.history[tick % WINDOW]
    for slot in range(SERVICES):
        supplied = int(worth[slot] * artifact.traits.aptitudes[slot] * vigour * SERVICE_UNIT)
        artifact.totals[slot] += supplied - int(recent[slot])
        recent[slot] = supplied
