"""Compiles arithmetic written as text to three-address code. The text is parsed, and never executed."""

import ast
import functools
import warnings
from collections.abc import Mapping
from enum import IntEnum

from swarmworld_env.documents import echo, hint
from swarmworld_env.scenarios.values import MAX_MAGNITUDE, ScenarioError

MAX_REGISTERS = 1024
MAX_INSTRUCTIONS = 16_384
MAX_FORMULA = 1000  # characters
MAX_NESTING = 100
MAX_POWER = 8


class MaterialOp(IntEnum):
    ADD = 0
    SUB = 1
    MUL = 2
    MIN = 3
    MAX = 4
    DIV = 5  # x / 0 is 0


OPERATORS = {
    ast.Add: MaterialOp.ADD,
    ast.Sub: MaterialOp.SUB,
    ast.Mult: MaterialOp.MUL,
    ast.Div: MaterialOp.DIV,
}
USAGE = {
    "min": "min(a, b, ...)",
    "max": "max(a, b, ...)",
    "second": "second(a, b, ...)",
    "clip": "clip(x) or clip(x, low, high)",
    "abs": "abs(x)",
}

Scope = Mapping[str, int]  # name -> register


class Assembler:
    """Collects the code and the register file. Scratch registers are reused from one formula to the next."""

    def __init__(self, reserved: int) -> None:
        self.registers = [0.0] * reserved
        self.code: list[tuple[int, int, int, int]] = []
        self._constants: dict[float, int] = {}
        self._scratch: list[int] = []
        self._scratch_used = 0

    def allocate(self, value: float = 0.0) -> int:
        if len(self.registers) == MAX_REGISTERS:
            raise ScenarioError(f"the model needs more than the limit of {MAX_REGISTERS} registers")
        self.registers.append(value)
        return len(self.registers) - 1

    def constant(self, value: float) -> int:
        if value not in self._constants:
            self._constants[value] = self.allocate(value)
        return self._constants[value]

    def emit(self, op: MaterialOp, a: int, b: int, target: int | None = None) -> int:
        if len(self.code) == MAX_INSTRUCTIONS:
            raise ScenarioError(f"the model needs more than the limit of {MAX_INSTRUCTIONS:,} instructions")
        if target is None:
            if self._scratch_used == len(self._scratch):
                self._scratch.append(self.allocate())
            target = self._scratch[self._scratch_used]
            self._scratch_used += 1
        self.code.append((op, target, a, b))
        return target

    def assign(self, target: int, formula: str, scope: Scope, clipped: bool = False) -> None:
        """Emit `target = formula`. Only the last instruction writes `target`, so the formula may read it."""
        self._scratch_used = 0
        value = self._compile(_parse(formula), scope, 0)
        if clipped:
            value = self._clip(value, self.constant(0), self.constant(1))
        if value in self._scratch and self.code[-1][1] == value:
            op, _, a, b = self.code.pop()
            self.code.append((op, target, a, b))
        else:
            self.emit(MaterialOp.ADD, value, self.constant(0), target)

    def _compile(self, node: ast.expr, scope: Scope, depth: int) -> int:
        if depth > MAX_NESTING:
            raise ScenarioError(f"nested deeper than the limit of {MAX_NESTING}; name some of its parts")
        inner = functools.partial(self._compile, scope=scope, depth=depth + 1)
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                if value > MAX_MAGNITUDE:
                    raise ScenarioError(f"numbers should be at most {MAX_MAGNITUDE:,}, got {echo(value)}")
                return self.constant(float(value))
            case ast.Name(id=name):
                if name not in scope:
                    raise ScenarioError(f"unknown name {echo(name)}{hint(name, scope)}")
                return scope[name]
            case ast.UnaryOp(op=ast.UAdd()):
                return inner(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return self.emit(MaterialOp.SUB, self.constant(0), inner(node.operand))
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))) if 1 <= power <= MAX_POWER:
                return self._fold(MaterialOp.MUL, [inner(node.left)] * power)
            case ast.BinOp() if type(node.op) in OPERATORS:
                return self.emit(OPERATORS[type(node.op)], inner(node.left), inner(node.right))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in USAGE:
                    raise ScenarioError(f"unknown function {echo(name)}{hint(name, USAGE)}")
                return self._call(name, [inner(argument) for argument in node.args])
        raise ScenarioError(
            f"only numbers, names, + - * /, ** with a whole power from 1 to {MAX_POWER}, "
            f"and the functions {', '.join(USAGE)} are allowed"
        )

    def _call(self, function: str, arguments: list[int]) -> int:
        match function, arguments:
            case (("min" | "max"), [_, _, *_]):
                return self._fold(MaterialOp[function.upper()], arguments)
            case "second", [a, b, *rest]:
                largest, second = self.emit(MaterialOp.MAX, a, b), self.emit(MaterialOp.MIN, a, b)
                for value in rest:
                    second = self.emit(MaterialOp.MAX, second, self.emit(MaterialOp.MIN, largest, value))
                    largest = self.emit(MaterialOp.MAX, largest, value)
                return second
            case "clip", [value]:
                return self._clip(value, self.constant(0), self.constant(1))
            case "clip", [value, low, high]:
                return self._clip(value, low, high)
            case "abs", [value]:
                return self.emit(MaterialOp.MAX, value, self.emit(MaterialOp.SUB, self.constant(0), value))
        raise ScenarioError(f"wrong number of arguments; write {USAGE[function]}")

    def _fold(self, op: MaterialOp, values: list[int]) -> int:
        return functools.reduce(lambda a, b: self.emit(op, a, b), values)

    def _clip(self, value: int, low: int, high: int) -> int:
        return self.emit(MaterialOp.MIN, self.emit(MaterialOp.MAX, value, low), high)


@functools.lru_cache(maxsize=256)
def _parse(formula: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(formula.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ScenarioError(f"{echo(formula)} is not arithmetic; check its brackets and operators") from None
