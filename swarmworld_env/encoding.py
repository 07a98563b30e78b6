"""From whatever a policy sends, through the schema, to the engine's action rows."""

import struct
from collections.abc import Collection
from typing import Any

import numpy as np

from swarmworld_env.actions import Plan
from swarmworld_env.documents import echo
from swarmworld_env.engine.codes import LAST, NOBODY, UNKNOWN, Direction
from swarmworld_env.engine.constants import RESOURCES
from swarmworld_env.engine.programs import fingerprint_of
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.setup import Settings, grams
from swarmworld_env.engine.state import Action, Command
from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import parse_as
from swarmworld_env.records.designs import Recipe
from swarmworld_env.records.ids import agent_index, parse_id
from swarmworld_env.records.programs import Assembler, program_id
from swarmworld_env.scenarios import Scenario

SHORT_ID = 8

_ACTION = dtype_of(Action)
_COMMAND_FIELDS = [name for name in dtype_of(Command).names or () if name != "padding"]
_COMMAND = struct.Struct("".join(dtype_of(Command)[name].char for name in _COMMAND_FIELDS))
_BLANK_COMMAND = dict.fromkeys(_COMMAND_FIELDS, 0) | {"to": NOBODY}
_DIRECTIONS = {direction.name.lower(): int(direction) for direction in Direction}
_CITED = {"evidence": ("evidence", "test"), "publications": ("publication",), "parents": ("artifact",)}


def _places(dtype: np.dtype[Any], start: int = 0) -> dict[str, tuple[int, str]]:
    """Each field's offset and `struct` code."""
    return {name: (start + field[1], field[0].base.char) for name, field in (dtype.fields or {}).items()}


_PLACES = _places(_ACTION) | _places(_ACTION["recipe"], _places(_ACTION)["recipe"][0])


def _write(rows: bytearray, start: int, field: str, values: Collection[float]) -> None:
    """Fill the start of one of a row's fields. numpy takes several times as long to do so."""
    offset, code = _PLACES[field]
    struct.pack_into(f"{len(values)}{code}", rows, start + offset, *values)


def parse_plan(sent: object) -> Plan:
    return parse_as(Plan, sent)


class Encoder:
    """Checks plans against one scenario and protocol, and writes them as rows."""

    def __init__(self, scenario: Scenario, settings: Settings) -> None:
        self.scenario, self.settings = scenario, settings
        self.assembler = Assembler(scenario)
        self.verbs = {verb.name.lower(): int(verb) for verb in settings.verbs}
        self._programs: dict[str, dict[str, tuple[str, ...]]] = {}

    def encode(self, plan: Plan) -> Array:
        """Raises InputError for a plan outside the action space. Ids are left for the engine to judge."""
        if len(plan.plan) > self.settings.plan_limit:
            raise InputError(
                f"invalid plan: {len(plan.plan)} actions, past the limit of {self.settings.plan_limit}"
            )
        rows = bytearray(len(plan.plan) * _ACTION.itemsize)
        for place, action in enumerate(plan.plan):
            try:
                self._encode(action.__dict__, rows, place * _ACTION.itemsize)
            except InputError as error:
                raise InputError(f"invalid plan: plan[{place}]: {error}") from None
        return np.frombuffer(rows, _ACTION)

    def _encode(self, action: dict[str, Any], rows: bytearray, start: int) -> None:
        command = _BLANK_COMMAND.copy()
        for key, value in action.items():
            if value is None:
                continue
            if key == "verb":
                if value not in self.verbs:
                    raise InputError(f"the verb {value} is not permitted in this world")
                command[key] = self.verbs[value]
            elif key == "x" or key == "y":
                command[key] = value
            elif key == "amount":
                command[key] = grams(value)
            elif key == "direction":
                command[key] = _DIRECTIONS[value]
            elif key == "resource":
                command[key] = self._resource(value)
            elif key in ("artifact", "batch"):
                command[key] = parse_id(value, key)
            elif key == "to":
                command[key] = agent_index(value)
            elif key == "reply_to":
                if not self.settings.contract.messaging:
                    raise InputError("reply_to is not permitted in this world")
                command[key] = parse_id(value, "message")
            elif key == "parent":
                command[key] = self._parent(value)
            elif key == "recipe":
                self._recipe(value, rows, start)
            elif key == "design":
                _write(rows, start, "geometry", value.geometry.__dict__.values())
                command["described"] = value.described
            elif key == "program":
                self._program(value, rows, start)
                command["instructions"] = len(value)
            elif key in _CITED:
                _write(rows, start, "cited", [parse_id(one, *_CITED[key]) for one in value])
                command["citations"] = len(value)
        _COMMAND.pack_into(rows, start + _PLACES["command"][0], *command.values())

    def _resource(self, name: str) -> int:
        if code := self.scenario.resources.code(name):
            return code
        raise InputError(f"{echo(name)} is no resource")

    def _recipe(self, recipe: Recipe, rows: bytearray, start: int) -> None:
        masses = {self._resource(part.resource): grams(part.mass) for part in recipe.inputs}
        if len(masses) < len(recipe.inputs):
            raise InputError("a recipe names one resource twice")
        _write(rows, start, "masses", [masses.get(code, 0) for code in range(RESOURCES)])
        _write(rows, start, "steps", [len(recipe.steps)])
        _write(rows, start, "operations", [self.scenario.operations.code(s.operation) for s in recipe.steps])
        _write(rows, start, "intensities", [step.intensity for step in recipe.steps])

    def _program(self, lines: tuple[str, ...], rows: bytearray, start: int) -> None:
        code = self.assembler.assemble(lines)
        _write(rows, start, "code", [part for instruction in code for part in instruction[:4]])
        _write(rows, start, "constants", [instruction[4] for instruction in code])
        name = program_id(lines)
        self._programs.setdefault(name[:SHORT_ID], {})[name] = lines

    def _parent(self, name: str) -> int:
        """The fingerprint of a program seen in some plan. The engine judges whether this agent knows it."""
        if name == "last":
            return LAST
        for full_name, lines in self._programs.get(name[:SHORT_ID], {}).items():
            if full_name.startswith(name):
                code = np.array(self.assembler.assemble(lines))
                return fingerprint_of(code, code[:, 4], len(code))
        return UNKNOWN
