"""The one evaluator of every scenario's material model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarmworld_env.engine.constants import PROPERTIES, RESOURCES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.schema import Array
from swarmworld_env.scenarios import MaterialOp, MaterialSlot, Scenario


@rule
def _run(code: Array, section: Array, registers: Array) -> None:
    for row in range(section[0], section[1]):
        op, left, right = code[row, 0], registers[code[row, 2]], registers[code[row, 3]]
        if op == MaterialOp.ADD:
            value = left + right
        elif op == MaterialOp.SUB:
            value = left - right
        elif op == MaterialOp.MUL:
            value = left * right
        elif op == MaterialOp.MIN:
            value = min(left, right)
        elif op == MaterialOp.MAX:
            value = max(left, right)
        else:
            value = left / right if right != 0 else 0.0
        registers[code[row, 1]] = value


@rule
def evaluate(
    model: tuple[Array, Array, Array],
    recipe: tuple[Array, Array, Array],
    registers: Array,
) -> None:
    """Leave a recipe's results in `registers`, which must hold the model's constants.

    `model` is (code, sections, composition by resource); `recipe` is (masses, operations, intensities).
    """
    code, sections, composition = model
    masses, operations, intensities = recipe
    mass = 0.0
    for resource in range(RESOURCES):
        mass += masses[resource]
    for part in range(composition.shape[1]):
        share = 0.0
        for resource in range(RESOURCES):
            share += masses[resource] * composition[resource, part]
        registers[MaterialSlot.COMPOSITION + part] = share / mass
    _run(code, sections[0], registers)
    for step in range(len(operations)):
        registers[MaterialSlot.INTENSITY.value] = intensities[step]
        registers[MaterialSlot.TOTAL_INTENSITY.value] += intensities[step]
        _run(code, sections[1 + int(operations[step])], registers)
    _run(code, sections[len(sections) - 1], registers)
    for slot in range(MaterialSlot.PROPERTIES.value, MaterialSlot.BATCH_STATE + 4):
        # Written so that a model which overflows gives 0, not NaN.
        registers[slot] = min(1.0, registers[slot]) if registers[slot] > 0 else 0.0


class Material(NamedTuple):
    properties: tuple[float, ...]
    yield_fraction: float
    utility: float
    state: tuple[float, ...]


def evaluate_recipe(
    scenario: Scenario, inputs: Sequence[tuple[int, float]], steps: Sequence[tuple[int, float]]
) -> Material:
    """What (resource, mass) inputs and (operation, intensity) steps make. For tools: agents must test."""
    model = scenario.materials
    masses = np.zeros(RESOURCES)
    for resource, mass in inputs:
        masses[resource] += mass
    operations, intensities = (np.array(column) for column in zip(*steps, strict=True))
    composition = np.array([resource.composition for resource in scenario.resources])
    registers = model.registers.copy()
    evaluate((model.code, model.sections, composition), (masses, operations, intensities), registers)
    values = registers.tolist()
    return Material(
        properties=tuple(values[MaterialSlot.PROPERTIES :][:PROPERTIES]),
        yield_fraction=values[MaterialSlot.YIELD],
        utility=values[MaterialSlot.UTILITY],
        state=tuple(values[MaterialSlot.BATCH_STATE :][:4]),
    )
