import copy

import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.briefing import brief
from swarmworld_env.engine.numeric.heads import Choice, Mask
from swarmworld_env.engine.schema import dtype_of
from swarmworld_env.numeric import layout
from swarmworld_env.view import View
from tests.rl.play import feature, numeric, permitted, play

CONDITIONS = [
    "full",
    "no-explicit-culture",
    "independent-search",
    sw.Contract(see_artifacts=False, depots=False),
]


def view_of(env, index):
    reader = env.records.readers[env.simulation.place(index)[0]]
    return View(reader, index, brief(env.scenario, env.settings), np.ones((1, 1), bool), (), None, None)


def grid_from(view, scenario):
    grid, channel = np.zeros(layout.GRID_SHAPE), layout.CHANNELS
    fields = [field.id for field in scenario.fields]

    def at(thing):
        return grid[thing.y - view.y + 4, thing.x - view.x + 4]

    for cell in view.cells:
        at(cell)[channel["terrain"]] = 1 + scenario.terrains.ids.index(cell.terrain)
        at(cell)[channel["resource"]] = scenario.resources.ids.index(cell.resource or "NONE")
        at(cell)[channel["facility"]] = scenario.facilities.ids.index(cell.facility or "NONE")
        at(cell)[channel["stock"]] = min(127, cell.mass * 25)
        for role, name in sw.scenarios.FIELD_ROLES.items():
            at(cell)[channel[role]] = 127 * cell.fields[fields.index(name)]
    for agent in (view, *view.agents):
        at(agent)[channel["agents"]] = min(112, at(agent)[channel["agents"]] + 16)
    for artifact in view.artifacts:
        at(artifact)[channel["artifact_health"]] = 127 * artifact.health
        at(artifact)[channel["artifact_performance"]] = 127 * artifact.performance
    return grid


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
def test_an_observation_says_what_the_view_says(condition):
    env, artifacts = numeric(condition=condition, max_cycles=200), 0
    for seen, _ in play(env):
        index = env.tick % 8
        view, own = view_of(env, index), seen[f"agent_{index}"]
        expected = grid_from(view, env.scenario)
        assert np.abs(own["grid"] - expected).max() < 1.05
        assert np.array_equal(own["grid"][..., :3], expected[..., :3])
        assert permitted(own, "verb") <= set(view.legal)
        assert set(view.legal) - permitted(own, "verb") <= {"formulate", "combine_design", "fork_program"}
        for name, masses in (("inventory", view.inventory), ("depot", view.depot)):
            held = [min(1, masses.get(resource, 0) / 4) for resource in env.scenario.resources.ids[1:]]
            assert feature(own, name) == pytest.approx(held)
        masses = [min(1, batch.mass / 4) for batch in view.batches]
        assert feature(own, "batch_mass") == pytest.approx(masses + [0] * (4 - len(masses)))

        def gaps(things, view=view):
            return sorted(max(abs(one.x - view.x), abs(one.y - view.y)) for one in things)

        offsets = np.maximum(abs(feature(own, "neighbour_dx")), abs(feature(own, "neighbour_dy"))) * 4
        assert offsets[feature(own, "neighbour_present") > 0].tolist() == gaps(view.agents)[:2]
        touched = sum(gap <= 1 for gap in gaps(view.artifacts))
        assert np.count_nonzero(feature(own, "artifact_health")) == min(2, touched)
        assert feature(own, "message_signal").any() == bool(view.inbox)
        artifacts += touched
    assert artifacts > 0


@pytest.mark.parametrize(
    "options",
    [
        {"flatten": True},
        {"energy": True, "inventory": 160, "harvest_rate": 20, "disturbance_intensity": 1},
        {"scenario": "lunar_outpost", "macroturn": 7, "plan_limit": 3, "disturbance_interval": 5},
        {"n_agents": 60, "width": 16, "height": 16},
    ],
    ids=str,
)
def test_observations_stay_in_their_space_and_index_zero_is_legal(options):
    env = numeric(max_cycles=150, **options)
    starts = [part.start for part in layout.MASKS.values()]
    for seen, _ in play(env):
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in list(seen)[:4])
        batch = layout.batch(list(seen.values()))
        assert np.abs(layout.part(batch, "features")).max() <= 1
        assert layout.part(batch, "action_mask")[:, starts].all()
    assert env.state_space.contains(env.state())


def test_a_flat_observation_is_the_three_parts_joined():
    episodes = play(numeric(max_cycles=40)), play(numeric(max_cycles=40, flatten=True))
    for (parts, _), (flat, _) in zip(*episodes, strict=True):
        own = parts["agent_3"]
        joined = np.concatenate([own["grid"].ravel() / 127, own["features"], own["action_mask"]])
        assert np.allclose(flat["agent_3"], joined)


@pytest.mark.parametrize("flatten", [False, True])
def test_later_steps_never_change_an_observation_that_is_still_held(flatten):
    held, copies = [], []
    for seen, _ in play(numeric(max_cycles=30, flatten=flatten)):
        sliver = (seen["agent_2"] if flatten else seen["agent_2"]["grid"])[1:]
        held.append(sliver)
        copies.append(copy.deepcopy(sliver))
    assert all(map(np.array_equal, held, copies))


def test_no_program_or_recipe_of_another_can_be_read_without_explicit_culture():
    slot = layout.CHOICES["example"].index("inspection") - 1

    def readings(condition):
        env, read = numeric(condition=condition, max_cycles=300), []
        for seen, _ in play(env):
            for note in env.simulation.used("notes", 0)[-8:]:
                builder = env.simulation.tables["artifacts"][0, note["artifact"]]["builder"]
                if note["kind"] == 1 and note["tick"] == env.tick - 1 and builder != note["author"]:
                    read.append(feature(seen[f"agent_{note['author']}"], "example_recipe")[slot])
        return set(read)

    assert readings("full") == {1}
    assert readings("no-explicit-culture") == {0}


def test_the_named_heads_are_those_that_the_engine_reads():
    choice, mask = dtype_of(Choice), dtype_of(Mask)
    assert choice.names == mask.names
    assert choice.itemsize == 8 * len(layout.HEADS)
    sizes = [mask[name].shape[-1] for name in mask.names for _ in range(choice[name].itemsize // 8)]
    assert sizes == layout.SIZES.tolist()
    for name in set(mask.names) - {"geometry"}:
        first = next(head for head in layout.HEADS if head.startswith(name))
        assert layout.MASKS[first].start == mask.fields[name][1]
