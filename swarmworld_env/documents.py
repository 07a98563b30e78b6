"""Reads users' YAML, and turns what is wrong with it into one message that names place, cause and mend."""

import difflib
import json
import re
import reprlib
import types
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from swarmworld_env.errors import InputError

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_VALUES = 100_000  # counted with every alias expanded

M = TypeVar("M", bound=BaseModel)

_TEXT_TAG = "tag:yaml.org,2002:str"
_MAX_ECHO = 60
_MAX_NUMBER_LENGTH = 100


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping that a YAML file holds."""
    return parse_yaml(read_bytes(path), str(path))


def read_bytes(path: Path, source: str | None = None) -> bytes:
    """A user's file, or an error about `source` (its path by default). Never reads far past `MAX_BYTES`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source or path}: cannot be read: {error.strerror}") from None
    check_size(data, source or str(path))
    return data


def check_size(data: bytes, source: str) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"{source}: larger than the limit of {MAX_BYTES:,} bytes")


def decode(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def parse_yaml(data: bytes, source: str, verbatim: Collection[str] = ()) -> dict[str, Any]:
    """Parse one YAML mapping. Keys are always text, as are the values of the `verbatim` keys.

    That keeps `version: 1.10` from becoming 1.1.
    """
    text = decode(data, source)
    try:
        _check_structure(text)
        loader = _Loader(text)
        loader.verbatim = verbatim
        document = loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        cause = ", ".join(part for part in (error.context, error.problem) if part)
        if mark and "cannot start any token" in cause:
            found = text[mark.index : mark.index + 1]
            cause = "indent with spaces, not tabs" if found == "\t" else f"{echo(found)} cannot start a value"
        # The parser stumbles only later, over a line that looks right.
        if pasted := re.search(r"^[ -]*(?:[\w-]+:)?\xa0", text[: mark.index if mark else 0], re.MULTILINE):
            line = text.count("\n", 0, pasted.end()) + 1
            cause += f"; line {line} has a no-break space, so retype its spaces"
        raise InputError(f"{source}: {place}{cause}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{source}: not valid YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(document, dict):
        raise InputError(f"{source}: should hold `key: value` lines, but holds {echo(document)}")
    return document


class _Loader(yaml.CSafeLoader):
    verbatim: Collection[str] = ()

    def resolve(self, kind: type, value: Any, implicit: Any) -> Any:
        # YAML 1.1 would make a date of 2026-01-31, the number 90 of 1:30, and 8 of 010.
        if kind is yaml.ScalarNode and (
            len(value) > _MAX_NUMBER_LENGTH or re.match(r"\d{4}-\d|.*:|=$|[-+]?0[\d_]+$|[-+]?0[bx]", value)
        ):
            return _TEXT_TAG
        return super().resolve(kind, value, implicit)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {
            key.value: value.value
            if key.value in self.verbatim and isinstance(value, yaml.ScalarNode)
            else self.construct_object(value, deep)
            for key, value in node.value
        }


# YAML 1.1 takes 1e-3 and -.5 for text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+|\.\d+)$"),
    list("-+.0123456789"),
)


@dataclass
class _Collection:
    anchor: str | None
    keys: set[str] | None  # None for a list
    values_before: int
    children: int = 0
    depth: int = 1


def _check_structure(text: str) -> None:
    """Enforce the limits on the stream of events, since building the tree recurses and aliases multiply."""
    enclosing = [_Collection(None, None, 0)]
    anchors: dict[str | None, tuple[int, int]] = {}  # values, depth
    values = 0
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        parent, depth = enclosing[-1], 0
        if isinstance(event, yaml.CollectionEndEvent):
            enclosing.pop()
            anchors[parent.anchor] = (values - parent.values_before, parent.depth)
            enclosing[-1].depth = max(enclosing[-1].depth, parent.depth + 1)
        if not isinstance(event, yaml.NodeEvent):
            continue
        if getattr(event, "tag", None) not in (None, _TEXT_TAG):
            raise _refusal(event, "tags (words that start with !) are not allowed; put text in quotes")
        if parent.keys is not None and parent.children % 2 == 0:
            if not isinstance(event, yaml.ScalarEvent):
                raise _refusal(event, "a key should be plain text")
            if event.value in parent.keys:
                raise _refusal(event, f"repeated key {echo(event.value)}; keep one")
            parent.keys.add(event.value)
        parent.children += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise _refusal(event, f"the alias {echo(event.anchor)} names no finished anchor above it")
            size, depth = anchors[event.anchor]
            parent.depth = max(parent.depth, depth + 1)
            values += size - 1
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = (1, 0)
        else:
            keys: set[str] | None = set() if isinstance(event, yaml.MappingStartEvent) else None
            enclosing.append(_Collection(event.anchor, keys, values))
        values += 1
        if len(enclosing) - 1 + depth > MAX_DEPTH:
            raise _refusal(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if values > MAX_VALUES:
            raise _refusal(event, f"more than the limit of {MAX_VALUES:,} values, with aliases expanded")


def _refusal(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def validate(model: type[M], data: object, source: str, context: object = None) -> M:
    """Check `data` against `model`. `context` reaches the model's validators."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise InputError(f"{source}: {explain(error, model)}") from None


def suggest(word: object, choices: Iterable[str]) -> str:
    """`; did you mean "x"?` for the choice nearest to `word`, or nothing if none is near."""
    if not isinstance(word, str):
        return ""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word[: 2 * _MAX_ECHO].casefold(), folded, n=1)
    return f"; did you mean {echo(folded[nearest[0]])}?" if nearest else ""


def echo(value: object) -> str:
    """A short, printable rendering of a user's value, for use in a message."""
    if value is None:
        return "nothing"
    if isinstance(value, str | bool):
        text = json.dumps(value[:_MAX_ECHO] if isinstance(value, str) else value, ensure_ascii=False)
    elif isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    else:
        try:
            text = reprlib.repr(value)
        except ValueError:  # it holds an integer too long to print
            return f"a {type(value).__name__}"
    text = "".join(char if char.isprintable() else "?" for char in text)
    return text if len(text) <= _MAX_ECHO else text[:_MAX_ECHO] + "..."


class _Fault(NamedTuple):
    details: ErrorDetails
    path: tuple[str | int, ...]  # as the user wrote it, without pydantic's labels for union members
    branch: tuple[str | int, ...]  # pydantic's location as far as the last such label
    keys: tuple[str, ...]  # those allowed beside the last one


def explain(error: ValidationError, model: Any) -> str:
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
    place = "".join(f"[{part}]" if isinstance(part, int) else "." + _key(part) for part in first.path)
    return f"{place.removeprefix('.')}: {_cause(first)}" if place else _cause(first)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]{1,60}", key) else echo(key)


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


def hint(word: object, choices: Collection[str]) -> str:
    """As `suggest`, but lists the choices when none is near."""
    listed = ", ".join(map(_key, list(choices)[:24])) + (", ..." if len(choices) > 24 else "")
    return suggest(word, choices) or (f"; choose from {listed}" if choices else "")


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
