"""The options of an environment. Defaults are the paper's protocol."""

from collections.abc import Callable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from swarmworld_env.documents import echo, hint, read_yaml, validate
from swarmworld_env.engine.contract import CONTRACTS, Condition, Contract
from swarmworld_env.engine.setup import Settings
from swarmworld_env.files import expanded
from swarmworld_env.scenarios import names_builtin
from swarmworld_env.scenarios.generator import MAX_SIDE, MIN_SIDE

MAX_AGENTS = 100_000
MAX_TICKS = 1_000_000
MAX_CELLS = 64_000_000
MAX_QUEUED = 4_000_000
REWARDS = ("portfolio", "individual", "shaped")


def _not_a_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, got {echo(value)}")
    return value


def _as_typed(value: object) -> object:
    """`No_Communication` means `no-communication`."""
    return value.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(value, str) else value


def _path_as_text(value: object) -> object:
    """pathlib drops the `./` that tells a user's own `biofoundry` folder from the built-in one."""
    if not isinstance(value, PathLike):
        return value
    return f"./{fspath(value)}" if names_builtin(fspath(value)) else fspath(value)


Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
Real = Annotated[float, BeforeValidator(_not_a_truth_value)]
Word = BeforeValidator(_as_typed)
ScenarioSource = Annotated[str, Field(min_length=1), BeforeValidator(_path_as_text)]


class Config(BaseModel):
    """Validates the keyword options of `parallel_env`, and the same keys in a YAML file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    n_agents: Whole = Field(50, ge=1, le=MAX_AGENTS, description="Agents in the society.")
    max_cycles: Whole = Field(800, ge=1, le=MAX_TICKS, description="Ticks in an episode.")
    condition: Condition | Contract = Field("full", description="A treatment's name, or a `Contract`.")
    scenario: ScenarioSource = Field("biofoundry", description="A built-in name, or the path of a package.")
    width: Whole = Field(72, ge=MIN_SIDE, le=MAX_SIDE, description="Cells from west to east.")
    height: Whole = Field(54, ge=MIN_SIDE, le=MAX_SIDE, description="Cells from north to south.")
    macroturn: Whole = Field(50, ge=1, le=MAX_TICKS, description="Ticks between an agent's decisions.")
    plan_limit: Whole = Field(12, ge=1, le=64, description="Most actions in one macroturn.")
    phases: Annotated[Literal["staggered", "aligned"], Word] = Field(
        "staggered", description="Agent *i* decides at tick *i* mod `macroturn`, or all decide together."
    )
    inventory: Real = Field(8.0, ge=0.5, le=160, description="Mass that an agent can carry.")
    harvest_rate: Real = Field(0.3, ge=0.001, le=20, description="Mass harvested in a tick.")
    disturbance_interval: Whole = Field(
        96, ge=0, le=MAX_TICKS, description="Ticks between disturbances; 0 for none."
    )
    disturbance_intensity: Real = Field(0.48, ge=0, le=1, description="Strength at a disturbance's centre.")
    energy: bool = Field(False, description="Actions cost energy, which `metabolize` restores.")
    interface: Annotated[Literal["semantic", "numeric"], Word] = Field(
        "semantic", description="Views and plans, or arrays in and out."
    )
    flatten: bool = Field(False, description="A numeric observation is one Box, not a Dict of three.")
    reward: Literal["portfolio", "individual", "shaped"] | Callable[..., Any] = Field(
        "portfolio", description="What `step` rewards: a name, or a function of `rewards.Signals`."
    )
    render_mode: Literal["rgb_array", "human", "ansi"] | None = Field(
        None, description="`render` gives a frame, shows a window or gives coloured text."
    )

    @field_validator("condition", mode="before")
    @classmethod
    def _named_if_possible(cls, value: object) -> object:
        if isinstance(value, Mapping):
            value = validate(Contract, value, "switches")
        if isinstance(value, Contract):
            return next((name for name, contract in CONTRACTS.items() if contract == value), value)
        if not isinstance(value, str) or _as_typed(value) not in CONTRACTS:
            raise ValueError(f"unknown condition {echo(value)}{hint(value, CONTRACTS)}")
        return _as_typed(value)

    @field_validator("reward", mode="before")
    @classmethod
    def _named_or_callable(cls, value: object) -> object:
        if callable(value):
            return value
        if not isinstance(value, str) or _as_typed(value) not in REWARDS:
            raise ValueError(f"unknown reward {echo(value)}{hint(value, REWARDS)}")
        return _as_typed(value)

    @model_validator(mode="after")
    def _flattens_arrays_only(self) -> Self:
        if self.flatten and self.interface != "numeric":
            raise ValueError('flatten=True needs interface="numeric"')
        return self

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        cells = self.width * self.height * self.settings().members
        if cells > MAX_CELLS:
            raise ValueError(
                f"a world for each of {self.n_agents:,} agents makes {cells:,} cells, past the limit of "
                f"{MAX_CELLS:,}; use fewer agents or a smaller grid"
            )
        if self.n_agents * self.plan_limit > MAX_QUEUED:
            raise ValueError(f"n_agents × plan_limit is past the limit of {MAX_QUEUED:,}")
        return self

    @classmethod
    def of(cls, **options: Any) -> Self:
        """As the constructor, but a bad option raises an InputError with one clear message."""
        return validate(cls, options, "options")

    @classmethod
    def from_yaml(cls, path: str | Path) -> Self:
        """A scenario path in the file is relative to the file."""
        return validate(cls, read_yaml(Path(path)), str(path)).located_in(Path(path).parent)

    def located_in(self, folder: Path) -> Self:
        if names_builtin(self.scenario):
            return self
        return self.replace(scenario=folder / expanded(self.scenario))

    def replace(self, **options: Any) -> Self:
        return self.of(**{**dict(self), **options})

    def stored(self) -> dict[str, Any]:
        """The options that decide what happens, as JSON values. Rewards and rendering do not."""
        return self.model_dump(mode="json", exclude={"reward", "render_mode"})

    @property
    def contract(self) -> Contract:
        return self.condition if isinstance(self.condition, Contract) else CONTRACTS[self.condition]

    @property
    def condition_name(self) -> str:
        return "custom" if isinstance(self.condition, Contract) else self.condition

    @property
    def protocol(self) -> str:
        """How agents get to act. Scores compare like with like only under one protocol.

        With one action to a macroturn, the two interfaces have the same.
        """
        if self.plan_limit == 1:
            return f"1 action per {self.macroturn} ticks" if self.macroturn > 1 else "1 action per tick"
        given = "as one plan" if self.interface == "semantic" else "one at a time"
        return f"{self.plan_limit} actions per {self.macroturn} ticks, {given}"

    def settings(self) -> Settings:
        return Settings(
            n_agents=self.n_agents,
            width=self.width,
            height=self.height,
            macroturn=self.macroturn,
            plan_limit=self.plan_limit,
            queue_rows=self.plan_limit if self.interface == "semantic" else 1,
            aligned=self.phases == "aligned",
            contract=self.contract,
            inventory=self.inventory,
            harvest_rate=self.harvest_rate,
            disturbance_interval=self.disturbance_interval,
            disturbance_intensity=self.disturbance_intensity,
            energy=self.energy,
            logs_everything=self.interface == "semantic",
        )
