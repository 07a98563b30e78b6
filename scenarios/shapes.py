"""Regions of the map, in coordinates that run from 0 to 1 across it."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from swarmworld_env.scenarios.values import Fraction, Jitter, NonNegative, Number, Point, Positive, Record

Grid = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Movable(Record):
    """`jitter` is how far it may shift with the seed, or the name of a group that shifts together."""

    jitter: Jitter = 0.0


class Centered(Movable):
    center: Point = (0.5, 0.5)

    def squared_distance(self, u: Grid, v: Grid) -> Grid:
        return (u - self.center[0]) ** 2 + (v - self.center[1]) ** 2


class Circle(Centered):
    kind: Literal["circle"]
    radius: NonNegative = 0.2

    def covers(self, u: Grid, v: Grid) -> Mask:
        return self.squared_distance(u, v) <= self.radius**2


class Ring(Centered):
    kind: Literal["ring"]
    inner: NonNegative = 0.1
    outer: NonNegative = 0.2

    @model_validator(mode="after")
    def _has_width(self) -> Self:
        if self.inner > self.outer:
            raise ValueError(f"inner ({self.inner}) should not exceed outer ({self.outer})")
        return self

    def covers(self, u: Grid, v: Grid) -> Mask:
        distance = np.sqrt(self.squared_distance(u, v))
        return (self.inner <= distance) & (distance <= self.outer)


class Ellipse(Centered):
    kind: Literal["ellipse"]
    radius: tuple[Positive, Positive] = (0.2, 0.15)

    def covers(self, u: Grid, v: Grid) -> Mask:
        (a, b), (rx, ry) = self.center, self.radius
        return ((u - a) / max(rx, 1e-12)) ** 2 + ((v - b) / max(ry, 1e-12)) ** 2 <= 1


class Rectangle(Movable):
    kind: Literal["rectangle"]
    bounds: tuple[Number, Number, Number, Number] = (0.2, 0.2, 0.8, 0.8)

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.bounds[0] > self.bounds[2] or self.bounds[1] > self.bounds[3]:
            raise ValueError(f"bounds should be [left, top, right, bottom], got {list(self.bounds)}")
        return self

    def covers(self, u: Grid, v: Grid) -> Mask:
        left, top, right, bottom = self.bounds
        return (left <= u) & (u <= right) & (top <= v) & (v <= bottom)


class Ridge(Movable):
    kind: Literal["ridge"]
    start: Point = (0.1, 0.1)
    end: Point = (0.9, 0.9)
    width: NonNegative = 0.04

    def covers(self, u: Grid, v: Grid) -> Mask:
        a, b = self.start
        du, dv = self.end[0] - a, self.end[1] - b
        along = np.clip(((u - a) * du + (v - b) * dv) / max(1e-9, du * du + dv * dv), 0, 1)
        distance: Grid = np.sqrt((u - (a + along * du)) ** 2 + (v - (b + along * dv)) ** 2)
        return distance <= self.width


class Noise(Record):
    kind: Literal["noise"]
    probability: Fraction = 0.2


def _with_kind(shape: object) -> object:
    if not isinstance(shape, dict):
        return shape
    return {**shape, "kind": str(shape.get("kind", "circle")).strip().lower()}


Shape = Annotated[
    Circle | Ring | Ellipse | Rectangle | Ridge | Noise,
    Field(discriminator="kind"),
    BeforeValidator(_with_kind),
]
