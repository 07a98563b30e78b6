"""From whatever a policy sends, through the schema, to the engine's action rows."""

import json
from typing import Any

import numpy as np

from swarmworld_env.actions import Plan
from swarmworld_env.documents import echo, validate
from swarmworld_env.engine.codes import LAST, NOBODY, UNKNOWN, Direction
from swarmworld_env.engine.programs import fingerprint_of
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.setup import Settings, grams
from swarmworld_env.engine.state import Action, Command
from swarmworld_env.errors import InputError
from swarmworld_env.records.designs import Recipe
from swarmworld_env.records.ids import agent_index, parse_id
from swarmworld_env.records.programs import Assembler, program_id
from swarmworld_env.scenarios import Scenario

MAX_PLAN_TEXT = 1 << 20
SHORT_ID = 8

_ACTION = dtype_of(Action)
_BLANK_COMMAND = dict.fromkeys(dtype_of(Command).names or (), 0) | {"to": NOBODY}
_DIRECTIONS = {direction.name.lower(): int(direction) for direction in Direction}
_CITED = {"evidence": ("evidence", "test"), "publications": ("publication",), "parents": ("artifact",)}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"repeated key {echo(max(mapping, key=keys.count if len(keys) < 100 else len))}")
    return mapping


def parse_plan(sent: object) -> Plan:
    """A `Plan` from one, or from its dict or JSON form."""
    if isinstance(sent, str | bytes):
        if len(sent) > MAX_PLAN_TEXT:
            raise InputError(f"invalid plan: longer than the limit of {MAX_PLAN_TEXT:,} characters")
        try:
            text = sent.removeprefix("\ufeff") if isinstance(sent, str) else sent
            sent = json.loads(text, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"invalid plan: not valid JSON: {error}") from None
    return validate(Plan, sent, "invalid plan")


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
        rows, commands = np.zeros(len(plan.plan), _ACTION), []
        for place, action in enumerate(plan.plan):
            try:
                commands.append(self._encode(vars(action), rows, place))
            except InputError as error:
                raise InputError(f"invalid plan: plan[{place}]: {error}") from None
        if commands:
            rows["command"] = commands
        return rows

    def _encode(self, action: dict[str, Any], rows: Array, place: int) -> tuple[int, ...]:
        command = _BLANK_COMMAND.copy()
        for key, value in action.items():
            if value is None or key == "text":
                continue
            if key == "verb":
                if value not in self.verbs:
                    raise InputError(f"the verb {value} is not permitted in this world")
                command[key] = self.verbs[value]
            elif key in ("x", "y"):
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
                self._recipe(value, rows["recipe"], place)
            elif key == "design":
                rows["geometry"][place] = tuple(vars(value.geometry).values())
                command["described"] = value.described
            elif key == "program":
                code = np.array(self.assembler.assemble(value))
                rows["code"][place, : len(code)], rows["constants"][place, : len(code)] = (
                    code[:, :4],
                    code[:, 4],
                )
                command["instructions"] = len(code)
                name = program_id(value)
                self._programs.setdefault(name[:SHORT_ID], {})[name] = value
            else:
                rows["cited"][place, : len(value)] = [parse_id(one, *_CITED[key]) for one in value]
                command["citations"] = len(value)
        return tuple(command.values())

    def _resource(self, name: str) -> int:
        if code := self.scenario.resources.code(name):
            return code
        raise InputError(f"{echo(name)} is no resource")

    def _recipe(self, recipe: Recipe, rows: Array, place: int) -> None:
        masses = {self._resource(part.resource): grams(part.mass) for part in recipe.inputs}
        if len(masses) < len(recipe.inputs):
            raise InputError("a recipe names one resource twice")
        steps = len(recipe.steps)
        rows["masses"][place] = [masses.get(code, 0) for code in range(len(self.scenario.resources))]
        rows["steps"][place] = steps
        rows["operations"][place, :steps] = [
            self.scenario.operations.code(step.operation) for step in recipe.steps
        ]
        rows["intensities"][place, :steps] = [step.intensity for step in recipe.steps]

    def _parent(self, name: str) -> int:
        """The fingerprint of a program seen in some plan. The engine judges whether this agent knows it."""
        if name == "last":
            return LAST
        for full_name, lines in self._programs.get(name[:SHORT_ID], {}).items():
            if full_name.startswith(name):
                code = np.array(self.assembler.assemble(lines))
                return fingerprint_of(code, code[:, 4], len(code))
        return UNKNOWN
