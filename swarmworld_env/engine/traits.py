"""What follows, once and for all, from an artifact's mass, geometry and material."""

import math
from enum import IntEnum

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine import constants
from swarmworld_env.engine.constants import CHANNELS, GRAMS, SERVICES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.state import Body, Traits

MAX_LAYERS = 16
MIN_AREA = 0.25
MAX_AREA = 4.0


class Channel(IntEnum):
    LAYERS = 0
    SURFACE_AREA = 1
    CHANNEL_DENSITY = 2


class Property(IntEnum):
    TOUGHNESS = 1
    HEALING = 4
    RESPONSIVENESS = 5
    DEGRADATION = 6


class Service(IntEnum):
    WATER_CAPTURE = 0
    REMEDIATION = 1
    STRUCTURAL_SUPPORT = 2
    ADAPTIVE_REGULATION = 3
    SELF_MAINTENANCE = 4
    ECOLOGICAL_SUPPORT = 5


@rule
def saturate(amount: float, half: float) -> float:
    return amount / (amount + half)


@rule
def full_mass(geometry: Array) -> float:
    """The mass that fills this geometry."""
    detail = 0.0
    for channel in range(Channel.CHANNEL_DENSITY.value, CHANNELS):
        detail += geometry[channel]
    sheet = k.SHELL_MASS + k.LAYER_MASS * geometry[Channel.LAYERS.value]
    return float(geometry[Channel.SURFACE_AREA.value] * sheet * (1.0 + k.DETAIL_MASS * detail))


@rule
def _suit(weight: float, value: float) -> float:
    return 1.0 - weight * (1.0 - value) if weight > 0 else 1.0 + weight * value


@rule
def derive_traits(body: Body, traits: Traits) -> None:
    mass, area = body.mass / GRAMS, body.geometry[Channel.SURFACE_AREA.value]
    traits.fill = min(1.0, mass / full_mass(body.geometry))
    traits.size = math.sqrt(area / MAX_AREA)
    traits.water_capacity = k.WATER_PER_MASS * mass
    traits.reserve_capacity = k.RESERVE_PER_MASS * mass
    traits.fragility = (
        (k.BASE_FRAGILITY + body.properties[Property.DEGRADATION.value])
        * (1.0 - k.TOUGHNESS_SHIELD * body.properties[Property.TOUGHNESS.value])
        * (0.5 + traits.size)
        * (2.0 - traits.fill)
    )
    summed = 0.0
    for service in range(SERVICES):
        fit = _suit(k.GEOMETRY_FIT[service, 0], body.geometry[Channel.LAYERS.value] / MAX_LAYERS)
        fit *= _suit(k.GEOMETRY_FIT[service, 1], traits.size)
        for channel in range(Channel.CHANNEL_DENSITY.value, CHANNELS):
            fit *= _suit(k.GEOMETRY_FIT[service, channel], body.geometry[channel])
        for slot in range(constants.PROPERTIES):
            fit *= _suit(k.MATERIAL_FIT[service, slot], body.properties[slot])
        traits.aptitudes[service] = fit
        summed += fit
    for service in range(SERVICES):
        # Services compete for one surface, so a specialist does better than a generalist at its own.
        fit = traits.aptitudes[service]
        focused = k.APTITUDE_GAIN * fit * (1.0 - k.FOCUS + k.FOCUS * fit / summed)
        traits.aptitudes[service] = traits.fill * focused / math.sqrt(1.0 + focused * focused)
