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
def _detail(geometry: Array) -> float:
    detail = 0.0
    for channel in range(Channel.CHANNEL_DENSITY.value, CHANNELS):
        detail += geometry[channel]
    return detail


@rule
def full_mass(geometry: Array) -> float:
    """The mass that fills this geometry."""
    sheet = k.SHELL_MASS + k.LAYER_MASS * geometry[Channel.LAYERS.value]
    return float(geometry[Channel.SURFACE_AREA.value] * sheet * (1.0 + k.DETAIL_MASS * _detail(geometry)))


@rule
def _shape_suits(weight: float, value: float) -> float:
    """Curved, so that a rough guess does fairly well and the best shape is a compromise."""
    return 1.0 - weight * (1.0 - value) * (1.0 - value) if weight > 0 else 1.0 + weight * value * value


@rule
def _material_suits(weight: float, value: float) -> float:
    return 1.0 - weight * (1.0 - value) if weight > 0 else 1.0 + weight * value


@rule
def derive_traits(body: Body, traits: Traits) -> None:
    mass, geometry, properties = body.mass / GRAMS, body.geometry, body.properties
    traits.fill = min(1.0, mass / full_mass(geometry))
    traits.size = math.sqrt(geometry[Channel.SURFACE_AREA.value] / MAX_AREA)
    traits.water_capacity = k.WATER_PER_MASS * mass
    traits.reserve_capacity = k.RESERVE_PER_MASS * mass
    traits.fragility = (
        (k.BASE_FRAGILITY + properties[Property.DEGRADATION.value])
        * (1.0 - k.TOUGHNESS_SHIELD * properties[Property.TOUGHNESS.value])
        * (k.BASE_EXPOSURE + traits.size + k.DETAIL_EXPOSURE * _detail(geometry))
        * (2.0 - traits.fill)
    )
    for service in range(SERVICES):
        shape, fit = k.GEOMETRY_FIT[service], k.APTITUDE_GAIN
        fit *= _shape_suits(shape[Channel.LAYERS.value], geometry[Channel.LAYERS.value] / MAX_LAYERS)
        fit *= _shape_suits(shape[Channel.SURFACE_AREA.value], traits.size)
        for channel in range(Channel.CHANNEL_DENSITY.value, CHANNELS):
            fit *= _shape_suits(shape[channel], geometry[channel])
        for slot in range(constants.PROPERTIES):
            fit *= _material_suits(k.MATERIAL_FIT[service, slot], properties[slot])
        traits.aptitudes[service] = traits.fill * fit / math.sqrt(1.0 + fit * fit)
