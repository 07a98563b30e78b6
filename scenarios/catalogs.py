"""The four catalogs, which give each slot its public id, name and qualities."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from swarmworld_env.documents import echo, hint
from swarmworld_env.scenarios.slots import Facility, Operation, Resource, Terrain
from swarmworld_env.scenarios.values import (
    Color,
    Fraction,
    FrozenDict,
    Label,
    NonNegative,
    Number,
    OperationCode,
    Record,
    ScenarioError,
    distinct,
    normalize,
    one_of,
)

# By code, for records that state no colour.
PALETTE = (
    *("#1f4e79", "#5fa8a0", "#9cba6a", "#7a5c99", "#c98a4b"),
    *("#d9c866", "#8fb3cc", "#8a5a4a", "#b0a8a0", "#c2577a"),
)
EDIBLE = ("KELP", "FUNGUS", "CHITIN", "CELLULOSE")

Operations = Annotated[tuple[OperationCode, ...], AfterValidator(lambda codes: tuple(dict.fromkeys(codes)))]


class Entry(Record):
    slots: ClassVar[type[IntEnum]]
    noun: ClassVar[str]

    slot: str
    id: Annotated[Label, AfterValidator(str.upper)]
    name: Label = ""
    color: Color = ""

    @model_validator(mode="after")
    def _fill_defaults(self) -> Self:
        defaults = {"name": self.id, "color": PALETTE[self.slots[self.slot]], **self._slot_defaults()}
        vars(self).update({key: value for key, value in defaults.items() if key not in self.model_fields_set})
        return self

    def _slot_defaults(self) -> dict[str, Any]:
        return {}


class TerrainEntry(Entry):
    slots, noun = Terrain, "terrain"

    slot: Annotated[str, one_of("slot", Terrain.__members__)]
    height: Number | None = None
    walkable: bool = True
    operations: Operations = ()


class ResourceEntry(Entry):
    slots, noun = Resource, "resource"

    slot: Annotated[str, one_of("slot", Resource.__members__)]
    composition: Annotated[tuple[Fraction, ...], Field(min_length=6, max_length=6)] = (0, 0, 0, 1, 0, 0)
    energy: NonNegative = 0.0

    def _slot_defaults(self) -> dict[str, Any]:
        return {"energy": float(self.slot in EDIBLE)}


class FacilityEntry(Entry):
    slots, noun = Facility, "facility"

    slot: Annotated[str, one_of("slot", Facility.__members__)]
    operations: Operations = ()


class OperationEntry(Entry):
    slots, noun = Operation, "operation"

    slot: Annotated[str, one_of("slot", Operation.__members__)]
    effects: Annotated[dict[str, Number], AfterValidator(lambda effects: FrozenDict(effects))] = Field(
        default_factory=FrozenDict
    )


E = TypeVar("E", bound=Entry)


class Catalog(tuple[E, ...]):
    """Entries in slot order, so that an entry's index is its code."""

    def __init__(self, entries: Iterable[E]) -> None:
        self.ids = tuple(entry.id for entry in self)
        codes: dict[str, int] = {}
        for code, entry in enumerate(self):
            codes.setdefault(entry.slot, code)
            codes.setdefault(normalize(entry.name), code)
        codes.update({normalize(id_): code for code, id_ in enumerate(self.ids)})
        codes.update({str(code): code for code in range(len(self))})
        self._codes = codes

    def code(self, reference: object) -> int:
        """The code that a number, id, slot or name stands for, in any case and with spaces or hyphens."""
        if isinstance(reference, str):
            code = self._codes.get(reference)
            if code is None:
                code = self._codes.get(normalize(reference))
            if code is not None:
                return code
        elif isinstance(reference, int) and not isinstance(reference, bool) and 0 <= reference < len(self):
            return int(reference)
        raise ScenarioError(f"unknown {self[0].noun} {echo(reference)}{hint(reference, self.ids)}")


def _covering(slots: type[IntEnum]) -> AfterValidator:
    def check(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        given = {entry.slot for entry in entries}
        if missing := [slot.name for slot in slots if slot.name not in given]:
            raise ValueError(f"every slot needs an entry; add one for {', '.join(missing)}")
        return entries

    return AfterValidator(check)


def in_slot_order(entries: Iterable[E]) -> Catalog[E]:
    return Catalog(sorted(entries, key=lambda entry: entry.slots[entry.slot]))


Entries = Annotated[tuple[E, ...], distinct("slot"), distinct("id", normalize)]


class TerrainList(Record):
    terrains: Annotated[Entries[TerrainEntry], _covering(Terrain)]


class ResourceList(Record):
    resources: Annotated[Entries[ResourceEntry], _covering(Resource)]


class FacilityList(Record):
    facilities: Annotated[Entries[FacilityEntry], _covering(Facility)]


class OperationList(Record):
    operations: Annotated[Entries[OperationEntry], _covering(Operation)]
