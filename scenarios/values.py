"""The kinds of value that scenario documents are made of.

References are resolved while a document is validated, against a context that maps a noun ("terrain", "field")
to what has been loaded so far, so that a bad one is reported with its key path.
"""

import re
from collections.abc import Callable, Collection
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationInfo,
    WrapValidator,
)

from swarmworld_env.documents import echo, hint
from swarmworld_env.errors import InputError

MAX_MAGNITUDE = 1_000_000
MAX_LABEL = 200
MAX_PROSE = 20_000

K = TypeVar("K")
V = TypeVar("V")


class ScenarioError(InputError):
    """A scenario package, or a reference to something in one, is wrong."""


class Record(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class FrozenDict(dict[K, V]):
    """A dict that cannot be changed, since loaded scenarios are shared. Unlike a proxy, it pickles."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a scenario cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, got {echo(value)}")
    return value


def printable(text: str) -> str:
    """Scenario text reaches terminals and prompts, so it may hold no control codes."""
    if found := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise ValueError(f"holds the control character U+{ord(found[0]):04X}; remove it")
    return text.strip()


def _label(text: str) -> str:
    if not (label := " ".join(printable(text).split())):
        raise ValueError("should not be blank")
    return label


def _color(value: object) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", value)):
        raise ValueError(f'should be a colour in quotes, such as "#3a7d44", got {echo(value)}')
    return value.lower()


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"should be [low, high], got {echo(list(pair))}")
    return pair


def _number(**bounds: Any) -> Any:
    return Field(allow_inf_nan=False, **{"ge": -MAX_MAGNITUDE, "le": MAX_MAGNITUDE, **bounds})


NOT_BOOLEAN = BeforeValidator(_not_boolean)
ORDERED = AfterValidator(_ordered)

Number = Annotated[float, _number(), NOT_BOOLEAN]
NonNegative = Annotated[float, _number(ge=0), NOT_BOOLEAN]
Positive = Annotated[float, _number(gt=0), NOT_BOOLEAN]
Fraction = Annotated[float, _number(ge=0, le=1), NOT_BOOLEAN]
Point = tuple[Number, Number]
Label = Annotated[str, Field(max_length=MAX_LABEL), AfterValidator(_label)]
Prose = Annotated[str, Field(max_length=MAX_PROSE), AfterValidator(printable)]
Color = Annotated[str, BeforeValidator(_color)]


def normalize(reference: str) -> str:
    return reference.strip().upper().replace(" ", "_").replace("-", "_")


def one_of(noun: str, choices: Collection[str]) -> BeforeValidator:
    """Accepts any spelling of one of a fixed set of names."""
    spellings = {normalize(choice): choice for choice in choices}

    def choose(value: object) -> str:
        if not isinstance(value, str) or normalize(value) not in spellings:
            raise ValueError(f"unknown {noun} {echo(value)}{hint(value, choices)}")
        return spellings[normalize(value)]

    return BeforeValidator(choose)


def _reference(noun: str, allow_none: bool = True) -> BeforeValidator:
    def resolve(value: object, info: ValidationInfo) -> int:
        code: int = _loaded(info, noun).code(value)
        if code == 0 and not allow_none:
            raise ValueError(f"{echo(value)} is the empty slot; name a real {noun}")
        return code

    return BeforeValidator(resolve)


def _loaded(info: ValidationInfo, noun: str) -> Any:
    assert info.context is not None
    return info.context[noun]


def _field_code(value: object, info: ValidationInfo) -> int:
    ids: tuple[str, ...] = _loaded(info, "field")
    if value not in ids:
        raise ValueError(f"unknown field {echo(value)}{hint(value, ids)}")
    return ids.index(value)


def _jitter(value: object, info: ValidationInfo) -> object:
    groups = _loaded(info, "jitter group")
    if isinstance(value, str):
        if value not in groups:
            mend = hint(value, groups) or "; declare it under jitter.groups in the geometry document"
            raise ValueError(f"unknown jitter group {echo(value)}{mend}")
        return value
    return _FRACTION.validate_python(value)


def _no_synonyms(value: Any, handler: Callable[[Any], dict[Any, Any]]) -> dict[Any, Any]:
    result = handler(value)
    if len(result) < len(value):
        seen: dict[object, str] = {}
        for key, item in value.items():
            if (first := seen.setdefault(next(iter(handler({key: item}))), key)) != key:
                raise ValueError(f"{echo(first)} and {echo(key)} name the same thing; keep one")
    return result


_FRACTION: TypeAdapter[float] = TypeAdapter(Fraction)
NO_SYNONYMS = WrapValidator(_no_synonyms)

TerrainCode = Annotated[int, _reference("terrain")]
ResourceCode = Annotated[int, _reference("resource")]
RealResourceCode = Annotated[int, _reference("resource", allow_none=False)]
RealFacilityCode = Annotated[int, _reference("facility", allow_none=False)]
OperationCode = Annotated[int, _reference("operation")]
FieldCode = Annotated[int, BeforeValidator(_field_code)]
Jitter = Annotated[float | str, BeforeValidator(_jitter)]


def _dense(noun: str, key: Any) -> BeforeValidator:
    """Turns a mapping from references to numbers into one number for each code."""
    sparse: TypeAdapter[dict[int, float]] = TypeAdapter(Annotated[dict[key, Number], NO_SYNONYMS])

    def spread(value: object, info: ValidationInfo) -> tuple[float, ...]:
        given = sparse.validate_python({} if value == () else value, context=info.context)
        return tuple(given.get(code, 0.0) for code in range(len(_loaded(info, noun))))

    return BeforeValidator(spread)


ByTerrain = Annotated[tuple[float, ...], _dense("terrain", TerrainCode), Field(validate_default=True)]
ByResource = Annotated[tuple[float, ...], _dense("resource", RealResourceCode), Field(validate_default=True)]
ByField = Annotated[tuple[float, ...], _dense("field", FieldCode), Field(validate_default=True)]


def distinct(key: str, spell: Callable[[Any], object] = str) -> AfterValidator:
    """No two records of a list may share the value of `key`."""

    def check(records: tuple[Record, ...]) -> tuple[Record, ...]:
        seen: dict[object, int] = {}
        for index, record in enumerate(records):
            value = getattr(record, key)
            if (first := seen.setdefault(spell(value), index)) != index:
                shown = f" {echo(value)}" if isinstance(value, str) else ""
                raise ValueError(f"entries [{first}] and [{index}] repeat the {key}{shown}; keep one")
        return records

    return AfterValidator(check)
