"""Controllers as text: one instruction a line, such as `gt r2 r0 r1` or `actuate heal r2`."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from swarmworld_env.documents import echo, hint
from swarmworld_env.engine.codes import Actuator, Op, Sensor
from swarmworld_env.engine.constants import MAX_INSTRUCTIONS, MICRO, REGISTER_BOUND, REGISTERS
from swarmworld_env.errors import InputError
from swarmworld_env.scenarios import FIELD_ROLES, Scenario

OPS = tuple(op.name.lower() for op in Op)
ACTUATORS = tuple(actuator.name.lower() for actuator in Actuator)
SENSORS = tuple(sensor.name.lower() for sensor in Sensor)
FORMS = dict.fromkeys(OPS, "rD rA rB") | {
    "sense": "rD SENSOR",
    "const": "rD NUMBER",
    "copy": "rD rA",
    "actuate": "ACTUATOR rA",
}
"""The operands of each operation. rD is the register written; rA and rB are read."""

_REGISTERS = {f"r{number}": number for number in range(REGISTERS)}
_ROLE_OF_FIELD = {field: role for role, field in FIELD_ROLES.items()}
_MAX_LINE = 100
_MAX_SENSOR = 80


class Instruction(NamedTuple):
    op: int
    target: int
    left: int = 0
    right: int = 0
    constant: int = 0  # in millionths
    sensor: str = ""


def _register(word: str) -> int:
    if word.lower() not in _REGISTERS:
        raise InputError(f"{echo(word)} is not a register; use r0 to r{REGISTERS - 1}")
    return _REGISTERS[word.lower()]


def _constant(word: str) -> int:
    """Registers are clipped anyway, so a larger constant is the same program as the bound."""
    try:
        value = float(word)
    except ValueError:
        value = float("nan")
    if not abs(value) < float("inf"):
        raise InputError(f"{echo(word)} is not a finite number")
    return round(min(REGISTER_BOUND, max(-REGISTER_BOUND, value)) * MICRO)


@lru_cache(maxsize=1 << 14)
def parse_line(line: str) -> Instruction:
    name, *operands = line.replace(",", " ").split() or [""]
    name = name.lower()
    if name not in FORMS:
        raise InputError(f"unknown operation {echo(name)}{hint(name, OPS)}")
    if name == "sense" and len(operands) > 2:  # a scenario's field id may hold spaces
        operands = [operands[0], " ".join(operands[1:])]
    if len(operands) != len(FORMS[name].split()):
        raise InputError(f'{echo(line)} should have the form "{name} {FORMS[name]}"')
    op = OPS.index(name)
    if op == Op.ACTUATE:
        if operands[0].lower() not in ACTUATORS:
            raise InputError(f"unknown actuator {echo(operands[0])}{hint(operands[0], ACTUATORS)}")
        return Instruction(op, ACTUATORS.index(operands[0].lower()), _register(operands[1]))
    if op == Op.SENSE:
        sensor = operands[1].lower() if operands[1].lower() in SENSORS else operands[1]
        return Instruction(op, _register(operands[0]), sensor=_ROLE_OF_FIELD.get(sensor, sensor))
    if op == Op.CONST:
        return Instruction(op, _register(operands[0]), constant=_constant(operands[1]))
    return Instruction(op, *map(_register, operands))  # type: ignore[arg-type]


@lru_cache(maxsize=1 << 14)
def format_line(instruction: Instruction) -> str:
    op, target, left, right, constant, sensor = instruction
    if op == Op.ACTUATE:
        return f"actuate {ACTUATORS[target]} r{left}"
    if op == Op.SENSE:
        return f"sense r{target} {sensor}"
    if op == Op.CONST:
        return f"const r{target} {constant / MICRO:.6f}".rstrip("0").removesuffix(".")
    return f"{OPS[op]} r{target} r{left}" + ("" if op == Op.COPY else f" r{right}")


@lru_cache(maxsize=1 << 14)
def _canonical(line: str) -> str:
    return format_line(parse_line(line))


def _lines(program: object) -> object:
    return [line for line in program.splitlines() if line.strip()] if isinstance(program, str) else program


Program = Annotated[
    tuple[Annotated[str, Field(max_length=_MAX_LINE), AfterValidator(_canonical)], ...],
    Field(min_length=1, max_length=MAX_INSTRUCTIONS),
    BeforeValidator(_lines),
]
"""Canonical lines, from a list of lines or from one text."""


def program_id(program: str | Iterable[str]) -> str:
    """The SHA-256 of a program's canonical lines, joined by newlines."""
    lines: Iterable[str] = _lines(program)  # type: ignore[assignment]
    return hashlib.sha256("\n".join(map(_canonical, lines)).encode()).hexdigest()


def _sensor_name(field: str) -> str:
    """A further field's id, unless that names a built-in sensor or cannot be written in a line."""
    if field in _ROLE_OF_FIELD or not (field.lower() in SENSORS or "," in field or len(field) > _MAX_SENSOR):
        return field
    return "field_" + field.replace(",", "_")[:_MAX_SENSOR]


class Assembler:
    """Translates between lines and the engine's rows, with one scenario's sensors."""

    def __init__(self, scenario: Scenario) -> None:
        self._names = (*SENSORS, *(_sensor_name(field.id) for field in scenario.fields))
        self.sensors = tuple(dict.fromkeys(_ROLE_OF_FIELD.get(name, name) for name in self._names))

    def assemble(self, lines: Sequence[str]) -> list[tuple[int, ...]]:
        """Rows of op, target, left, right and constant."""
        rows: list[tuple[int, ...]] = []
        for line in lines:
            op, target, left, right, constant, sensor = parse_line(line)
            if sensor:
                if sensor not in self.sensors:
                    raise InputError(f"program: unknown sensor {echo(sensor)}{hint(sensor, self.sensors)}")
                left = self._names.index(sensor)
            rows.append((op, target, left, right, constant))
        return rows

    def disassemble(self, rows: Iterable[Sequence[int]]) -> tuple[str, ...]:
        return tuple(
            format_line(
                Instruction(op, target, left, right, constant, self._names[left] if op == Op.SENSE else "")
            )
            for op, target, left, right, constant in rows
        )
