import numpy as np
import pytest

from tests.physics.garden import BUSY, SIDE, Garden, artifact, constant, services


@pytest.mark.parametrize(
    ("actuator", "service", "no_need"),
    [
        ("collect_water", "water_capture", {"moisture": 0.05}),
        ("remove_contamination", "remediation", {"contamination": 0}),
        ("emit_signal", "ecological_support", {"nutrients": 1}),
        ("emit_signal", "ecological_support", {"contamination": 1}),
    ],
)
def test_effort_scores_only_where_it_is_needed_and_is_paid_for_everywhere(actuator, service, no_need):
    worker = artifact(constant(**{actuator: 0.01}))
    assert getattr(services(worker), service) > 0.1
    idle = Garden(worker, **no_need).run(32)
    assert getattr(idle.services(), service) == 0
    assert idle.flow("RESERVE", "ACTUATION") < 0 < idle.body("wear")


def test_an_artifact_with_no_program_only_stands():
    supplied = services(artifact())
    assert supplied.structural_support == sum(supplied) > 0


def test_a_full_store_captures_nothing():
    brimming = Garden(artifact(constant(collect_water=0.02)), temperature=0, solar=0)
    brimming.row()["body"]["reserve"] = 1.0
    brimming.row()["body"]["water"] = capacity = brimming.row()["traits"]["water_capacity"]
    assert brimming.run(32).services().water_capture == 0
    assert brimming.body("water") == capacity


def test_stored_water_is_released_to_dry_ground_only():
    dry, damp = (Garden(artifact(water=0.5), moisture=level).run(32) for level in (0, 0.3))
    assert dry.field("moisture").sum() == pytest.approx(-dry.flow("STORED_WATER", "RELEASE"), rel=1e-4)
    assert dry.field("moisture").sum() > 0.1
    assert damp.flow("STORED_WATER", "RELEASE") == 0


@pytest.mark.parametrize("moisture", [0, 0.07, 0.08])
def test_released_water_is_recollected_by_neither_its_source_nor_a_neighbour(moisture):
    pumps = [
        artifact(constant(collect_water=0.05), x=x, water=water) for x, water in ((7, 1), (8, 0), (9, 1))
    ]
    garden = Garden(*pumps, moisture=moisture)
    for _ in range(12):
        garden.run(16)
        assert [garden.services(index).water_capture for index in range(3)] == [0, 0, 0]


def test_released_water_loads_no_structure():
    wall = artifact()
    watered = Garden(wall, artifact(x=9, water=1.0), moisture=0).run(64)
    assert watered.field("moisture")[8 * SIDE + 8] > 0.01
    assert watered.services() == services(wall, 64, moisture=0)


def test_no_neighbour_makes_work_for_another():
    crowd = Garden(*(artifact(BUSY, x=x, y=y, water=0.5) for x in range(6, 10) for y in range(6, 10)))
    before = {role: crowd.field(role) for role in ("temperature", "moisture", "nutrients", "contamination")}
    crowd.run(200)
    assert np.array_equal(crowd.field("temperature"), before["temperature"])
    assert (crowd.field("moisture") <= before["moisture"]).all()
    assert (crowd.field("contamination") <= before["contamination"]).all()
    assert (crowd.field("nutrients") >= before["nutrients"]).all()
    alone = services(artifact(BUSY, water=0.5), 200)
    assert crowd.services(5).water_capture < alone.water_capture
    assert crowd.services(5).remediation < alone.remediation


def test_healing_at_full_health_gives_nothing():
    garden = Garden(artifact(constant(heal=0.05), reserve=1.0))
    assert garden.run(1).services().self_maintenance == 0
    assert garden.run(1).services().self_maintenance > 0


def test_healing_its_own_wear_gives_nothing():
    worn = Garden(artifact(constant(heal=0.05), reserve=1.0, wear=0.3)).run(1)
    assert worn.body("wear") < 0.3
    assert worn.services().self_maintenance == 0


@pytest.mark.parametrize(
    "trick",
    [
        {"program": constant(heal=0.02, grow=0.05), "reserve": 1.0},
        {"program": constant(heal=0.05), "reserve": 1.0},
        {"program": constant(heal=0.02), "reserve": 1.0, "damage": 0.3},
        {"program": constant(heal=0.02), "reserve": 1.0, "material": {"toughness": 0, "degradation": 1}},
    ],
    ids=["wearing itself", "healing harder", "saving damage up", "being frail"],
)
def test_more_to_heal_earns_no_more(trick):
    plain = services(artifact(constant(heal=0.02), reserve=1.0)).self_maintenance
    assert 0 < services(artifact(**trick)).self_maintenance <= plain


def test_growing_pays_until_maturity_and_then_only_costs():
    growing, resting = constant(grow=0.02), constant(grow=0)
    assert sum(services(artifact(growing, maturity=0.2), 64)) > 1.2 * sum(
        services(artifact(resting, maturity=0.2), 64)
    )
    assert sum(services(artifact(growing), 64)) < sum(services(artifact(resting), 64))


def test_a_program_that_moves_nothing_is_not_driving():
    scrubber = artifact(constant(remove_contamination=0.05, grow=0.05))
    assert Garden(scrubber, contamination=1e-9).run(8).row()["driven"] == 0
    assert Garden(scrubber).run(8).row()["driven"] == 8


def test_services_fall_with_health_and_end_with_life():
    whole, halved = (np.array(services(artifact(constant(emit_signal=0.01), wear=w))) for w in (0, 0.5))
    assert halved == pytest.approx(whole / 2, rel=0.03)
    dying = Garden(artifact(constant(emit_signal=0.01), damage=0.999)).run(32)
    assert not dying.row()["alive"]
    assert not dying.simulation.tables["series"][0, 31].any()
