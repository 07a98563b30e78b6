"""The benchmark's stored winners, built by agents through the public API."""

import json
from pathlib import Path

import numpy as np
import pytest

import swarmworld_env as sw
from benchmarks import landscape
from benchmarks.landscape.candidates import Candidate, seedling
from benchmarks.landscape.trials import GROWING_TICKS, Plot, empty_world
from swarmworld_env.evaluation import evaluate_frozen
from swarmworld_env.records.designs import Geometry
from swarmworld_env.records.entries import Services
from swarmworld_env.scenarios import generate_world
from tests.physics.garden import RECIPE, artifact, constant

REFERENCE = json.loads((Path(landscape.__file__).parent / "reference.json").read_text(encoding="utf-8"))
SEED, TICKS = 5, 700


def go(x, y):
    return {"verb": "move_to", "x": int(x), "y": int(y)}


def plan_for(design, site, scenario, layout, unclaimed):
    """Gather the inputs, visit a station for each step, and build."""
    plan, here = [], site
    for one in design["recipe"]["inputs"]:
        wanted = round(1000 * one["mass"])
        while wanted:
            cells = np.argwhere((layout.resource == scenario.resources.code(one["resource"])) & unclaimed)
            y, x = cells[abs(cells - here[::-1]).sum(axis=1).argmin()]
            unclaimed[y, x], here, taken = False, (x, y), min(wanted, int(999 * layout.mass[y, x]))
            plan += [go(x, y), {"verb": "harvest", "amount": taken / 1000}]
            wanted -= taken
    plan.append({"verb": "formulate", "recipe": design["recipe"]})
    for step in design["recipe"]["steps"]:
        operation = scenario.operations.code(step["operation"])
        station = next(
            at for kind, *at in layout.facilities if operation in scenario.facilities[kind].operations
        )
        plan += [go(*station), {"verb": "process"}]
    build = {"verb": "build", "design": {"geometry": design["geometry"]}, "program": design["program"]}
    return {"plan": [*plan, go(*site), build]}


@pytest.fixture(scope="module")
def portfolio():
    designs = [REFERENCE[name] for name in Services._fields]
    env = sw.parallel_env(
        n_agents=6, phases="aligned", macroturn=TICKS, max_cycles=TICKS, plan_limit=64, disturbance_interval=0
    )
    env.reset(seed=SEED)
    habitats = [Candidate(artifact(), tuple(design["habitat"].values())) for design in designs]
    layout = generate_world(env.scenario, 72, 54, SEED)
    unclaimed = layout.spawn_region & (layout.mass > 0.5)
    plans = {
        agent: plan_for(design, site, env.scenario, layout, unclaimed)
        for agent, design, site in zip(
            env.agents, designs, Plot(env.freeze(), [1]).sites(habitats), strict=True
        )
    }
    while env.agents:
        env.step(plans)
        plans = {}
    for account in env.ledger().values():
        assert account.pop("stock") == pytest.approx(sum(account.values()), abs=0.05)
    return env.freeze()


def test_agents_can_build_six_specialists_that_hold_every_service_through_the_assay(portfolio):
    assert len(portfolio) == 6
    evaluation = evaluate_frozen(portfolio, seeds=range(1, 5))
    assert 0.3 < min(evaluation.service_auc) <= max(evaluation.service_auc) < 0.95


@pytest.mark.parametrize("service", Services._fields)
def test_a_body_that_heals_sustains_its_service_unattended(service):
    design, slot = REFERENCE[service], Services._fields.index(service)
    actuator = {0: "collect_water", 1: "remove_contamination", 5: "emit_signal"}.get(slot, "grow")
    program = ("sense r0 solar", "actuate set_opening r0", *constant(heal=0.015, **{actuator: 0.015}))
    body = artifact(program, mass=6.0, geometry=design["geometry"])
    plot = Plot(empty_world("biofoundry", SEED), [1])
    simulation = plot.grow([Candidate(body, tuple(design["habitat"].values()))])
    days = []
    for ticks in (512, 8192):
        simulation.advance(ticks)
        days.append(simulation.tables["series"][0, :, slot].mean())
    assert days[1] > 0.9 * days[0] > 0.2


def test_a_trial_scores_as_the_assay_does():
    plot = Plot(empty_world("biofoundry", SEED), [3])
    candidate = Candidate(artifact(constant(collect_water=0.02, set_opening=0.6), x=0), (0.4, 0.8, 0.5, 0))
    grown = plot.grow([candidate]).tables
    (x, y), body = plot.sites([candidate])[0], grown["artifacts"]["body"][0, 1]
    state = {
        name: body[name].tolist() for name in ("damage", "wear", "water", "reserve", "opening", "history")
    }
    ground = dict(plot.portfolio.ground) | {"fields": grown["fields"].reshape(1, -1, 54, 72)}
    frozen = candidate.artifact.model_copy(update={"x": x, "y": y} | state)
    later = sw.Portfolio(
        plot.portfolio.config, plot.portfolio.scenario, SEED, GROWING_TICKS, (frozen,), ground
    )
    assayed = evaluate_frozen(later, seeds=[3]).service_auc
    assert plot.coverage([candidate]).mean(axis=(0, 1)) == pytest.approx(assayed)
    assert plot.trial([candidate]).means()[0] == pytest.approx(assayed, rel=0.05)


@pytest.mark.parametrize("scenario", ["biofoundry", "lunar_outpost", "ashen_realms"])
def test_a_sensible_first_try_is_near_the_invention_gate(scenario):
    if scenario == "ashen_realms":
        scenario = Path(__file__).parents[3] / "shared" / "data" / scenario
        if not scenario.is_dir():
            pytest.skip("the authors' ashen_realms package is not at ../shared/data")
    properties = [0.15, 0.15, 0.15, 0.15, 0.15, 0.15, 0.3, 0.55]
    shape = Geometry(branching=0.75, connectivity=0.25, curvature=0.25)
    mulch = seedling(RECIPE, properties, 1.5, shape, constant(emit_signal=0.03, grow=0.005))
    trial = Plot(empty_world(str(scenario), SEED), [1]).trial([Candidate(mulch, (0.5, 0.2, 0.2, 0))])
    assert 0.1 < trial.performance()[0] < 0.25
