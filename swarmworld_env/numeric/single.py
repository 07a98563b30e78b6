"""One agent as a Gymnasium environment."""

from typing import Any

import gymnasium

from swarmworld_env.engine.schema import Array
from swarmworld_env.errors import InputError
from swarmworld_env.numeric import layout
from swarmworld_env.numeric.parallel import NumericSwarmWorld, one_action


class SingleAgentSwarmWorld(gymnasium.Env[Any, Array]):
    """The learner is `agent_0`. Any further agents follow the numeric policy `others`, or stand idle."""

    metadata = {key: NumericSwarmWorld.metadata[key] for key in ("render_modes", "render_fps")}  # noqa: RUF012

    def __init__(self, world: NumericSwarmWorld, others: Any = None) -> None:
        self.world, self._others = world, others
        self._agent = world.possible_agents[0]
        self.render_mode = world.render_mode
        self.observation_space = world.observation_space(self._agent)
        self.action_space = world.action_space(self._agent)
        self._seen: dict[str, Any] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._seen, _ = self.world.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        if self._others is not None:
            self._others.reset(self.world.world_seed)
        return self._seen[self._agent], {}

    def step(self, action: Array) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """On the last step, `info` holds the endpoints."""
        actions = {self._agent: one_action(action, self._agent)[0]}
        if self._others is not None:
            theirs = {agent: seen for agent, seen in self._seen.items() if agent != self._agent}
            actions = self._others.act(theirs) | actions
        self._seen, rewards, *_ = self.world.step(actions)
        over = not self.world.agents
        info = self.world.summary().endpoints() if over else {}
        return self._seen[self._agent], rewards[self._agent], False, over, info

    def action_masks(self) -> Array:
        """As MaskablePPO asks for it."""
        if not self._seen:
            raise InputError("the environment has no world yet; call reset() first")
        return layout.part(self._seen[self._agent], "action_mask").astype(bool)

    def render(self) -> Any:
        return self.world.render()

    def close(self) -> None:
        self.world.close()
