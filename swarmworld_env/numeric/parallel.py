"""The numeric interface as a PettingZoo environment."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
from gymnasium import spaces

from swarmworld_env.config import Config
from swarmworld_env.engine.numeric.heads import SILENT
from swarmworld_env.engine.schema import Array
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import ByAgent
from swarmworld_env.numeric import layout
from swarmworld_env.numeric.driver import Driver, as_heads, checked_actions
from swarmworld_env.numeric.spaces import ActionSpace, observation_space
from swarmworld_env.scenarios import Scenario
from swarmworld_env.summary import Summary, summarize

_HEADS = len(layout.HEADS)


def one_action(sent: object, agent: str) -> Array:
    return checked_actions(as_heads(sent, (_HEADS,), f"the action of {agent}")[None], lambda _: agent)


class NumericSwarmWorld(SwarmWorld):
    """Observations and actions are arrays, laid out as `layout` says. Each step gives new ones."""

    def __init__(self, config: Config, scenario: Scenario | None = None) -> None:
        super().__init__(config, scenario)
        self._observation_space = observation_space(config.flatten)
        self._action_spaces: dict[str, ActionSpace] = {}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._observation_space

    def action_space(self, agent: str) -> ActionSpace:
        if agent not in self._action_spaces:
            self._check_agents({agent: None})
            self._action_spaces[agent] = ActionSpace()
        return self._action_spaces[agent]

    @property
    def due_agents(self) -> list[str]:
        return list(compress(self.agents, self._driver.due)) if self.agents else []

    def summary(self) -> Summary:
        return summarize(self.simulation, self._driver.decisions())

    def _begin(self) -> None:
        self._driver = Driver(self._simulation, self.config.flatten)
        self._seen = self._driver.begin(self.config.max_cycles)

    def _advance(self, actions: Mapping[str, Any]) -> None:
        self._seen = self._driver.step(self._gather(actions), self.config.max_cycles)

    def _gather(self, actions: Mapping[str, Any]) -> Array:
        agents = self.possible_agents
        if list(actions) == agents:
            with suppress(InputError):  # looked into below, agent by agent
                together = as_heads(list(actions.values()), (len(agents), _HEADS), "actions")
                return checked_actions(together, agents.__getitem__)
        self._check_agents(actions)
        gathered = np.full((len(agents), _HEADS), SILENT, np.int64)
        for agent, sent in actions.items():
            if sent is not None:
                gathered[self._indices[agent]] = one_action(sent, agent)
        return gathered

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        agents, seen, self._seen = self.possible_agents, self._seen, None
        return dict(zip(agents, layout.rows(seen), strict=False)), {agent: {} for agent in agents}
