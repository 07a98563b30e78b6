"""A design that an agent could build, and the vector in the unit cube that stands for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from swarmworld_env.config import Config
from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine import constants
from swarmworld_env.engine.jit import kernel
from swarmworld_env.engine.materials import evaluate
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.traits import MAX_AREA, MAX_LAYERS, MIN_AREA, full_mass
from swarmworld_env.portfolio import FrozenArtifact
from swarmworld_env.records.designs import Design, Geometry, Input, Recipe, Step
from swarmworld_env.scenarios import MaterialSlot, Scenario

CARRIED = Config().inventory
INPUTS, STEPS = 3, 8
# What each actuator's request may depend on, besides a constant.
CUES = {
    "collect_water": ("stored_water", "reserve"),
    "remove_contamination": ("contamination", "reserve"),
    "heal": ("health", "reserve"),
    "grow": ("maturity", "reserve"),
    "emit_signal": ("nutrients", "reserve"),
    "set_opening": ("solar", "temperature", "storm"),
}
HABITAT = ("temperature", "moisture", "nutrients", "contamination")

_SIZES = (2 * (INPUTS + STEPS), 1, constants.CHANNELS, len(HABITAT), len(CUES), sum(map(len, CUES.values())))
_ENDS = np.cumsum(_SIZES).tolist()
RECIPE, MASS, GEOMETRY, SITE, BIASES, GAINS = map(slice, [0, *_ENDS], _ENDS)
"""The parts of a vector. One that ends before `GAINS` has a constant controller."""
SUN_GAIN = GAINS.stop - len(CUES["set_opening"])
GAIN_OFF, _DEAD_ZONE = 0.5, 0.2  # so that the optimiser can switch a gain off exactly


@dataclass(frozen=True)
class Candidate:
    artifact: FrozenArtifact
    habitat: tuple[float, ...]
    """The levels of the `HABITAT` fields that it seeks. Unlike a cell, they carry over to another world."""

    @property
    def buildable(self) -> bool:
        shape = np.array(list(vars(self.artifact.design.geometry).values()))
        return self.artifact.mass > max(constants.MIN_BUILT / constants.GRAMS, k.MIN_FILL * full_mass(shape))


def seedling(
    recipe: Recipe, properties: Array, mass: float, geometry: Geometry, program: tuple[str, ...] | None
) -> FrozenArtifact:
    """An artifact as `build` leaves it. Validation is skipped, since a search makes 100,000 of them."""
    return FrozenArtifact.model_construct(
        id="candidate",
        x=0,
        y=0,
        design=Design.model_construct(geometry=geometry),
        recipe=recipe,
        program=program,
        mass=mass,
        properties=tuple(properties),
        maturity=k.SEEDLING,
        opening=k.RESTING_OPENING,
        history=((0,) * constants.SERVICES,) * constants.WINDOW,
        **dict.fromkeys(("damage", "wear", "water", "reserve", "storm"), 0.0),
    )


@kernel
def _evaluate_all(
    model: tuple[Array, Array, Array], masses: Array, operations: Array, intensities: Array, registers: Array
) -> None:
    for row in range(len(masses)):
        evaluate(model, (masses[row], operations[row], intensities[row]), registers[row])


def _choice(genes: Array, options: int) -> Array:
    return np.minimum(genes * options, options - 1).astype(int)


def _program(biases: list[float], gains: list[float]) -> tuple[str, ...]:
    """Each request is a constant plus a weighted sum of its cues."""
    lines, remaining = ["sense r3 reserve"] * bool(gains), iter(gains)
    for (actuator, cues), bias in zip(CUES.items(), biases, strict=True):
        scale = 1.0 if actuator == "set_opening" else constants.REQUEST_CAP
        lines.append(f"const r0 {scale * bias:.4f}")
        for cue, gain in zip(cues, remaining, strict=False):
            if gain:
                lines += [f"sense r2 {cue}"] * (cue != "reserve") + [f"const r1 {scale * gain:.4f}"]
                lines += [f"mul r1 r1 r{3 if cue == 'reserve' else 2}", "add r0 r0 r1"]
        lines.append(f"actuate {actuator} r0")
    return tuple(lines)


@dataclass(frozen=True)
class Space:
    """The designs of one scenario. Every method takes vectors as [candidate, gene]."""

    scenario: Scenario

    @cached_property
    def _model(self) -> tuple[Array, Array, Array]:
        composition = np.array([resource.composition for resource in self.scenario.resources])
        return self.scenario.materials.code, self.scenario.materials.sections, composition

    def _recipes(self, vectors: Array) -> tuple[Array, Array, Array]:
        """Shares by resource, operations and intensities. A step of intensity zero is still run."""
        kinds, weights, operations, intensities = np.split(
            vectors[:, RECIPE], np.cumsum([INPUTS, INPUTS, STEPS]), axis=1
        )
        shares, rows = np.zeros((len(vectors), constants.RESOURCES)), np.arange(len(vectors))[:, None]
        np.add.at(shares, (rows, 1 + _choice(kinds, constants.RESOURCES - 1)), weights + 0.01)
        shares /= shares.sum(axis=1, keepdims=True)
        return shares, _choice(operations, len(self.scenario.operations)), intensities.round(2)

    def materials(self, vectors: Array) -> Array:
        """The material model's registers, which `MaterialSlot` indexes."""
        registers = np.tile(self.scenario.materials.registers, (len(vectors), 1))
        _evaluate_all(self._model, *map(np.ascontiguousarray, self._recipes(vectors)), registers)
        return registers

    def recipe(self, vector: Array) -> Recipe:
        (shares,), (operations,), (intensities,) = self._recipes(vector[None])
        masses = np.floor(shares * _carried(vector[None]) * constants.GRAMS) / constants.GRAMS
        resources, names = self.scenario.resources.ids, self.scenario.operations.ids
        return Recipe(
            inputs=tuple(
                Input(resource=resources[code], mass=masses[code]) for code in np.flatnonzero(masses)
            ),
            steps=tuple(
                Step(operation=names[code], intensity=intensity)
                for code, intensity in zip(operations, intensities, strict=True)
            ),
        )

    def candidates(self, vectors: Array) -> list[Candidate]:
        """The engine reads properties and never the recipe, so all carry the first vector's."""
        materials, label = self.materials(vectors), self.recipe(vectors[0])
        properties = materials[:, MaterialSlot.PROPERTIES :][:, : constants.PROPERTIES]
        masses = (
            _carried(vectors) * materials[:, MaterialSlot.YIELD] - constants.TEST_SAMPLE / constants.GRAMS
        )
        shapes = vectors[:, GEOMETRY].round(2)
        shapes[:, 0] = 1 + _choice(shapes[:, 0], MAX_LAYERS)
        shapes[:, 1] = (MIN_AREA + (MAX_AREA - MIN_AREA) * shapes[:, 1]).round(2)
        signed = 2 * (vectors[:, GAINS] - GAIN_OFF)
        gains = 2 * np.sign(signed) * np.maximum(0, abs(signed) - _DEAD_ZONE)
        columns = properties, masses, shapes, vectors[:, SITE], 1.5 * vectors[:, BIASES] - 0.4, gains
        return [
            Candidate(seedling(label, material, mass, _geometry(shape), _program(bias, gain)), tuple(habitat))
            for material, mass, shape, habitat, bias, gain in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def candidate(self, vector: Array) -> Candidate:
        """One design, with its own recipe."""
        return self.candidates(vector[None])[0]


def _carried(vectors: Array) -> Array:
    least = constants.MIN_FORMULATED / constants.GRAMS
    return least + (CARRIED - least) * vectors[:, MASS][:, 0]


def _geometry(shape: list[float]) -> Geometry:
    return Geometry(**dict(zip(Geometry.model_fields, [int(shape[0]), *shape[1:]], strict=True)))
