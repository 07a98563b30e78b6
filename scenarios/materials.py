"""The `materials` document, and its compilation to the code that the engine's evaluator runs."""

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from swarmworld_env.documents import echo, hint
from swarmworld_env.scenarios.catalogs import Catalog, OperationEntry
from swarmworld_env.scenarios.expressions import MAX_FORMULA, Assembler, MaterialOp, Scope
from swarmworld_env.scenarios.slots import BATCH_STATE, PROPERTIES
from swarmworld_env.scenarios.values import (
    NO_SYNONYMS,
    Fraction,
    OperationCode,
    Record,
    ScenarioError,
    one_of,
)

RESERVED = ("intensity", "total_intensity", "value", "effect")


class MaterialSlot(IntEnum):
    """The registers that the evaluator writes (the first three) and reads."""

    COMPOSITION = 0  # six mass-weighted means
    INTENSITY = 6  # of the present step
    TOTAL_INTENSITY = 7  # so far, the present step included
    PROPERTIES = 8
    YIELD = 16
    UTILITY = 17
    BATCH_STATE = 18


@dataclass(frozen=True, eq=False)
class MaterialModel:
    """Straight-line code over one register file. The arrays are read-only.

    Section 0 runs first, section `1 + operation` once for each step, and the last section at the end.
    """

    utility_gate: float
    registers: NDArray[np.float64]  # [R] starting values, constants included
    code: NDArray[np.int32]  # [n, 4] op, target, a, b
    sections: NDArray[np.int32]  # [12, 2] start, stop
    composition_names: tuple[str, ...]


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,59}", name):
        raise ValueError(f"{echo(name)} cannot stand in a formula; use plain letters, digits and underscores")
    if name in RESERVED or keyword.iskeyword(name):
        raise ValueError(f"{echo(name)} is a reserved word; choose another name")
    return name


def _complete(names: tuple[str, ...]) -> AfterValidator:
    def check(formulas: dict[str, str]) -> dict[str, str]:
        if missing := [name for name in names if name not in formulas]:
            raise ValueError(f"add a formula for {', '.join(missing)}")
        return formulas

    return AfterValidator(check)


Name = Annotated[str, AfterValidator(_name)]
Formula = Annotated[str, Field(max_length=MAX_FORMULA)]
PropertyName = Annotated[str, one_of("property", PROPERTIES)]
BatchName = Annotated[str, one_of("batch state", BATCH_STATE)]


class Materials(Record):
    composition: Annotated[tuple[Name, ...], Field(min_length=6, max_length=6)]
    derived: dict[Name, Formula] = Field(default_factory=dict)
    state: dict[Name, Formula]
    effects: Annotated[dict[OperationCode, dict[str, Formula]], NO_SYNONYMS] = Field(default_factory=dict)
    update: Formula = "value + effect * intensity"
    finish: dict[Name, Formula] = Field(default_factory=dict)
    properties: Annotated[dict[PropertyName, Formula], NO_SYNONYMS, _complete(PROPERTIES)]
    batch: Annotated[dict[BatchName, Formula], NO_SYNONYMS, _complete(BATCH_STATE)]
    yield_: Formula = Field(alias="yield")
    utility: Formula
    utility_gate: Fraction = 0.30


def compile_materials(document: Materials, operations: Catalog[OperationEntry], source: str) -> MaterialModel:
    compiler = _Compiler(document, source)
    code = compiler.assembler.code
    stops = [0]
    compiler.start()
    stops.append(len(code))
    for index, operation in enumerate(operations):
        compiler.step(operation, document.effects.get(index, {}))
        stops.append(len(code))
    compiler.finish()
    stops.append(len(code))
    return MaterialModel(
        utility_gate=document.utility_gate,
        registers=_frozen(compiler.assembler.registers, np.float64),
        code=_frozen(code, np.int32),
        sections=_frozen([stops[index : index + 2] for index in range(len(stops) - 1)], np.int32),
        composition_names=document.composition,
    )


def check_effects(operations: tuple[OperationEntry, ...], document: Materials, source: str) -> None:
    """The operations catalog may change only what the material model declares."""
    for index, operation in enumerate(operations):
        for name in operation.effects:
            with _at(source, f"operations[{index}].effects"):
                _require_state(name, document)


def _require_state(name: str, document: Materials) -> None:
    if name not in document.state:
        raise ScenarioError(f"unknown state variable {echo(name)}{hint(name, document.state)}")


def _frozen(values: Any, dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.array(values, dtype)
    array.flags.writeable = False
    return array


@contextmanager
def _at(source: str, path: str) -> Iterator[None]:
    try:
        yield
    except ScenarioError as error:
        raise ScenarioError(f"{source}: {path}: {error}") from None


class _Compiler:
    def __init__(self, document: Materials, source: str) -> None:
        self.document, self.source = document, source
        self.assembler = Assembler(reserved=MaterialSlot.BATCH_STATE + len(BATCH_STATE))
        self.scope: dict[str, int] = {"total_intensity": MaterialSlot.TOTAL_INTENSITY}
        self.effect_of: dict[str, int] = {}

    def start(self) -> None:
        with _at(self.source, "composition"):
            for index, name in enumerate(self.document.composition):
                self._declare(name, MaterialSlot.COMPOSITION + index)
        for block, formulas in (("derived", self.document.derived), ("state", self.document.state)):
            for name, formula in formulas.items():
                with _at(self.source, f"{block}.{name}"):
                    register = self.assembler.allocate()
                    self.assembler.assign(register, formula, self.scope)
                    self._declare(name, register)
                    if block == "state":
                        self.effect_of[name] = self.assembler.allocate()

    def step(self, operation: OperationEntry, formulas: dict[str, str]) -> None:
        """All effects see the state as it was before the step, so their order in the file means nothing."""
        assembler, scope = self.assembler, {**self.scope, "intensity": MaterialSlot.INTENSITY}
        place = f"effects.{operation.id}"
        for name, formula in formulas.items():
            with _at(self.source, place):
                _require_state(name, self.document)
            self._assign(f"{place}.{name}", self.effect_of[name], formula, scope)
        for name in self.document.state:
            if name not in formulas and name not in operation.effects:
                continue
            effect, value = self.effect_of[name], self.scope[name]
            with _at(self.source, "update"):
                if name in operation.effects:
                    fixed = assembler.constant(operation.effects[name])
                    effect = (
                        assembler.emit(MaterialOp.ADD, effect, fixed, effect) if name in formulas else fixed
                    )
                seen = {key: register for key, register in scope.items() if key not in self.document.state}
                assembler.assign(value, self.document.update, {**seen, "value": value, "effect": effect})

    def finish(self) -> None:
        document, scope = self.document, self.scope
        for name, formula in document.finish.items():
            with _at(self.source, f"finish.{name}"):
                register = self.assembler.allocate()
                self.assembler.assign(register, formula, scope)
                scope[name] = register
        properties = {name: MaterialSlot.PROPERTIES + index for index, name in enumerate(PROPERTIES)}
        for name, register in properties.items():
            self._assign(f"properties.{name}", register, document.properties[name], scope, clipped=True)
        for index, name in enumerate(BATCH_STATE):
            self._assign(f"batch.{name}", MaterialSlot.BATCH_STATE + index, document.batch[name], scope)
        self._assign("yield", MaterialSlot.YIELD, document.yield_, scope)
        self._assign("utility", MaterialSlot.UTILITY, document.utility, {**scope, **properties})

    def _assign(self, path: str, target: int, formula: str, scope: Scope, clipped: bool = False) -> None:
        with _at(self.source, path):
            self.assembler.assign(target, formula, scope, clipped)

    def _declare(self, name: str, register: int) -> None:
        if self.scope.setdefault(name, register) != register:
            raise ScenarioError(f"the name {echo(name)} is already taken; choose another")
