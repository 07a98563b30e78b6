import dataclasses

import numpy as np
import pytest

from swarmworld_env.scenarios import (
    Facility,
    ScenarioError,
    Terrain,
    builtin_scenarios,
    draw_weather,
    generate_world,
    load_scenario,
)
from swarmworld_env.scenarios.regions import largest_region

LAST_FEATURE = "radius: 0.08, jitter: yard}}\n"


def with_feature(feature):
    return "map.yaml", LAST_FEATURE, f"{LAST_FEATURE}  - {feature}\n"


def test_the_authors_package_gives_its_known_map(published):
    layout = generate_world(published, 72, 54, 0)
    assert np.bincount(layout.terrain.ravel()).tolist() == [52, 121, 1714, 567, 260, 120, 851, 126, 77]
    cells = [(x, y) for _, x, y in layout.facilities]
    assert cells == [(31, 30), (34, 30), (38, 30), (31, 33), (38, 33), (41, 33)]


def test_the_random_stream_is_drawn_in_the_order_that_the_format_fixes(published):
    layout = generate_world(published, 72, 54, 7)
    v, u = np.meshgrid(np.arange(54) / 53, np.arange(72) / 71, indexing="ij")
    rng, mass = np.random.default_rng(7), np.zeros((54, 72), np.float32)
    for deposit in published.deposits:
        shape, spread = deposit.shape, deposit.capacity_variation
        cells = layout.walkable & (
            rng.random((54, 72)) < 0.11 if shape.kind == "noise" else shape.covers(u, v)
        )
        capacity = deposit.capacity * rng.uniform(1 - spread, 1 + spread, cells.sum())
        mass[cells] = capacity * rng.uniform(*deposit.initial_fill, cells.sum())
    noise = [rng.normal(0, f.initial.noise, (54, 72)) for f in published.fields if f.initial.noise]
    heat = 0.22 + 0.7 * np.exp(-((u - 0.53) ** 2 + (v - 0.43) ** 2) / (2 * 0.18**2)) + noise[1]
    centers = np.argwhere(layout.walkable)[rng.choice(layout.walkable.sum(), 3, replace=False)]
    assert np.array_equal(layout.mass, mass)
    assert np.allclose(layout.fields[1], heat.clip(0, 1), atol=1e-7)
    assert layout.disturbance_centers == [(x, y) for y, x in centers]


@pytest.mark.parametrize("name", builtin_scenarios())
def test_the_seed_alone_decides_the_layout(name):
    first, again, other = (generate_world(load_scenario(name), 72, 54, seed) for seed in (1, 1, 2))
    assert all(map(np.array_equal, dataclasses.astuple(first), dataclasses.astuple(again)))
    assert (first.terrain != other.terrain).mean() > 0.1
    assert first.facilities != other.facilities


@pytest.mark.parametrize("name", builtin_scenarios())
@pytest.mark.parametrize(
    ("width", "height", "seeds"), [(16, 16, 100), (72, 54, 30), (16, 512, 5), (512, 16, 5), (512, 512, 1)]
)
def test_built_ins_are_playable_at_any_size(name, width, height, seeds):
    scenario = load_scenario(name)
    for seed in range(seeds):
        layout = generate_world(scenario, width, height, seed)
        reachable = layout.facility[layout.spawn_region]
        assert np.count_nonzero(reachable) == len(scenario.placements)
        assert set(reachable) == set(Facility)
        assert {code for code, _ in scenario.default_recipe.inputs} <= set(
            layout.resource[layout.spawn_region]
        )


def test_a_jitter_group_moves_as_one():
    scenario = load_scenario("biofoundry")
    for seed in range(20):
        layout = generate_world(scenario, 72, 54, seed)
        testers = [(y, x) for code, x, y in layout.facilities if code == Facility.TESTER]
        assert {layout.terrain[cell] for cell in testers} == {Terrain.FOUNDRY}


def test_facilities_never_share_a_cell(edited):
    scenario = edited(("workshop.yaml", "offset: [0, -1]", "offset: [-2, -1]"))
    (_, x, y), kiln, *_ = generate_world(scenario, 40, 40, 0).facilities
    assert kiln[1:] == (x, y - 1)


def test_an_unplayable_jittered_layout_is_redrawn(edited):
    # As often as not, this lake drowns the straw that the default recipe needs.
    scenario = edited(
        with_feature("{terrain: LAKE, shape: {center: [0.55, 0.87], radius: 0.2, jitter: 0.12}}")
    )
    for seed in range(20):
        assert (generate_world(scenario, 32, 32, seed).resource == scenario.resources.code("straw")).any()


@pytest.mark.parametrize(
    ("shape", "invariant"),
    [
        ("{radius: 0.7}", "should cover 25%"),
        ("{kind: ring, inner: 0.15, outer: 0.22}", r"placements\[0\] \(VAT\) .* is cut off"),
        ("{center: [0.55, 0.87], radius: 0.15}", "default recipe needs STRAW"),
    ],
)
def test_a_layout_that_never_works_names_the_invariant(edited, shape, invariant):
    scenario = edited(with_feature(f"{{terrain: LAKE, shape: {shape}}}"))
    with pytest.raises(ScenarioError, match=invariant):
        generate_world(scenario, 48, 48, 0)


@pytest.mark.parametrize("arguments", [(15, 54, 0), (72, 10**9, 0), (72, 54, -1)])
def test_impossible_sizes_and_seeds_are_refused(arguments):
    with pytest.raises(ScenarioError, match="should be"):
        generate_world(load_scenario("biofoundry"), *arguments)


def test_the_spawn_region_is_the_largest_four_connected_area():
    rng = np.random.default_rng(0)
    for _ in range(40):
        grid = rng.random((9, 13)) < 0.58
        unseen, areas = {tuple(cell) for cell in np.argwhere(grid)}, []
        while unseen:
            area = [min(unseen)]
            unseen.remove(area[0])
            for y, x in area:
                found = unseen & {(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)}
                unseen -= found
                area.extend(found)
            areas.append(set(area))
        assert {tuple(cell) for cell in np.argwhere(largest_region(grid))} == max(areas, key=len)


def test_held_out_weather_strikes_walkable_ground_with_each_kind_once():
    walkable = np.zeros((16, 20), bool)
    walkable[3, 10:18] = True
    centers, order = draw_weather(walkable, 4, 5)
    assert len(set(centers)) == 4
    assert all(walkable[y, x] for x, y in centers)
    assert sorted(order) == [0, 1, 2, 3]
    assert draw_weather(walkable, 4, 5) == (centers, order) != draw_weather(walkable, 4, 6)
