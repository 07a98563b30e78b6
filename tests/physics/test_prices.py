import numpy as np
import pytest

from swarmworld_env.engine.codes import Account
from swarmworld_env.records.designs import Geometry
from swarmworld_env.scenarios import PROPERTIES
from tests.physics.garden import BUSY, Garden, artifact, constant, services

RANGES = dict.fromkeys(Geometry.model_fields, (0.2, 0.8)) | {"layers": (3, 13), "surface_area": (0.6, 2.5)}
FOLLOW_THE_SUN = ("sense r0 solar", "actuate set_opening r0")


def assert_some_service_gains_and_some_loses(low, high):
    change = np.array(services(high)) / np.array(services(low)) - 1
    assert change.max() > 0.01
    assert change.min() < -0.01


@pytest.mark.parametrize("name", RANGES)
def test_every_geometry_parameter_has_a_use_and_a_price(name):
    pair = (artifact(BUSY, reserve=1.0, geometry={name: value}) for value in RANGES[name])
    assert_some_service_gains_and_some_loses(*pair)


@pytest.mark.parametrize("name", PROPERTIES)
def test_every_property_has_a_use_and_a_price(name):
    assert_some_service_gains_and_some_loses(*(artifact(BUSY, material={name: p}) for p in (0.2, 0.8)))


@pytest.mark.parametrize("name", RANGES)
def test_every_geometry_parameter_calls_for_mass(name):
    low, high = (Garden(artifact(mass=0.3, geometry={name: value})).row() for value in RANGES[name])
    assert high["traits"]["fill"] < low["traits"]["fill"]


def test_too_little_mass_for_the_geometry_weakens_every_service():
    thin, full = (np.array(services(artifact(BUSY, mass=mass))) for mass in (0.4, 1.0))
    assert (thin < 0.6 * full).all()


def test_nothing_works_without_reserve():
    starved, fed = (Garden(artifact(constant(emit_signal=0.05), reserve=r), solar=0).run(32) for r in (0, 1))
    assert starved.flow("RESERVE", "ACTUATION") == pytest.approx(-starved.flow("RESERVE", "CHARGE"))
    assert starved.flow("NUTRIENTS", "RELEASE") < 0.1 * fed.flow("NUTRIENTS", "RELEASE")


def test_overspending_does_not_stop_regulation():
    greedy = services(artifact(FOLLOW_THE_SUN + constant(emit_signal=0.05, collect_water=0.05)))
    assert greedy.adaptive_regulation > 0.95 * services(artifact(FOLLOW_THE_SUN)).adaptive_regulation > 0


def test_weather_damages_and_toughness_shields():
    def health(weather, toughness):
        return Garden(artifact(material={"toughness": toughness}), weather=weather).run(288).health()

    assert health(0.48, 0.1) < health(0.48, 0.9) - 0.05
    assert health(0.48, 0.9) < health(0, 0.9) - 0.02


def test_shutting_in_a_storm_saves_health():
    wary = ("sense r0 storm", "const r1 0.005", "lt r2 r0 r1", "actuate set_opening r2")
    careless, careful = (
        Garden(artifact(program, opening=1.0, storm=0.4, reserve=1.0)).run(64).health()
        for program in (constant(set_opening=1), wary)
    )
    assert careful > careless + 0.05


@pytest.mark.parametrize("moisture", [0.02, 0.5])
def test_the_ledger_balances_through_work_weather_and_collapse(moisture):
    crowd = [artifact(BUSY + constant(grow=0.01), x=x, water=0.5, damage=x / 16) for x in range(16)]
    simulation = Garden(*crowd, weather=1.0, moisture=moisture).run(288).simulation
    assert 0 < simulation.tables["artifacts"]["alive"].sum() < len(crowd)
    flows = simulation.tables["header"]["ledger"][0].sum(axis=1)
    for account in Account:
        assert flows[account] == pytest.approx(simulation.stocks()[0, account], abs=5e-3), account
