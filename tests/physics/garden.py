"""Artifacts on even ground that changes only by diffusion, the weather and what they do to it."""

from functools import cache

import numpy as np
import yaml

import swarmworld_env as sw
from benchmarks.landscape.candidates import seedling
from swarmworld_env.engine.codes import Account, Flow
from swarmworld_env.engine.scoring import PER_TOTAL
from swarmworld_env.freezing import thaw
from swarmworld_env.records.designs import Geometry, Recipe
from swarmworld_env.records.entries import Services
from swarmworld_env.scenarios import FIELD_ROLES, PROPERTIES, load_scenario, scenario_from_files

SIDE = 16
GROUND = {"temperature": 0.5, "solar": 0.6, "moisture": 0.5, "nutrients": 0.3, "contamination": 0.3}
RECIPE = Recipe(inputs=[{"resource": "KELP", "mass": 1}], steps=[{"operation": "WASH", "intensity": 1}])


def constant(**requests):
    return tuple(
        line for name, value in requests.items() for line in (f"const r0 {value}", f"actuate {name} r0")
    )


BUSY = constant(
    collect_water=0.004, remove_contamination=0.004, heal=0.004, emit_signal=0.004, set_opening=0.55
)


def artifact(program=None, *, mass=4.0, geometry=None, material=None, **state):
    """Mature, and middling in every property unless told otherwise."""
    properties = [(material or {}).get(name, 0.5) for name in PROPERTIES]
    young = seedling(RECIPE, properties, mass, Geometry(**(geometry or {})), program)
    return young.model_copy(update={"x": 8, "y": 8, "maturity": 1.0} | state)


@cache
def _scenario():
    fields = [{"id": field, "name": field, "diffusion": 0.1} for field in FIELD_ROLES.values()]
    files = dict(load_scenario("biofoundry").files)
    return scenario_from_files(files | {"fields.yaml": yaml.safe_dump({"fields": fields}).encode()})


class Garden:
    """`weather` is the intensity of biofoundry's disturbances, which each strike once in `ticks`."""

    def __init__(self, *artifacts, ticks=288, weather=0.0, **levels):
        land = {name: np.zeros((SIDE, SIDE), np.uint8) for name in ("resource", "facility")}
        land |= {name: np.zeros((SIDE, SIDE)) for name in ("capacity", "regrowth")}
        land |= {"terrain": np.full((SIDE, SIDE), 2, np.uint8), "mass": np.zeros((1, SIDE, SIDE))}
        planes = [np.full((SIDE, SIDE), (GROUND | levels)[role], float) for role in FIELD_ROLES]
        config = sw.Config(n_agents=1, width=SIDE, height=SIDE, disturbance_intensity=weather)
        portfolio = sw.Portfolio(config, _scenario(), 0, 0, artifacts, land | {"fields": np.array([planes])})
        self.simulation = thaw(portfolio, [1], ticks)

    def run(self, ticks):
        self.simulation.advance(ticks)
        return self

    def row(self, index=0):
        return self.simulation.tables["artifacts"][0, index + 1]

    def services(self, index=0):
        return Services(*(self.row(index)["totals"] * PER_TOTAL).tolist())

    def body(self, name, index=0):
        return float(self.row(index)["body"][name])

    def health(self, index=0):
        return 1 - self.body("damage", index) - self.body("wear", index)

    def field(self, role):
        return self.simulation.tables["fields"][0, list(FIELD_ROLES).index(role)].copy()

    def flow(self, account, flow):
        return self.simulation.tables["header"]["ledger"][0, Account[account], Flow[flow]]


def services(one, ticks=32, **conditions):
    return Garden(one, **conditions).run(ticks).services()
