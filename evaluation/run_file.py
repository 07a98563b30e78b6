"""The YAML file that describes one run."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from swarmworld_env.config import Config, Whole
from swarmworld_env.documents import read_yaml, validate
from swarmworld_env.policies.loading import PolicySpec


class _NamedPolicy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = "heuristic"
    options: dict[str, Any] = Field(default_factory=dict)


def _named(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


def _listed(value: object) -> object:
    """`400` and `400, 800` are lists too."""
    if isinstance(value, str):
        return value.replace(",", " ").split()
    return [value] if isinstance(value, int) else value or ()


class RunFile(Config):
    """The environment's options, and beside them what to play."""

    seed: Whole = Field(0, ge=0)
    policy: Annotated[_NamedPolicy, BeforeValidator(_named)] = _NamedPolicy()
    checkpoints: Annotated[tuple[Annotated[Whole, Field(ge=1)], ...], BeforeValidator(_listed)] = ()

    @classmethod
    def read(cls, path: Path | None, **flags: Any) -> Self:
        """The flags that are not None override the file."""
        stated = validate(cls, read_yaml(path), str(path)).located_in(path.parent) if path else cls()
        return stated.replace(**{name: value for name, value in flags.items() if value is not None})

    @property
    def environment(self) -> Config:
        return Config.of(**{name: getattr(self, name) for name in Config.model_fields})

    @property
    def policy_spec(self) -> PolicySpec:
        return PolicySpec(self.policy.name, self.policy.options)
