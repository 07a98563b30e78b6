"""The YAML file that describes one run."""

from pathlib import Path
from typing import Any, Self

from swarmworld_env.config import Config
from swarmworld_env.documents import read_yaml, validate
from swarmworld_env.evaluation.study.design import PolicyEntry, Seed, Ticks
from swarmworld_env.policies.loading import PolicySpec


class RunFile(Config):
    """The environment's options, and beside them what to play."""

    seed: Seed = 0
    policy: PolicyEntry = PolicyEntry()
    checkpoints: Ticks = ()

    @classmethod
    def read(cls, path: Path | None, **flags: Any) -> Self:
        """The flags that are not None override the file."""
        stated = validate(cls, read_yaml(path), str(path)).located_in(path.parent) if path else cls()
        return stated.replace(**{name: value for name, value in flags.items() if value is not None})

    def located_in(self, folder: Path) -> Self:
        return super().located_in(folder).model_copy(update={"policy": self.policy.located_in(folder)})

    @property
    def environment(self) -> Config:
        return Config.of(**{name: getattr(self, name) for name in Config.model_fields})

    @property
    def policy_spec(self) -> PolicySpec:
        return PolicySpec(self.policy.name, self.policy.options)
