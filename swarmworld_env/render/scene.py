"""One moment of a society, as plain arrays. A live simulation and a stored run both give these."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import PER_TOTAL
from swarmworld_env.engine.simulation import Simulation

STRIKE_TICKS = 24
"""How long a disturbance stays on the map after it falls."""
FAINTEST_SERVICE = 0.005
OVERLAID = "isolated worlds, overlaid"


class Strike(NamedTuple):
    tick: int
    kind: int
    x: int
    y: int


@dataclass(frozen=True)
class Scene:
    """Planes are [y, x]. Under independent search the members' worlds are overlaid."""

    tick: int
    terrain: Array
    resource: Array
    facility: Array
    stock: Array  # the share of its capacity that each deposit holds
    agents: Array  # [agent, (x, y)]
    sites: Array  # [live artifact, (x, y)]
    services: Array  # [live artifact, service]
    health: Array
    invented: Array
    coverage: Array  # [service]
    strike: Strike | None  # the latest
    note: str = ""

    @property
    def leading(self) -> Array:
        """Each artifact's highest service, or one past the last service if it supplies nothing."""
        supplies = self.services.max(axis=1) >= FAINTEST_SERVICE
        return np.asarray(np.where(supplies, self.services.argmax(axis=1), self.services.shape[1]))

    @property
    def fresh_strike(self) -> Strike | None:
        return self.strike if self.strike and self.tick - self.strike.tick <= STRIKE_TICKS else None

    @property
    def caption(self) -> str:
        counts = f"tick {self.tick}   agents {len(self.agents)}   artifacts {len(self.sites)}"
        return f"{counts}   {self.note}".rstrip()


def scene_of(simulation: Simulation) -> Scene:
    """The first society as it stands. It only reads the tables."""
    tables, settings = simulation.tables, simulation.settings
    grid, worlds = (settings.height, settings.width), slice(settings.members)
    cells, deposits = tables["cells"][0], tables["deposits"]
    stock = deposits["mass"][worlds].mean(axis=0) / np.maximum(deposits["capacity"][0], 1e-9)
    agents, artifacts = tables["agents"][worlds], tables["artifacts"][worlds]
    present, alive, body = agents["present"].nonzero(), artifacts["alive"].nonzero(), artifacts["body"]
    return Scene(
        tick=simulation.tick,
        **{name: cells[name].reshape(grid).copy() for name in ("terrain", "resource", "facility")},
        stock=stock[cells["deposit"]].reshape(grid),
        agents=np.stack([agents["x"][present], agents["y"][present]], axis=1),
        sites=np.stack([artifacts["x"][alive], artifacts["y"][alive]], axis=1),
        services=artifacts["totals"][alive] * PER_TOTAL,
        health=1 - body["damage"][alive] - body["wear"][alive],
        invented=artifacts["invention"][alive] > 0,
        coverage=tables["header"]["score"]["coverage"][worlds].max(axis=0),
        strike=_latest_strike(simulation),
        note=OVERLAID if settings.members > 1 else "",
    )


def _latest_strike(simulation: Simulation) -> Strike | None:
    header, weather = simulation.tables["header"][0], simulation.tables["weather"][0]
    start, interval, count = (int(header[f"weather_{name}"]) for name in ("start", "interval", "count"))
    if not count or simulation.tick <= start:
        return None
    turn = min(count - 1, (simulation.tick - 1 - start) // interval)
    strike = weather[turn % len(weather)]
    return Strike(start + turn * interval, *(int(strike[name]) for name in ("kind", "x", "y")))
