"""Batched worlds as a Stable-Baselines3 `VecEnv`, in which every agent is one environment."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from swarmworld_env.engine.schema import Array
from swarmworld_env.errors import InputError
from swarmworld_env.extras import needs
from swarmworld_env.numeric import layout
from swarmworld_env.numeric.vector import VectorSwarmWorld
from swarmworld_env.summary import ENDPOINTS

with needs("rl"):
    from stable_baselines3.common.vec_env import VecEnv


class SB3VecEnv(VecEnv):  # type: ignore[misc]
    """Wraps `vector_env(...)`. It honours `PPO(seed=...)`, and gives MaskablePPO its masks."""

    def __init__(self, env: VectorSwarmWorld) -> None:
        if not isinstance(env, VectorSwarmWorld):
            raise InputError(f"SB3VecEnv takes a vector_env(), got {type(env).__name__}")
        self.env = env
        self._seed: int | None = None
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)
        if env.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP:
            raise InputError("SB3VecEnv resets the worlds itself; leave out autoreset_mode")

    def seed(self, seed: int | None = None) -> list[int | None]:
        """World *k* gets `seed + k` at the next reset."""
        self._seed, agents = seed, self.env.config.n_agents
        return [None if seed is None else seed + slot // agents for slot in range(self.num_envs)]

    def reset(self) -> Any:
        self._seen, _ = self.env.reset(seed=self._seed)
        self._seed = None
        return self._seen

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        self._seen, rewards, _, over, ends = self.env.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if over[0]:
            for slot, (info, last) in enumerate(zip(infos, layout.rows(self._seen), strict=True)):
                info |= {name: ends[name][slot] for name in ENDPOINTS}
                info |= {"terminal_observation": last, "TimeLimit.truncated": True}
            self.reset()
        return self._seen, rewards.astype(np.float32), over, infos

    def action_masks(self) -> Array:
        return layout.part(self._seen, "action_mask").astype(bool)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **options: Any) -> list[Any]:
        """`action_masks` is each agent's own. Any other method is the vector environment's, called once."""
        slots = list(self._get_indices(indices))
        if method_name == "action_masks":
            return list(self.action_masks()[slots])
        return [getattr(self.env, method_name)(*arguments, **options)] * len(slots)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        value = getattr(self if attr_name == "action_masks" else self.env, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.env.close()
