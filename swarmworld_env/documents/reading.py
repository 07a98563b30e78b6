"""YAML as people write it, within limits."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from swarmworld_env.documents.wording import echo
from swarmworld_env.errors import InputError

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_VALUES = 100_000  # counted with every alias expanded

_TEXT_TAG = "tag:yaml.org,2002:str"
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
