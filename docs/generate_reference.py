"""Writes reference.md from the models: `python docs/generate_reference.py`."""

import inspect
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from swarmworld_env import Config, Contract
from swarmworld_env.actions import ACTIONS, Plan, ResearchState
from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.records.designs import Design, Geometry, Input, Recipe, Step
from swarmworld_env.records.programs import ACTUATORS, FORMS, SENSORS
from swarmworld_env.records.reasons import FAILURES

PAGE = Path(__file__).with_name("reference.md")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def values(schema: dict[str, Any]) -> str:
    """What a JSON Schema admits, in a few words."""
    if "anyOf" in schema:
        return " or ".join(values(option) for option in schema["anyOf"] if option.get("type") != "null")
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{word}`" for word in schema.get("enum") or [schema["const"]])
    if schema.get("type") == "array":
        return f"{schema.get('minItems', 0)}–{schema['maxItems']} × ({values(schema['items'])})"
    if schema.get("type") == "string":
        return f"text ≤ {schema['maxLength']:,}" if "maxLength" in schema else "text"
    if "maximum" not in schema:
        return schema.get("type", "")
    low = f"{schema['minimum']:,}" if "minimum" in schema else f"above {schema['exclusiveMinimum']}"
    return f"{low} to {schema['maximum']:,}"


def fields(model: type[BaseModel], hidden: Sequence[str] = ()) -> str:
    schema = model.model_json_schema()["properties"]
    return "; ".join(
        f"`{name}{'' if field.is_required() else '?'}`: {values(schema[name])}"
        for name, field in model.model_fields.items()
        if name not in hidden
    )


def words(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def reference() -> str:
    schema = Config.model_json_schema()["properties"]
    options = (
        (f"`{name}`", f"`{field.default!r}`", values(schema[name]), field.description)
        for name, field in Config.model_fields.items()
    )
    switches = (
        (
            f"`{name}`",
            field.description,
            *("yes" if getattr(one, name) else "no" for one in CONTRACTS.values()),
        )
        for name, field in Contract.model_fields.items()
    )
    verbs = (
        (f"`{verb}`", fields(model, ("verb", "reply_to")), " ".join((inspect.getdoc(model) or "").split()))
        for verb, model in ACTIONS.items()
    )
    parts = (
        (model.__name__, fields(model)) for model in (ResearchState, Recipe, Input, Step, Design, Geometry)
    )
    reasons = (
        (f"`{code.name.lower()}`", reason.replace("{", "‹").replace("}", "›"))
        for code, reason in FAILURES.items()
    )
    sections = [
        "# Reference",
        "Generated from the models by `python docs/generate_reference.py`.",
        "## Options",
        table(["Option", "Default", "Values", "Meaning"], options),
        "## Contracts",
        table(["Switch", "Permits", *(f"`{name}`" for name in CONTRACTS)], switches),
        "## Actions",
        f"A plan has the keys {words(Plan.model_fields)}. `?` marks an optional field, and the limit on a "
        "text is in characters. Any action may also carry `reply_to`.",
        table(["Verb", "Fields", "Meaning"], verbs),
        table(["Part", "Fields"], parts),
        "## Programs",
        "A program is a list of lines, or one text. rD is the register written, and rA and rB are read.",
        words(f"{op} {form}" for op, form in FORMS.items()),
        f"Sensors: {words(SENSORS)}, and the id of any further field of the scenario.",
        f"Actuators: {words(ACTUATORS)}.",
        "## Why an action fails",
        table(["`code`", "`reason`"], reasons),
    ]
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
