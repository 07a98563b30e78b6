"""What a policy is."""

from collections.abc import Mapping
from random import Random
from typing import Any, Protocol, runtime_checkable

from swarmworld_env.errors import InputError
from swarmworld_env.numeric.layout import is_numeric
from swarmworld_env.view import View


@runtime_checkable
class Policy(Protocol):
    """Sees observations only, never the environment. A due agent gets a plan or a `Decision`."""

    def reset(self, seed: int | None = None) -> None: ...

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]: ...


class Mind(Protocol):
    """One agent's share of a policy."""

    def decide(self, view: View) -> Any: ...


class PerAgentPolicy:
    """A policy whose agents share nothing: each has its own mind and its own random stream."""

    keeps_agents_apart = True
    """Tells the runner that one instance may serve all members of an independent search."""

    def __init__(self, seed: int | None = 0) -> None:
        self._own_seed = seed
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        """Forget everything. Without a seed, the constructor's is used again."""
        self._seed = self._own_seed if seed is None else seed
        self._minds: dict[str, tuple[Mind, int]] = {}

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        if is_numeric(observations):
            raise InputError(f'{type(self).__name__} reads views; set the option interface="semantic"')
        return {
            agent: self._decide(agent, seen["view"]) for agent, seen in observations.items() if seen["due"]
        }

    def _decide(self, agent: str, view: View) -> Any:
        mind, last_tick = self._minds.get(agent, (None, 0))
        if mind is None or view.tick <= last_tick:  # time ran backwards, so this is a new episode
            mind = self.new_mind(view, Random(None if self._seed is None else f"{self._seed}/{agent}"))
        self._minds[agent] = mind, view.tick
        return mind.decide(view)

    def new_mind(self, view: View, rng: Random) -> Mind:
        raise NotImplementedError
