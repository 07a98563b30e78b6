"""Many worlds in one call, as a Gymnasium vector environment with a slot for each agent."""

import weakref
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from swarmworld_env.config import MAX_CELLS, Config
from swarmworld_env.documents import echo
from swarmworld_env.engine.capacity import GROWING
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.engine.threads import usable_cores
from swarmworld_env.errors import InputError
from swarmworld_env.freezing import freeze
from swarmworld_env.lifecycle import WorldSeeds, check_seed
from swarmworld_env.numeric import layout
from swarmworld_env.numeric.driver import Driver, Observations, as_heads, checked_actions
from swarmworld_env.numeric.spaces import ActionSpace, observation_space
from swarmworld_env.overview import overview
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.records.archive import Records
from swarmworld_env.records.ids import agent_name
from swarmworld_env.rewards import Paymaster
from swarmworld_env.scenarios import Scenario, load_scenario
from swarmworld_env.summary import ENDPOINTS, Summary, summarize

MAX_SLOTS = 1_000_000
Infos = dict[str, Any]


def _count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"{name} should be a whole number, 1 or more, got {echo(value)}")
    return int(value)


def _mode(mode: object) -> AutoresetMode:
    for known in AutoresetMode:
        if mode in (known, known.value, known.name.lower()):
            return known
    raise InputError(f"autoreset_mode should be next_step, same_step or disabled, got {echo(mode)}")


class VectorSwarmWorld(VectorEnv[Any, Any, Any]):
    """Slot `world * n_agents + agent`. All episodes end on the same step, by truncation.

    World *k* plays exactly as a `parallel_env` that was reset with `seed + k`, episode after episode.
    """

    _driver: Driver
    _paymaster: Paymaster

    def __init__(
        self,
        config: Config,
        scenario: Scenario | None = None,
        num_worlds: int = 1,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.config, self.settings = config, config.settings()
        self.num_worlds = _count("num_worlds", num_worlds)
        self.num_envs = self.num_worlds * config.n_agents
        self.threads = usable_cores() if threads is None else _count("threads", threads)
        self.metadata = {"autoreset_mode": _mode(autoreset_mode), "render_modes": []}
        self._check_config()
        self.scenario = scenario or load_scenario(config.scenario)
        self.single_observation_space = observation_space(config.flatten)
        self.single_action_space = ActionSpace()
        self.observation_space = observation_space(config.flatten, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.world_seeds: list[int] = []
        """Of the present episodes."""
        self._streams = [WorldSeeds() for _ in range(self.num_worlds)]

    def _check_config(self) -> None:
        config = self.config
        if config.interface != "numeric":
            raise InputError('vector_env has the numeric interface only; leave out interface="semantic"')
        if config.render_mode is not None:
            raise InputError("vector_env does not render; watch a world through parallel_env with its seed")
        cells = self.num_worlds * self.settings.members * config.width * config.height
        for amount, limit, what in (
            (cells, MAX_CELLS, "cells"),
            (self.num_envs, MAX_SLOTS, "agents"),
        ):
            if amount > limit:
                raise InputError(
                    f"{self.num_worlds:,} worlds make {amount:,} {what}, past the limit of {limit:,}; "
                    "use fewer worlds"
                )

    @property
    def simulation(self) -> Simulation:
        if not self.world_seeds:
            raise InputError("the environment has no worlds yet; call reset() first")
        return self._driver.simulation

    @property
    def tick(self) -> int:
        return self.simulation.tick

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """`seed` is that of world 0, or a list with one for each world."""
        if options and not np.all(options.get("reset_mask", True)):
            raise InputError("the worlds run in step, so reset_mask should be true for every slot")
        seeds = self._seeds(seed)
        super().reset(seed=seeds[0])
        drawn = [stream.next(one) for stream, one in zip(self._streams, seeds, strict=True)]
        simulation = Simulation.generate(self.scenario, self.settings, drawn, self.threads, self._let_go())
        self._driver = Driver(simulation, self.config.flatten)
        self._paymaster = Paymaster(simulation, self.config.reward)
        self.world_seeds = drawn
        return self._driver.begin(self.config.max_cycles), {}

    def _let_go(self) -> dict[str, Array]:
        """Drop the old worlds. If nothing else reads them, their tables spare the next ones growing again."""
        if not self.world_seeds:
            return {}
        old, grown = weakref.ref(self.simulation), {name: self.simulation.tables[name] for name in GROWING}
        self.world_seeds = []
        del self._driver, self._paymaster
        return {} if old() else grown

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_worlds
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if not isinstance(seed, Sequence) or isinstance(seed, str):
            return [check_seed(seed) + world for world in range(self.num_worlds)]
        if len(seed) != self.num_worlds:
            raise InputError(f"give one seed, or one for each of {self.num_worlds} worlds; got {len(seed)}")
        return [check_seed(one) for one in seed]

    def step(self, actions: Any) -> tuple[Observations, Array, Array, Array, Infos]:
        """On the last step, `infos` holds each slot's world's endpoints."""
        simulation, slots, horizon = self.simulation, self.num_envs, self.config.max_cycles
        checked = checked_actions(as_heads(actions, (slots, len(layout.HEADS)), "actions"), self._name)
        mode = self.metadata["autoreset_mode"]
        if simulation.tick >= horizon:
            if mode == AutoresetMode.DISABLED:
                raise InputError("the episodes are over; call reset() to start others")
            del simulation
            observations, infos = self.reset()
            return observations, np.zeros(slots), np.zeros(slots, bool), np.zeros(slots, bool), infos
        observations, rewards = self._driver.step(checked, horizon), self._paymaster.pay(horizon)
        over = simulation.tick >= horizon
        infos = self._endpoints() if over else {}
        if over and mode == AutoresetMode.SAME_STEP:
            del simulation
            final = np.fromiter(layout.rows(observations), object, slots)
            infos = self._for_all({"final_obs": final, "final_info": infos})
            observations, _ = self.reset()
        return observations, rewards, np.zeros(slots, bool), np.full(slots, over), infos

    def _name(self, slot: int) -> str:
        world, index = divmod(int(slot), self.config.n_agents)
        return f"actions[{slot}] ({agent_name(index)} of world {world})"

    def _for_all(self, infos: Infos) -> Infos:
        """Gymnasium pairs each key with a mask of the slots that have it."""
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}

    def _endpoints(self) -> Infos:
        summaries = [self.summary(world).endpoints() for world in range(self.num_worlds)]
        agents = self.config.n_agents
        return self._for_all(
            {name: np.repeat([one[name] for one in summaries], agents) for name in ENDPOINTS}
        )

    def _world(self, world: int) -> int:
        if not isinstance(world, Integral) or not 0 <= world < self.num_worlds:
            raise InputError(f"world should be 0 to {self.num_worlds - 1}, got {echo(world)}")
        return world

    def summary(self, world: int = 0) -> Summary:
        return summarize(self.simulation, self._driver.decisions(self._world(world)), world)

    def records(self, world: int = 0) -> Records:
        return Records(self.simulation, self._world(world))

    def freeze(self, world: int = 0) -> Portfolio:
        return freeze(self.records(world), self.config, self.world_seeds[world])

    def state_digest(self, world: int = 0) -> str:
        return self.simulation.digest(self._world(world))

    def state(self) -> Array:
        """[world, plane, y, x], as `parallel_env().state()` gives for one."""
        return np.stack([overview(self.simulation, world) for world in range(self.num_worlds)])
