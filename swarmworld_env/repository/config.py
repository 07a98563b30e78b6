"""What the operator binds: a repository, its checks, a goal and a society. Agents can change none of it."""

import re
from collections import Counter
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from swarmworld_env.config import MAX_TICKS, Real, Whole, Word
from swarmworld_env.documents import echo, hint, parse_yaml, read_bytes, validate
from swarmworld_env.engine.contract import CONTRACTS, Condition, Contract
from swarmworld_env.repository.paths import check_pattern, clean_path

Organisation = Literal["emergent-society", "fixed-workflow", "central-supervisor", "independent-search"]
Category = Literal["correctness", "regression_safety", "issue_coverage", "maintainability", "robustness"]
ORGANISATIONS: tuple[Organisation, ...] = get_args(Organisation)
CATEGORIES: tuple[Category, ...] = get_args(Category)


def _as_text(value: object) -> object:
    if isinstance(value, bool | float):
        raise ValueError(f"YAML reads this as {echo(value)}; put it in quotes")
    if isinstance(value, str) and "\0" in value:
        raise ValueError("holds a NUL character")
    return str(value) if isinstance(value, int) else value


def _executable(path: Path) -> Path:
    if not path.is_absolute() or "=" in str(path):
        raise ValueError(f'should be an absolute path with no "=", got {echo(str(path))}')
    return path


def _commit_id(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", text.strip().lower()):
        raise ValueError(f"should be a full commit id, as `git rev-parse HEAD` prints, got {echo(text)}")
    return text.strip().lower()


Name = Annotated[str, BeforeValidator(_as_text), Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,39}$")]
Argument = Annotated[str, BeforeValidator(_as_text)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Patterns = tuple[Annotated[str, AfterValidator(check_pattern)], ...]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Facility(Section):
    """A fixed check. It passes if it exits with 0 within its limits."""

    name: Name
    executable: Annotated[Path, AfterValidator(_executable)]
    args: tuple[Argument, ...] = ()
    env: dict[Variable, Argument] = Field(default_factory=dict)
    timeout: Real = Field(60, gt=0, le=86_400)
    output_cap: Whole = Field(4000, ge=0, le=1_000_000)
    mandatory: bool = True
    hidden: bool = False
    category: Annotated[
        Category | None,
        BeforeValidator(lambda word: re.sub("[- ]", "_", word.lower()) if type(word) is str else word),
    ] = None
    files: Patterns = ()
    read: tuple[Path, ...] = ()

    @model_validator(mode="after")
    def _names_what_it_hides(self) -> Self:
        if self.hidden and "files" not in self.model_fields_set:
            raise ValueError("a hidden facility must list its `files`, or agents can read them; [] says none")
        return self

    @model_validator(mode="after")
    def _only_hidden_checks_keep_secrets(self) -> Self:
        if (self.files or self.read) and not self.hidden:
            raise ValueError(
                "`files` and `read` are what a hidden facility keeps to itself; "
                "set `hidden: true`, or list tools under `sandbox.read`"
            )
        return self


class Paths(Section):
    allowed: Patterns = ()
    excluded: Patterns = ()


class PatchLimits(Section):
    files: Whole = Field(10, ge=1, le=1000)
    lines: Whole = Field(400, ge=1)
    bytes: Whole = Field(100_000, ge=1, le=50_000_000)


class SandboxOptions(Section):
    kind: Literal["bubblewrap", "unsafe-none"] = "bubblewrap"
    read: tuple[Path, ...] = ()
    memory_mb: Whole = Field(2048, ge=32, le=1 << 22)
    disk_mb: Whole = Field(512, ge=1, le=1 << 22)
    processes: Whole = Field(128, ge=4, le=1 << 16)


class Budget(Section):
    actions: Whole = Field(300, ge=0)
    writes: Whole = Field(40, ge=0)
    attempts: Whole = Field(10, ge=0)
    verifications: Whole = Field(20, ge=0)
    model_calls: Whole = Field(100, ge=0)

    def share(self, member: int, members: int) -> dict[str, int]:
        """One member's part. The parts add up to the whole."""
        return {kind: total // members + (member < total % members) for kind, total in self}


class Issue(Section):
    name: Name
    text: str = Field(min_length=1, max_length=4000)
    paths: tuple[Annotated[str, AfterValidator(clean_path)], ...] = ()


class Success(Section):
    facilities: tuple[Name, ...] | None = None
    confirmed_problems: Whole = Field(0, ge=0)


class Goal(Section):
    statement: str = Field(min_length=1, max_length=4000)
    issues: tuple[Issue, ...] = Field((), max_length=20)
    success: Success = Success()
    budget: Budget = Budget()
    checkpoint_interval: Whole = Field(12, ge=1, le=MAX_TICKS)
    hold_checkpoints: Whole = Field(2, ge=1, le=1000)
    no_progress_ticks: Whole = Field(120, ge=1, le=MAX_TICKS)


class RepositoryConfig(Section):
    """Validates the YAML file of a repository world. docs/repository.md explains each key."""

    root: Path
    base_commit: Annotated[str, AfterValidator(_commit_id)]
    mode: Annotated[Literal["read-only", "writable"], Word] = "read-only"
    paths: Paths = Paths()
    patch_limits: PatchLimits = PatchLimits()
    facilities: tuple[Facility, ...] = Field((), max_length=32)
    sandbox: SandboxOptions = SandboxOptions()
    goal: Goal
    organisation: Annotated[Organisation, Word] = "emergent-society"
    condition: Annotated[Condition | Contract, Word] = "full"
    n_agents: Whole = Field(4, ge=3, le=5)
    max_cycles: Whole = Field(600, ge=1, le=MAX_TICKS)
    macroturn: Whole = Field(6, ge=1, le=1000)
    plan_limit: Whole = Field(6, ge=1, le=64)
    phases: Annotated[Literal["staggered", "aligned"], Word] = "staggered"
    lease_ticks: Whole = Field(36, ge=1, le=MAX_TICKS)
    neighbourhood: Whole = Field(40, ge=1, le=500)
    private: tuple[Path, ...] = ()

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        for key, named in ("facilities", self.facilities), ("goal.issues", self.goal.issues):
            for name, count in Counter(item.name for item in named).items():
                if count > 1:
                    raise ValueError(f"{key}: the name {echo(name)} is used twice; rename one")
        for name in self.goal.success.facilities or ():
            if name not in self.visible:
                raise ValueError(
                    f"goal.success.facilities: {echo(name)} is no visible facility{hint(name, self.visible)}"
                )
        if not self.contract.shared_world and self.organisation != "independent-search":
            raise ValueError("condition: to isolate the agents, set `organisation: independent-search`")
        if self.writable and not self.paths.allowed:
            raise ValueError("paths.allowed: writable mode needs the paths that agents may edit")
        if self.writable and not self.gates:
            raise ValueError("facilities: writable mode needs one that is mandatory and visible")
        if not self.criteria and not self.goal.success.confirmed_problems:
            raise ValueError("goal.success: nothing to measure; set `facilities` or `confirmed_problems`")
        return self

    @classmethod
    def of(cls, **options: Any) -> Self:
        """As the constructor, but a bad option raises an InputError with one clear message."""
        return validate(cls, options, "options")

    @classmethod
    def from_yaml(cls, path: str | PathLike[str]) -> Self:
        """Folders are relative to the file. It describes the hidden checks, so it becomes `private`."""
        path = Path(path)
        config = validate(cls, parse_yaml(read_bytes(path), str(path), ["base_commit"]), str(path))

        def located(paths: tuple[Path, ...]) -> tuple[Path, ...]:
            return tuple(path.absolute().parent / each.expanduser() for each in paths)

        return config.replace(
            root=located((config.root,))[0],
            private=(*located(config.private), path.absolute()),
            sandbox={**dict(config.sandbox), "read": located(config.sandbox.read)},
            facilities=[{**dict(each), "read": located(each.read)} for each in config.facilities],
        )

    def replace(self, **options: Any) -> Self:
        return self.of(**{**dict(self), **options})

    def stored(self) -> dict[str, Any]:
        """What decides the run, as JSON values, without local folders or the values of variables."""
        stored = self.model_dump(mode="json", exclude={"root": True, "private": True, "sandbox": {"read"}})
        for facility in stored["facilities"]:
            facility["env"] = sorted(facility["env"])
            del facility["read"]
        return stored

    @property
    def writable(self) -> bool:
        return self.mode == "writable"

    @property
    def visible(self) -> dict[str, Facility]:
        return {facility.name: facility for facility in self.facilities if not facility.hidden}

    @property
    def gates(self) -> tuple[str, ...]:
        """The facilities that every candidate must pass before evaluation."""
        return tuple(name for name, facility in self.visible.items() if facility.mandatory)

    @property
    def criteria(self) -> tuple[str, ...]:
        """The facilities that must pass for the goal to be met."""
        if self.goal.success.facilities is not None:
            return self.goal.success.facilities
        return self.gates if self.writable else ()

    @property
    def contract(self) -> Contract:
        if self.organisation == "independent-search":
            return CONTRACTS["independent-search"]
        return self.condition if isinstance(self.condition, Contract) else CONTRACTS[self.condition]
