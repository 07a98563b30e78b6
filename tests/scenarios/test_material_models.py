import numpy as np
import pytest

from swarmworld_env.engine.materials import evaluate_recipe
from swarmworld_env.scenarios import PROPERTIES, ScenarioError, builtin_scenarios, load_scenario

YIELD = "max(0.6, 0.98 - 0.04 * total_intensity)"
SPECIALISTS = {
    "stiffness": ("CELLULOSE MINERAL", "WASH ALIGN ALIGN DRY PRESS COAT COAT"),
    "toughness": ("CELLULOSE CHITIN", "WASH WASH ALIGN ALIGN MINERALIZE"),
    "permeability": ("CELLULOSE KELP", "WASH ALIGN WEAVE WEAVE DRY DRY"),
    "adhesion": ("CHITIN KELP", "GRIND GRIND WASH ALKALINE_TREAT ALKALINE_TREAT"),
    "healing": ("CATALYST KELP", "GRIND WASH WASH FERMENT"),
    "responsiveness": ("MINERAL KELP", "WASH WASH WASH ALIGN ALIGN WEAVE"),
    "degradation": ("CELLULOSE FUNGUS", "GRIND GRIND WASH FERMENT FERMENT"),
}


def make(scenario, resources, operations):
    inputs = [(scenario.resources.code(name), 1.0) for name in resources]
    return evaluate_recipe(scenario, inputs, [(scenario.operations.code(name), 1.0) for name in operations])


def test_the_authors_default_recipe_gives_its_published_figures(published):
    inputs, steps = published.default_recipe
    result = evaluate_recipe(published, inputs, steps)
    assert (result.yield_fraction, result.utility) == pytest.approx((0.844092, 0.353531), abs=1e-6)
    assert evaluate_recipe(published, inputs, steps[::-1]).properties == pytest.approx(result.properties)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 - fibre - 2 * -resin / 9", 0.55),
        ("resin ** 2 + 0.1 * total_intensity", 0.3025),
        ("second(0.2, 0.9, fibre, 0.1) - min(0.3, 0.05, 0.4)", 0.5),
        ("clip(7, 0, 0.25) + abs(resin - fibre) + clip(-3)", 0.35),
        ("0.5 + fibre / stone", 0.5),
        ("wetness", 0.2 + 0.7 * 0.8),
    ],
)
def test_formulas_are_ordinary_arithmetic(edited, formula, value):
    scenario = edited(("materials.yaml", YIELD, formula))
    # The blend is 0.55 fibre and 0.45 resin.
    assert make(scenario, ["STRAW", "RESIN"], ["SOAK"]).yield_fraction == pytest.approx(value)


def test_a_steps_effects_all_see_the_state_before_it_and_add_to_the_catalogs(edited):
    scenario = edited(("materials.yaml", "effects:\n", "effects:\n  SOAK: {wetness: 0.1, order: wetness}\n"))
    hydration, _, alignment, _ = make(scenario, ["STRAW"], ["SOAK"]).state
    assert (hydration, alignment) == pytest.approx((0.2 + 0.8 * 0.8, 0.15 + 0.2 * 0.85))


@pytest.mark.parametrize(
    "formula",
    [
        "print(1)",
        "fibre.real",
        "fibre if 1 else 0",
        "9 ** 9 ** 9",
        "1e999",
        "max(1)",
        "1 +",
        "1 + " * 200 + "1",
        "-" * 900 + "1",
    ],
    ids=lambda formula: formula[:20],
)
def test_anything_but_bounded_arithmetic_is_refused(edited, formula):
    with pytest.raises(ScenarioError, match=r"materials\.yaml: yield: "):
        edited(("materials.yaml", YIELD, formula))


def test_a_model_past_the_register_limit_is_refused(edited):
    extra = "".join(f"  extra{index}: fibre\n" for index in range(1024))
    with pytest.raises(ScenarioError, match="limit of 1024 registers"):
        edited(("materials.yaml", "derived:\n", f"derived:\n{extra}"))


@pytest.mark.parametrize("name", builtin_scenarios())
def test_few_random_recipes_pass_the_gate(name):
    scenario, rng = load_scenario(name), np.random.default_rng(1)
    passed = []
    for _ in range(300):
        inputs = [(int(code), rng.uniform(0.1, 1)) for code in 1 + rng.permutation(8)[: rng.integers(1, 9)]]
        steps = [(int(code), rng.random()) for code in rng.integers(0, 10, rng.integers(1, 13))]
        passed.append(evaluate_recipe(scenario, inputs, steps).utility >= scenario.materials.utility_gate)
    assert 0.1 < np.mean(passed) <= 0.3


@pytest.mark.parametrize("name", SPECIALISTS)
def test_each_biofoundry_property_needs_its_own_blend_and_order(name):
    scenario, index = load_scenario("biofoundry"), PROPERTIES.index(name)
    resources, operations = (words.split() for words in SPECIALISTS[name])
    properties = list(make(scenario, resources, operations).properties)
    best = properties.pop(index)
    assert best > 0.75
    assert max(properties[:-1]) < 0.6 * best
    assert make(scenario, resources, operations[::-1]).properties[index] < 0.9 * best
    assert all(make(scenario, [alone], operations).properties[index] < 0.8 * best for alone in resources)
