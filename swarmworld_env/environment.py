"""The PettingZoo environment, apart from how agents see and act."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import ParallelEnv

from swarmworld_env.config import Config
from swarmworld_env.documents import echo
from swarmworld_env.engine import REVISION
from swarmworld_env.engine.codes import Account, Flow
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.errors import InputError
from swarmworld_env.freezing import freeze
from swarmworld_env.overview import PLANES, overview
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.records.archive import Records
from swarmworld_env.records.ids import agent_name
from swarmworld_env.render.renderer import Renderer
from swarmworld_env.rewards import Paymaster
from swarmworld_env.scenarios import Scenario, load_scenario
from swarmworld_env.summary import Summary, summarize

TRAINING_SEEDS = 3000
"""Unseeded resets draw world seeds below this. The rest are kept for reporting."""

ByAgent = dict[str, Any]


def check_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or isinstance(seed, bool) or int(seed) < 0:
        raise InputError(f"a seed should be a whole number, 0 or more, got {echo(seed)}")
    return int(seed)


class WorldSeeds:
    """The seeds of one environment's episodes."""

    def __init__(self) -> None:
        self._stream: np.random.Generator | None = None
        self._last: int | None = None

    def next(self, seed: int | None = None) -> int:
        """The seed given, which also restarts the stream. Without one, a different one from the stream."""
        if seed is not None or self._stream is None:
            self._stream = np.random.default_rng(None if seed is None else check_seed(seed))
        while seed is None:
            drawn = int(self._stream.integers(TRAINING_SEEDS))
            seed = None if drawn == self._last else drawn
        self._last = int(seed)
        return self._last


class SwarmWorld(ParallelEnv):  # type: ignore[misc]
    """One step is one tick. An interface adds spaces, `due_agents`, `_begin`, `_advance` and `_observe`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"swarmworld_v{REVISION}",
        "render_modes": ["rgb_array", "human", "ansi"],
        "render_fps": 30,
        "is_parallelizable": True,
    }

    def __init__(self, config: Config, scenario: Scenario | None = None) -> None:
        self.config = config
        self.scenario = scenario or load_scenario(config.scenario)
        self.settings = config.settings()
        self.render_mode = config.render_mode
        self._renderer = Renderer()
        self.possible_agents = [agent_name(index) for index in range(config.n_agents)]
        self.agents: list[str] = []
        self.world_seed: int | None = None
        self._indices = {agent: index for index, agent in enumerate(self.possible_agents)}
        self._nobody = dict.fromkeys(self.possible_agents, False)
        self._seeds = WorldSeeds()
        self._decisions: Counter[str] = Counter()

    @property
    def max_cycles(self) -> int:
        return self.config.max_cycles

    @max_cycles.setter
    def max_cycles(self, ticks: int) -> None:
        self.config = self.config.replace(max_cycles=ticks)

    @property
    def simulation(self) -> Simulation:
        """The engine's state, for tools that draw or record it."""
        self._check_started()
        return self._simulation

    def _check_started(self) -> None:
        if self.world_seed is None:
            raise InputError("the environment has no world yet; call reset() first")

    @property
    def records(self) -> Records:
        """Artifacts with their provenance, programs with their lineage, and all that agents shared."""
        self._check_started()
        return self._records

    @property
    def tick(self) -> int:
        """Ticks run so far."""
        return self.simulation.tick

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start the world of this seed. Without one, draw another from the stream of the last seed given."""
        seed = self._seeds.next(seed)
        self._simulation = Simulation.generate(self.scenario, self.settings, [seed])
        self.world_seed = seed
        self._records = Records(self._simulation)
        self._paymaster = Paymaster(self._simulation, self.config.reward)
        self._decisions = Counter()
        self.agents = self.possible_agents.copy()
        self._begin()
        if self.render_mode == "human":
            self.render()
        return self._observe()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        simulation = self.simulation
        if not self.agents:
            raise InputError("the episode is over; call reset() to start another")
        if not isinstance(actions, Mapping):
            raise InputError(f"actions should be a dict keyed by agent, got {echo(actions)}")
        self._advance(actions)
        over = simulation.tick >= self.config.max_cycles
        if over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        observations, infos = self._observe()
        truncations = dict.fromkeys(self._nobody, True) if over else self._nobody.copy()
        return observations, self._rewards(), self._nobody.copy(), truncations, infos

    def _rewards(self) -> dict[str, float]:
        if self.config.reward == "portfolio" and self._simulation.count == 1:
            return dict.fromkeys(self._indices, self._paymaster.shared(self.config.max_cycles))
        return dict(zip(self._indices, self._paymaster.pay(self.config.max_cycles).tolist(), strict=True))

    def _check_agents(self, agents: Mapping[str, Any]) -> None:
        if not agents.keys() <= self._indices.keys():
            stranger = next(agent for agent in agents if agent not in self._indices)
            raise InputError(
                f"there is no agent {echo(stranger)}; agents are agent_0 to {self.possible_agents[-1]}"
            )

    def _begin(self) -> None:
        raise NotImplementedError

    def _advance(self, actions: Mapping[str, Any]) -> None:
        """Check the actions, queue them and run one tick."""
        raise NotImplementedError

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        raise NotImplementedError

    @property
    def due_agents(self) -> list[str]:
        """Those whose action the next step will take."""
        raise NotImplementedError

    def summary(self) -> Summary:
        return summarize(self.simulation, self._decisions)

    def freeze(self) -> Portfolio:
        """The world as it stands, without its agents. The run goes on unaffected."""
        return freeze(self.records, self.config, self.world_seed or 0)

    def state_digest(self) -> str:
        """A SHA-256 of the authoritative state. Agents' text is no part of that."""
        return self.simulation.digest()

    def ledger(self) -> dict[str, dict[str, float]]:
        """For each account, its `stock`, and the flows that add up to it."""
        flows = self.simulation.tables["header"]["ledger"].sum(axis=0)
        stocks = self.simulation.stocks().sum(axis=0)
        return {
            account.name.lower(): {
                "stock": float(stocks[account]),
                **{flow.name.lower(): float(flows[account, flow]) for flow in Flow if flows[account, flow]},
            }
            for account in Account
        }

    @cached_property
    def state_space(self) -> spaces.Box:
        shape = len(PLANES) * self.settings.members, self.config.height, self.config.width
        return spaces.Box(0, 1, shape, np.float32)

    def state(self) -> Array:
        """The whole world as the planes of `overview.PLANES`."""
        return overview(self.simulation)

    def render(self) -> Array | str | None:
        """A [y, x, RGB] frame, or coloured text. In `human` mode, `reset` and `step` draw the window."""
        if self.render_mode is None:
            logger.warn('there is nothing to render; make the environment with render_mode="rgb_array"')
            return None
        return self._renderer.render(self.simulation, self.render_mode, self.metadata["render_fps"])

    def close(self) -> None:
        self._renderer.close()
