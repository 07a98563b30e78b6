"""A small, fully known world, and a way to act in it one action at a time."""

import numpy as np
import yaml

import swarmworld_env as sw
from swarmworld_env.scenarios import Facility, Operation, Resource, Terrain, scenario_from_files

SIDE = 21
WASHER, PRESS, TESTER = (2, 2), (4, 2), (6, 2)
KELP, SHELL = (2, 5), (6, 5)
WALL_X = 14  # deep water from the north edge down to y = 16

RECIPE = {
    "inputs": [{"resource": "KELP", "mass": 2.0}],
    "steps": [{"operation": "WASH", "intensity": 0.8}],
}
DESIGN = {
    "name": "weir",
    "claimed_function": "holds water",
    "architecture": "four sheets",
    "inspirations": "kelp beds",
    "predicted_effects": "wetter ground",
}
PROGRAM = ["const r0 0.01", "actuate collect_water r0", "actuate grow r0"]


def _box(x0, y0, x1, y1):
    bounds = [(x0 - 0.1) / 20, (y0 - 0.1) / 20, (x1 + 0.1) / 20, (y1 + 0.1) / 20]
    return {"kind": "rectangle", "bounds": [min(1, max(0, bound)) for bound in bounds]}


def _catalog(slots, **extras):
    return [{"slot": slot.name, "id": slot.name, **extras.get(slot.name, {})} for slot in slots]


def scenario(disturbances=(), fields=(), walls=()):
    """Flat, wet land. Every material has each property at 0.6, and keeps 90% of its mass.

    Utility is half the summed intensity, against a gate of 0.3. `fields` add to the five or replace them.
    """
    full = {"capacity": 20, "capacity_variation": 0, "initial_fill": [1, 1]}
    levels = {
        "temperature": 0.4,
        "solar": 0.8,
        "water_availability": 0.8,
        "ground_stability": 0.3,
        "toxic_gas": 0.3,
    }
    usual = [{"id": name, "diffusion": 0.1, "initial": {"constant": level}} for name, level in levels.items()]
    properties = "stiffness toughness permeability adhesion healing responsiveness degradation quality"
    documents = {
        "terrains": {"terrains": _catalog(Terrain, DEEP_WATER={"walkable": False})},
        "operations": {"operations": _catalog(Operation)},
        "resources": {
            "resources": _catalog(Resource),
            "deposits": [
                {"resource": "KELP", "shape": _box(1, 4, 3, 6), **full},
                {"resource": "SHELL", "shape": _box(5, 4, 7, 6), **full},
            ],
        },
        "facilities": {
            "facilities": _catalog(
                Facility, WASHER={"operations": ["WASH"]}, PRESS={"operations": ["PRESS"]}
            ),
            "placements": [
                {"facility": name, "position": [x / 20, y / 20]}
                for name, (x, y) in {"WASHER": WASHER, "PRESS": PRESS, "TESTER": TESTER}.items()
            ],
        },
        "geometry": {
            "base_terrain": "MEADOW",
            "features": [
                {"terrain": "DEEP_WATER", "shape": _box(*box)} for box in walls or [(WALL_X, 0, WALL_X, 16)]
            ],
        },
        "fields": {"fields": list({field["id"]: field for field in (*usual, *fields)}.values())},
        "disturbances": {"disturbances": list(disturbances)},
        "materials": {
            "composition": list("abcdef"),
            "state": {"done": 0},
            "properties": dict.fromkeys(properties.split(), 0.6),
            "batch": dict.fromkeys(("hydration", "porosity", "alignment", "crosslinking"), "done"),
            "yield": 0.9,
            "utility": "0.5 * total_intensity",
        },
    }
    manifest = {"id": "stage", "version": "1", "documents": {role: f"{role}.yaml" for role in documents}}
    files = {f"{role}.yaml": document for role, document in documents.items()} | {"scenario.yaml": manifest}
    return scenario_from_files({name: yaml.safe_dump(document).encode() for name, document in files.items()})


def act(verb, **fields):
    return {"verb": verb, **fields}


def go(cell):
    return act("move_to", x=cell[0], y=cell[1])


class Stage:
    """Every agent is due on every tick, so each `do` can wait for its own outcomes."""

    def __init__(self, n_agents=3, **options):
        options = {"scenario": scenario(), "max_cycles": 100_000, "plan_limit": 20, **options}
        self.env = sw.parallel_env(n_agents=n_agents, width=SIDE, height=SIDE, macroturn=1, **options)
        self.observations, _ = self.env.reset(seed=1)

    def view(self, agent=0):
        return self.observations[f"agent_{agent}"]["view"]

    def step(self, actions=None):
        self.observations, self.rewards, _, _, self.infos = self.env.step(actions or {})

    def run(self, ticks):
        for _ in range(ticks):
            self.step()

    def attempt(self, *actions, agent=0):
        """Carry out a plan, and return its outcomes."""
        self.step({f"agent_{agent}": {"plan": list(actions)}})
        assert self.view(agent).error is None
        while self.view(agent).queue:
            self.step()
        return self.view(agent).outcomes

    def do(self, *actions, agent=0):
        """Carry out a plan that must succeed, and return its last outcome."""
        outcomes = self.attempt(*actions, agent=agent)
        assert [outcome.reason for outcome in outcomes if not outcome.ok] == []
        return outcomes[-1]

    def refusal(self, action, agent=0):
        """Why an action fails."""
        (outcome,) = self.attempt(action, agent=agent)
        assert not outcome.ok
        return outcome.code

    def make_batch(self, agent=0, mass=2.0, intensity=0.8):
        recipe = {
            "inputs": [{"resource": "KELP", "mass": mass}],
            "steps": [{"operation": "WASH", "intensity": intensity}],
        }
        fetch = go(KELP), act("harvest", amount=mass)
        return self.do(
            *fetch, act("formulate", recipe=recipe), go(WASHER), act("process"), agent=agent
        ).subject

    def build(self, cell=(9, 9), agent=0, tested=False, mass=2.0, **fields):
        """Returns the artifact's id."""
        self.make_batch(agent, mass)
        if tested:
            self.do(go(TESTER), act("test"), agent=agent)
        fields = {"design": DESIGN, "program": PROGRAM, **fields}
        return self.do(go(cell), act("build", **fields), agent=agent).subject

    def artifact(self, name, agent=0):
        return next(artifact for artifact in self.view(agent).artifacts if artifact.id == name)


def assert_ledger_balances(env):
    """Fields are float32, so their diffusion rounds by a few parts in a million."""
    for name, account in env.ledger().items():
        stock = account.pop("stock")
        is_field = name in ("ground_water", "contamination", "nutrients")
        tolerance = (1e-5 if is_field else 1e-10) * (1 + np.abs(list(account.values())).sum())
        assert abs(stock - sum(account.values())) <= tolerance, (name, stock, account)
