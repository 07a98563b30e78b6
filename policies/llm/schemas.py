"""From the JSON Schema of action models to the strict wire schema, and to the manual that explains it."""

import json
from typing import Any

from swarmworld_env.policies.llm.dialogue import Schema

_KEPT = {"type", "enum", "$ref", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
_LENGTHS = {"minLength", "maxLength", "minItems", "maxItems"}
_GRAMMAR_LIMIT = 2000  # llama.cpp cannot compile a longer repetition; local validation still applies it


def strict_schema(schema: Schema) -> Schema:
    """Pydantic's schema in the subset that strict structured outputs accept.

    Every property becomes required, so what may be left out should admit None. Descriptions are dropped,
    since not every server shows them to the model; `manual` holds them.
    """
    strict = {
        key: value
        for key, value in schema.items()
        if key in _KEPT or (key in _LENGTHS and value < _GRAMMAR_LIMIT)
    }
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    if branches := _branches(schema):
        strict["anyOf"] = [strict_schema(branch) for branch in branches]
    if "items" in schema:
        strict["items"] = strict_schema(schema["items"])
    if schema.get("type") == "object":
        if "properties" not in schema:
            raise TypeError("a strict schema cannot hold a free mapping; use a list of models")
        properties = {name: strict_schema(part) for name, part in _properties(schema)}
        strict |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    if "$defs" in schema:
        strict["$defs"] = {name: strict_schema(model) for name, model in schema["$defs"].items()}
    return strict


def manual(schema: Schema) -> dict[str, str]:
    """For each model in `$defs`, one line: the form of its JSON, then its docstring and its fields' notes."""
    lines = {}
    for name, model in schema["$defs"].items():
        notes = [
            f"`{key}`: {part['description']}" for key, part in _properties(model) if "description" in part
        ]
        words = " ".join([model.get("description", ""), *notes]).split()
        lines[name] = " ".join([form(model), *words])
    return lines


def form(schema: Schema) -> str:
    """A schema in brief, such as `{"x":int 0..71,"to":text|null}`."""
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if branches := _branches(schema):
        return "|".join(map(form, branches))
    if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
        return "|".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
    match schema.get("type", "any"):
        case "object":
            return "{" + ",".join(f'"{name}":{form(part)}' for name, part in _properties(schema)) + "}"
        case "array":
            count = f" ×{schema.get('minItems', 0)}..{schema['maxItems']}" if "maxItems" in schema else ""
            return f"[{form(schema['items'])}{count}]"
        case "string":
            return f"text≤{schema['maxLength']}" if "maxLength" in schema else "text"
        case "integer" | "number" as kind:
            low, high = schema.get("minimum", schema.get("exclusiveMinimum")), schema.get("maximum")
            span = "..".join("" if bound is None else f"{bound:g}" for bound in (low, high))
            return kind if span == ".." else f"{kind} {'>' * ('exclusiveMinimum' in schema)}{span}"
        case kind:
            return str(kind)


def _branches(schema: Schema) -> list[Schema]:
    return list(schema.get("anyOf") or schema.get("oneOf") or ())


def _properties(schema: Schema) -> list[tuple[str, Any]]:
    """The key that tells a branch from the others comes first, since a model writes keys in order."""
    return sorted(schema.get("properties", {}).items(), key=lambda item: "const" not in item[1])
