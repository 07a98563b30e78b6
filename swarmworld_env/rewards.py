"""Rewards, for either interface. A reward function gives one number for each agent, from arrays."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from swarmworld_env.documents import echo
from swarmworld_env.engine.earnings import Earnings, earn
from swarmworld_env.engine.schema import Array, dtype_of
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.errors import InputError


class Signals:
    """What a reward function is given after each tick. Arrays have a row for each agent, world by world."""

    def __init__(self, simulation: Simulation, earnings: Array, horizon: int) -> None:
        self.simulation, self.tick, self.horizon = simulation, simulation.tick, horizon
        self._earnings = earnings

    def _of_world(self, name: str) -> Array:
        scores: Array = self.simulation.tables["header"]["score"][name]
        return scores.repeat(self._earnings.shape[1], axis=0)

    @cached_property
    def portfolio(self) -> Array:
        """The world's balanced coverage ÷ horizon, so that the return is `mean_resilience`."""
        return self._of_world("resilience") / self.horizon

    @cached_property
    def individual(self) -> Array:
        """The same, counting only the artifacts that the agent built."""
        return self._earnings["individual"].flatten()

    @cached_property
    def shaped(self) -> Array:
        """`portfolio`, plus the change in a potential of the agent's own work. The return is the same."""
        return self._earnings["shaped"].flatten()

    @cached_property
    def coverage(self) -> Array:
        """[agent, service]: the best live value of each service in the agent's world."""
        return self._of_world("coverage")

    @cached_property
    def own_coverage(self) -> Array:
        """[agent, service]: the best among the artifacts that the agent built."""
        return self._earnings["coverage"].reshape(self._earnings.size, -1).copy()


class Paymaster:
    """Works out one episode's rewards. Call `pay` once after each tick."""

    def __init__(self, simulation: Simulation, reward: str | Callable[[Signals], Any]) -> None:
        self._simulation, self._reward = simulation, reward
        self._earnings = np.zeros(simulation.tables["agents"].shape, dtype_of(Earnings))

    def shared(self, horizon: int) -> float:
        """The `portfolio` reward of the first world, without an array to repeat it in."""
        return float(self._simulation.tables["header"]["score"]["resilience"][0]) / horizon

    def pay(self, horizon: int) -> Array:
        if self._reward != "portfolio":
            earn(self._simulation.worlds, self._earnings, horizon)
        signals = Signals(self._simulation, self._earnings, horizon)
        if isinstance(self._reward, str):
            paid: Array = getattr(signals, self._reward)
            return paid
        given, count = self._reward(signals), self._earnings.size
        try:
            paid = np.broadcast_to(np.asarray(given, float), count).copy()
        except (TypeError, ValueError):
            paid = np.array(np.nan)
        if not np.isfinite(paid).all():
            raise InputError(
                f"the reward function should return a finite number, or an array of {count:,} with one "
                f"for each agent, got {echo(given)}"
            )
        return paid
