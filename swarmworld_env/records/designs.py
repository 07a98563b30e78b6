"""What an agent proposes: recipes, geometry and design texts."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from swarmworld_env.documents import echo
from swarmworld_env.engine.constants import MAX_STEPS
from swarmworld_env.engine.traits import MAX_AREA, MAX_LAYERS, MIN_AREA

MAX_MASS = 20.0
MAX_INPUTS = 8
DESIGN_TEXTS = ("name", "claimed_function", "architecture", "inspirations", "predicted_effects")


class Model(BaseModel):
    """Immutable and closed. Instances are checked again on use, since `model_copy` skips validation."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, revalidate_instances="always")


def _number(value: object) -> object:
    if isinstance(value, (str, bytes, bool)):
        raise ValueError(f"should be a number, got {echo(value)}")
    return value


Numeric = BeforeValidator(_number)
"""Admits numpy's numbers, which strict validation would not, yet no text or truth value."""

Fraction = Annotated[float, Field(ge=0, le=1), Numeric]
Mass = Annotated[float, Field(gt=0, le=MAX_MASS), Numeric]
Name = Annotated[str, Field(max_length=100)]
Phrase = Annotated[str, Field(max_length=200)]


class Input(Model):
    resource: Name
    mass: Mass


class Step(Model):
    operation: Name
    intensity: Fraction


class Recipe(Model):
    """Inputs, and the steps that process them in order. Its texts have no effect."""

    inputs: Annotated[tuple[Input, ...], Field(min_length=1, max_length=MAX_INPUTS)]
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=MAX_STEPS)]
    output_form: Name | None = None
    design_principles: Annotated[tuple[Name, ...], Field(max_length=4)] | None = None


class Geometry(Model):
    layers: Annotated[int, Field(ge=1, le=MAX_LAYERS), Numeric] = 4
    surface_area: Annotated[float, Field(ge=MIN_AREA, le=MAX_AREA), Numeric] = 1.0
    channel_density: Fraction = 0.5
    anisotropy: Fraction = 0.5
    branching: Fraction = 0.5
    connectivity: Fraction = 0.5
    curvature: Fraction = 0.5
    modularity: Fraction = 0.5


class Design(Model):
    """An artifact's geometry, and five texts that have no effect on it. An invention needs all five."""

    name: Name = ""
    claimed_function: Phrase = ""
    architecture: Phrase = ""
    inspirations: Phrase = ""
    predicted_effects: Phrase = ""
    geometry: Geometry = Geometry()

    @property
    def described(self) -> bool:
        return all(getattr(self, text).strip() for text in DESIGN_TEXTS)
