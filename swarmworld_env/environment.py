"""The PettingZoo environment, apart from how agents see and act."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from gymnasium import logger, spaces

from swarmworld_env.config import Config
from swarmworld_env.engine import REVISION
from swarmworld_env.engine.codes import Account, Flow
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.freezing import freeze
from swarmworld_env.lifecycle import Lifecycle
from swarmworld_env.overview import PLANES, overview
from swarmworld_env.portfolio import Portfolio
from swarmworld_env.records.archive import Records
from swarmworld_env.render.renderer import Renderer
from swarmworld_env.rewards import Paymaster
from swarmworld_env.scenarios import Scenario, load_scenario
from swarmworld_env.summary import Summary, summarize


class SwarmWorld(Lifecycle):
    """The lattice world. An interface adds spaces, `due_agents`, `_begin`, `_advance` and `_observe`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"swarmworld_v{REVISION}",
        "render_modes": ["rgb_array", "human", "ansi"],
        "render_fps": 30,
        "is_parallelizable": True,
    }
    config: Config

    def __init__(self, config: Config, scenario: Scenario | None = None) -> None:
        super().__init__(config)
        self.scenario = scenario or load_scenario(config.scenario)
        self.settings = config.settings()
        self.render_mode = config.render_mode
        self._renderer = Renderer()

    @property
    def simulation(self) -> Simulation:
        """The engine's state, for tools that draw or record it."""
        self._check_started()
        return self._simulation

    @property
    def records(self) -> Records:
        """Artifacts with their provenance, programs with their lineage, and all that agents shared."""
        self._check_started()
        return self._records

    @property
    def tick(self) -> int:
        """Ticks run so far."""
        return self.simulation.tick

    def _create(self, seed: int) -> None:
        self._simulation = Simulation.generate(self.scenario, self.settings, [seed])
        self._records = Records(self._simulation)
        self._paymaster = Paymaster(self._simulation, self.config.reward)

    def _rewards(self) -> dict[str, float]:
        if self.config.reward == "portfolio" and self._simulation.count == 1:
            return dict.fromkeys(self._indices, self._paymaster.shared(self.config.max_cycles))
        return dict(zip(self._indices, self._paymaster.pay(self.config.max_cycles).tolist(), strict=True))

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
