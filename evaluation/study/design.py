"""What a study is: conditions × populations × seeds × trials, under one protocol."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise, product
from math import prod
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, Self, cast

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from swarmworld_env.config import MAX_AGENTS, MAX_TICKS, Config, Whole, Word
from swarmworld_env.documents import echo, hint, read_yaml, validate
from swarmworld_env.engine.contract import CONTRACTS, Condition, Contract
from swarmworld_env.errors import InputError
from swarmworld_env.policies.loading import BUILT_IN, PolicySpec

MAX_CELLS = 10_000
PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.yaml"))}

SET_BY_THE_STUDY = {
    "condition": "conditions",
    "n_agents": "populations",
    "max_cycles": "ticks",
    "scenario": "scenario",
}
_ISOLATION_COST = 4  # each member has a world to advance and to assay


def _listed(value: object) -> list[object]:
    """One value, a list, or text such as `50, 100`."""
    if value is None:
        return []
    if isinstance(value, np.ndarray):
        value = value.tolist()
    several = value if isinstance(value, list | tuple | set | range) else [value]
    items = list(islice(several, MAX_CELLS + 1))
    if len(items) > MAX_CELLS:
        raise ValueError(f"should have at most {MAX_CELLS:,} items")
    return [
        part
        for item in items
        for part in (re.findall(r"[^\s,;]+", item) if isinstance(item, str) else [item])
    ]


def _with_ranges(value: object) -> list[object]:
    """`3201-3204` stands for four numbers."""
    numbers: list[object] = []
    for item in _listed(value):
        if isinstance(item, str) and re.fullmatch(r"0\d\d", item):
            raise ValueError(
                f"commas part numbers, so write thousands without them, and no leading zero; got {echo(item)}"
            )
        span = re.fullmatch(r"(\d{1,18})(?:-|–|\.\.)(\d{1,18})", item) if isinstance(item, str) else None
        if span and not 0 <= int(span[2]) - int(span[1]) < MAX_CELLS - len(numbers):
            raise ValueError(f"the range {item} should rise, and give at most {MAX_CELLS:,} numbers")
        numbers.extend(range(int(span[1]), int(span[2]) + 1) if span else [item])
    return numbers


def _ordered(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """The order in which values were typed is no part of an experiment."""
    rank = {name: index for index, name in enumerate(CONTRACTS)}
    ordered = sorted(values, key=lambda value: (rank.get(value, len(rank)), value))
    for value, following in pairwise(ordered):
        if value == following:
            raise ValueError(f"{echo(value)} is listed twice; keep one")
    return tuple(ordered)


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", name):
        raise ValueError(f"a name is up to 40 letters, digits and hyphens, a letter first; got {echo(name)}")
    return name


def _named_once(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    checked = check(value)
    if len(checked) < len(value):
        raise ValueError("two names differ only in case, spaces or underscores; keep one")
    return checked


Name = Annotated[str, Word, AfterValidator(_folder_name)]
Tick = Annotated[Whole, Field(ge=1, le=MAX_TICKS)]
Population = Annotated[Whole, Field(ge=1, le=MAX_AGENTS)]
Seed = Annotated[Whole, Field(ge=0, lt=2**63)]
_Ordered, _Numbers = AfterValidator(_ordered), BeforeValidator(_with_ranges)
Ticks = Annotated[tuple[Tick, ...], _Numbers, _Ordered]


class PolicyEntry(BaseModel):
    """A policy's name, and its constructor's keyword arguments."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, AfterValidator(lambda name: name.lower() if name.lower() in BUILT_IN else name)] = (
        "heuristic"
    )
    options: dict[str, JsonValue] = {}

    @model_validator(mode="before")
    @classmethod
    def _by_name_or_class(cls, value: object) -> object:
        if isinstance(value, PolicySpec):
            return {"name": value.name, "options": dict(value.options)}
        if isinstance(value, type):
            return {"name": f"{value.__module__}:{value.__qualname__}"}
        return {"name": value} if isinstance(value, str) else value

    def located_in(self, folder: Path) -> Self:
        """A built-in policy's files, as named by a config in `folder`."""
        keys = (
            ("prompt", "journal")
            if PolicySpec(self.name).calls_model
            else ("model",) * (self.name == "model")
        )
        located = {
            key: str(folder / Path(path).expanduser())
            for key in keys
            if isinstance(path := self.options.get(key), str) and path
        }
        return self.model_copy(update={"options": self.options | located})


@dataclass(frozen=True)
class Cell:
    """One episode of a study."""

    condition: str
    population: int
    seed: int
    trial: int = 0

    @property
    def name(self) -> str:
        return f"{self.condition}-n{self.population}-s{self.seed}-t{self.trial}"


class Study(BaseModel):
    """Validates the keys of a study's YAML file, and the same options given by name."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    conditions: Annotated[tuple[Name, ...], Field(min_length=1), BeforeValidator(_listed), _Ordered] = tuple(
        CONTRACTS
    )
    populations: Annotated[tuple[Population, ...], Field(min_length=1), _Numbers, _Ordered] = (50,)
    seeds: Annotated[tuple[Seed, ...], Field(min_length=1), _Numbers, _Ordered] = (3201, 3202, 3203, 3204)
    ticks: Tick = 800
    checkpoints: Ticks = ()
    trials: Annotated[Whole, Field(ge=1)] = 1
    policy: PolicyEntry = PolicyEntry()
    scenario: Annotated[str, BeforeValidator(lambda v: fspath(v) if isinstance(v, PathLike) else v)] = (
        "biofoundry"
    )
    contracts: Annotated[dict[Name, Contract], WrapValidator(_named_once)] = {}
    options: dict[str, JsonValue] = {}

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if taken := [name for name in self.contracts if name in CONTRACTS]:
            raise ValueError(f"contracts.{taken[0]}: a built-in condition has this name; choose another")
        known = [*CONTRACTS, *self.contracts]
        if unknown := [name for name in self.conditions if name not in known]:
            raise ValueError(f"conditions: unknown condition {echo(unknown[0])}{hint(unknown[0], known)}")
        if late := [tick for tick in self.checkpoints if tick > self.ticks]:
            raise ValueError(f"checkpoints: {late[0]} is past the last tick, {self.ticks}")
        if misplaced := [key for key in self.options if key in SET_BY_THE_STUDY]:
            raise ValueError(
                f"options.{misplaced[0]}: use the study's own key {SET_BY_THE_STUDY[misplaced[0]]}"
            )
        size = prod(map(len, (self.conditions, self.populations, self.seeds))) * self.trials
        if size > MAX_CELLS:
            raise ValueError(f"{size:,} cells is past the limit of {MAX_CELLS:,}; split the study")
        for condition in self.conditions:
            self.policy_spec.check_interface(self.config(condition, self.populations[-1]).interface)
        return self

    @classmethod
    def of(cls, source: "Study | str | PathLike[str] | None" = None, **overrides: Any) -> "Study":
        """A preset by name, a YAML file or the defaults, with `overrides` on top.

        Paths in a file are relative to the file. Shortening a study drops its later checkpoints.
        """
        if isinstance(source, Study | None):
            study = source or cls()
        else:
            path = PRESETS.get(fspath(source).lower().replace("_", "-"), Path(source).expanduser())
            if not path.exists():
                raise InputError(
                    f"{echo(str(path))} is neither a file nor a preset{hint(str(path), PRESETS)}"
                )
            study = validate(cls, read_yaml(path), str(path))
            located = Config.of(scenario=study.scenario).located_in(path.parent)
            study = study.model_copy(
                update={"scenario": located.scenario, "policy": study.policy.located_in(path.parent)}
            )
        changed = validate(cls, {**dict(study), "checkpoints": (), **overrides}, "study")
        if "checkpoints" in overrides:
            return changed
        kept = tuple(tick for tick in study.checkpoints if tick <= changed.ticks)
        return changed.model_copy(update={"checkpoints": kept})

    @property
    def scored_ticks(self) -> tuple[int, ...]:
        """The checkpoints, and the last tick."""
        return tuple(sorted({*self.checkpoints, self.ticks}))

    @property
    def policy_spec(self) -> PolicySpec:
        return PolicySpec(self.policy.name, self.policy.options)

    def contract(self, condition: str) -> Contract:
        return self.contracts.get(condition) or CONTRACTS[cast(Condition, condition)]

    def config(self, condition: str, population: int) -> Config:
        own = {"n_agents": population, "max_cycles": self.ticks, "scenario": self.scenario}
        return Config.of(**self.options, **own, condition=self.contract(condition))

    def cells(self) -> list[Cell]:
        return [
            Cell(*key) for key in product(self.conditions, self.populations, self.seeds, range(self.trials))
        ]

    def cost(self, cell: Cell) -> float:
        """Roughly in proportion to the time that a cell takes."""
        return cell.population * (1 if self.contract(cell.condition).shared_world else _ISOLATION_COST)
