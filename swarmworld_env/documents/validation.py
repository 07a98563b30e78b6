"""Checks data against a model, and picks the most telling of pydantic's errors."""

import re
import types
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from swarmworld_env.documents.wording import echo, echo_key, hint, suggest
from swarmworld_env.errors import InputError

M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], data: object, source: str, context: object = None) -> M:
    """Check `data` against `model`. `context` reaches the model's validators."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise InputError(f"{source}: {_explain(error, model)}") from None


class _Fault(NamedTuple):
    details: ErrorDetails
    path: tuple[str | int, ...]  # as the user wrote it, without pydantic's labels for union members
    branch: tuple[str | int, ...]  # pydantic's location as far as the last such label
    keys: tuple[str, ...]  # those allowed beside the last one


def _explain(error: ValidationError, model: Any) -> str:
    """The most telling of the errors as `key.path[2]: cause; mend`. `model` is the type that was checked."""
    faults = [_locate(details, model) for details in error.errors(include_url=False)[:200]]
    first = faults[0]
    if first.branch:
        # Every member of a union complains. The one that got furthest, with least to say, was meant.
        rivals = [fault for fault in faults if fault.branch and fault.branch[:-1] == first.branch[:-1]]
        complaints = Counter(fault.branch for fault in rivals)
        first = min(rivals, key=lambda fault: (len(fault.path) < len(fault.branch), complaints[fault.branch]))
    if first.details["type"] == "missing":
        # A misspelt key is also a missing one, and the misspelling says more.
        beside = (f for f in faults if f.details["loc"][:-1] == first.details["loc"][:-1])
        first = next((fault for fault in beside if fault.details["type"] == "extra_forbidden"), first)
    place = "".join(f"[{part}]" if isinstance(part, int) else "." + echo_key(part) for part in first.path)
    return f"{place.removeprefix('.')}: {_cause(first)}" if place else _cause(first)


def _cause(fault: _Fault) -> str:
    kind, given, context = fault.details["type"], fault.details["input"], fault.details.get("ctx", {})
    if kind == "missing":
        return "is required"
    if kind == "extra_forbidden":
        return "unknown key" + hint(fault.path[-1], fault.keys)
    if kind == "value_error":
        return str(context["error"])
    if kind == "union_tag_not_found":
        return f"needs the key {context['discriminator']}".replace("'", '"')
    if kind == "union_tag_invalid":
        name, tags = context["discriminator"].strip("'"), re.findall(r"'([^']*)'", context["expected_tags"])
        return f"unknown {name} {echo(context['tag'])}{hint(context['tag'], tags)}"
    if kind in ("too_long", "too_short"):
        bound = f"most {context['max_length']}" if kind == "too_long" else f"least {context['min_length']}"
        return f"should have at {bound} item{'' if bound.endswith(' 1') else 's'}"
    if kind in ("model_type", "model_attributes_type", "dict_type"):
        return f"should be a mapping of keys to values, got {echo(given)}"
    if kind in ("tuple_type", "list_type"):
        return f"should be a list, got {echo(given)}"
    if kind == "path_type":
        return f"should be a path, got {echo(given)}"
    if kind == "string_type" and isinstance(given, bool):
        return f"should be text, got {echo(given)}; put words such as no and on in quotes"
    choices = re.findall(r"'([^']*)'", context["expected"]) if kind in ("literal_error", "enum") else []
    message = re.sub(r"^(Input|String|Value) ", "", fault.details["msg"])
    return f"{message}, got {echo(given)}{suggest(given, choices)}"


def _locate(details: ErrorDetails, model: Any) -> _Fault:
    """Follow an error's location through the model's annotations."""
    path: list[str | int] = []
    branch: tuple[str | int, ...] = ()
    keys: tuple[str, ...] = ()
    current = model
    for index, part in enumerate(details["loc"]):
        members = _members(current)
        if len(members) > 1:
            branch = details["loc"][: index + 1]
            current = next((member for member in members if _is_labelled(member, part)), Any)
        elif part != "[key]":
            path.append(part)
            fields = _fields(members[0])
            keys = tuple(fields)
            current = fields.get(str(part), Any) if fields else _item(members[0], part)
    return _Fault(details, tuple(path), branch, keys)


def _members(annotation: Any) -> list[Any]:
    """The alternatives of a type, without None and without `Annotated`."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return _members(get_args(annotation)[0])
    if origin in (Union, types.UnionType):
        members = [member for member in get_args(annotation) if member is not type(None)]
        return members if len(members) > 1 else _members(members[0])
    return [annotation]


def _fields(annotation: Any) -> dict[str, Any]:
    fields = getattr(annotation, "model_fields", {})
    return {info.alias or name: info.annotation for name, info in fields.items()}


def _item(container: Any, part: str | int) -> Any:
    arguments = [argument for argument in get_args(container) if argument is not Ellipsis]
    origin = get_origin(container)
    if not arguments or not isinstance(origin, type):
        return Any
    if issubclass(origin, Mapping) or not isinstance(part, int):
        return arguments[-1]
    return arguments[min(part, len(arguments) - 1)]


def _is_labelled(member: Any, label: str | int) -> bool:
    """Whether pydantic calls this union member `label`: its discriminator's value, or its type's name."""
    member = _members(member)[0]
    if any(label in get_args(annotation) for annotation in _fields(member).values()):
        return True
    name = getattr(member, "__name__", "")
    return bool(re.match(rf"(function-\w+\[.*\(\), )?{re.escape(name)}\b", str(label)))
