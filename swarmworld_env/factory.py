"""Making environments from options."""

from typing import Any

from gymnasium.vector import AutoresetMode
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from swarmworld_env.config import Config
from swarmworld_env.documents import echo
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import PassesMaxCycles
from swarmworld_env.numeric import NumericSwarmWorld, SingleAgentSwarmWorld, VectorSwarmWorld
from swarmworld_env.registration import RL_PRESET
from swarmworld_env.scenarios import Scenario
from swarmworld_env.semantic import SemanticSwarmWorld


def resolve(config: Config | None, options: dict[str, Any]) -> tuple[Config, Scenario | None]:
    """`options` over `config`. The scenario is returned if one was passed already loaded."""
    if not isinstance(config, Config | None):
        raise InputError(f"give options by name, as in n_agents=50, or give a Config; got {echo(config)}")
    scenario = options.get("scenario")
    if isinstance(scenario, Scenario):
        return (config or Config()).replace(**options | {"scenario": scenario.id}), scenario
    return (config or Config()).replace(**options), None


def parallel_env(config: Config | None = None, **options: Any) -> SwarmWorld:
    """A PettingZoo parallel environment. The options are the fields of `Config`."""
    config, scenario = resolve(config, options)
    return (NumericSwarmWorld if config.interface == "numeric" else SemanticSwarmWorld)(config, scenario)


def vector_env(
    config: Config | None = None,
    *,
    num_worlds: int = 1,
    threads: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> VectorSwarmWorld:
    """Many numeric worlds in one Gymnasium `VectorEnv`, on all cores unless `threads` says otherwise."""
    config, scenario = resolve(config, {"interface": "numeric", **options})
    return VectorSwarmWorld(config, scenario, num_worlds, threads, autoreset_mode)


def single_agent_env(others: Any = None, **options: Any) -> SingleAgentSwarmWorld:
    """A Gymnasium environment. By default the agent is alone and acts on every tick."""
    if others is not None and (isinstance(others, type) or not hasattr(others, "act")):
        raise InputError(
            f"others should be a policy, such as RandomPolicy(), got {echo(others)}; give options by name"
        )
    world = parallel_env(**{**RL_PRESET, "n_agents": 1, **options})
    if not isinstance(world, NumericSwarmWorld):
        raise InputError('the single-agent environment is numeric only; leave out interface="semantic"')
    return SingleAgentSwarmWorld(world, others)


single_agent_env.metadata = SingleAgentSwarmWorld.metadata  # type: ignore[attr-defined]  # for gymnasium.make


class _TurnBased(PassesMaxCycles, parallel_to_aec_wrapper):  # type: ignore[misc]
    def __getattr__(self, name: str) -> Any:
        """Pass on `summary`, `freeze` and the like, which PettingZoo's conversion hides."""
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)


class _Ordered(PassesMaxCycles, OrderEnforcingWrapper):  # type: ignore[misc]
    def __str__(self) -> str:
        return str(self.env)


def env(config: Config | None = None, **options: Any) -> Any:
    """The same environment in PettingZoo's turn-based (AEC) form."""
    return _Ordered(_TurnBased(parallel_env(config, **options)))
