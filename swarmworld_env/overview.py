"""The global state as planes, for centralised critics."""

import numpy as np

from swarmworld_env.engine.constants import RESOURCES, TERRAINS
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import PER_TOTAL
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.scenarios import FIELD_ROLES, SERVICES, Facility

PLANES = ("terrain", "resource", "facility", "stock", "agents", "health", *FIELD_ROLES, *SERVICES)
"""Each is in 0–1. Codes are divided by the highest, and `agents` is n / (n + 1)."""


def overview(simulation: Simulation, society: int = 0) -> Array:
    """[plane, y, x]. Under independent search the members' planes follow one another."""
    settings, tables = simulation.settings, simulation.tables
    planes = np.zeros((settings.members, len(PLANES), settings.width * settings.height), np.float32)
    roles = tables["rules"]["roles"][0]
    low, high = (tables["field_rules"][bound][0, roles, None] for bound in ("low", "high"))
    for world, own in enumerate(planes, society * settings.members):
        cells, deposits, agents = (tables[name][world] for name in ("cells", "deposits", "agents"))
        agents, artifacts = agents[agents["present"]], tables["artifacts"][world]
        crowd = np.bincount(agents["y"].astype(int) * settings.width + agents["x"], minlength=len(cells))
        sites = cells["artifact"].nonzero()[0]
        rows = cells["artifact"][sites]
        own[0] = cells["terrain"] / (TERRAINS - 1)
        own[1] = cells["resource"] / (RESOURCES - 1)
        own[2] = cells["facility"] / max(Facility)
        own[3] = (deposits["mass"] / np.maximum(deposits["capacity"], 1e-9))[cells["deposit"]]
        own[4] = crowd / (crowd + 1)
        own[5, sites] = 1 - artifacts["body"]["damage"][rows] - artifacts["body"]["wear"][rows]
        own[6 : -len(SERVICES)] = (tables["fields"][world, roles] - low) / (high - low)
        own[-len(SERVICES) :, sites] = artifacts["totals"][rows].T * PER_TOTAL
    return planes.clip(0, 1).reshape(-1, settings.height, settings.width)
