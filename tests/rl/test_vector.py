import copy
import multiprocessing
import pickle

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import swarmworld_env as sw
from swarmworld_env.numeric import layout
from tests.rl.play import SMALL, lively, numeric


def worlds(count=3, **options):
    return sw.vector_env(num_worlds=count, **{**SMALL, **options})


def digests_after(ticks, env=None):
    env, rng = env or worlds(threads=2), np.random.default_rng(0)
    seen, _ = env.reset(seed=5)
    for _ in range(ticks):
        seen, *_ = env.step(lively(seen, rng))
    return [env.state_digest(world) for world in range(env.num_worlds)]


@pytest.mark.parametrize(("condition", "threads"), [("full", 1), ("full", 2), ("independent-search", 5)])
def test_each_world_plays_as_a_single_environment_would(condition, threads):
    options = {"condition": condition, "max_cycles": 110, "reward": "shaped", "flatten": True}
    batched, single, rng = worlds(threads=threads, **options), numeric(**options), np.random.default_rng(0)
    seen, _ = batched.reset(seed=10)
    alone, _ = single.reset(seed=12)
    for _ in range(2):
        while single.agents:
            assert np.array_equal(seen[16:], list(alone.values()))
            actions = lively(seen, rng)
            seen, rewards, _, over, infos = batched.step(actions)
            alone, earned, *_ = single.step(dict(zip(single.agents, actions[16:], strict=True)))
            assert rewards[16:].tolist() == list(earned.values())
        assert over.all()
        assert batched.state_digest(2) == single.state_digest()
        assert batched.summary(2) == single.summary()
        assert batched.freeze(2) == single.freeze()
        assert np.array_equal(batched.state()[2], single.state())
        assert infos["mean_resilience"][16] == single.summary().mean_resilience > 0
        seen, rewards, _, over, _ = batched.step(actions)
        alone, _ = single.reset()
        assert not (rewards.any() or over.any())


def test_same_step_autoreset_keeps_the_final_observation():
    later, sooner = worlds(max_cycles=5), worlds(max_cycles=5, autoreset_mode="same_step")
    assert isinstance(later, VectorEnv)
    assert [env.metadata["autoreset_mode"] for env in (later, sooner)] == list(AutoresetMode)[:2]
    actions = np.tile(layout.action("move"), (24, 1))
    for env in (later, sooner):
        env.reset(seed=1)
    for _ in range(5):
        final, *_ = later.step(actions)
        first, _, _, over, infos = sooner.step(actions)
    assert over.all() and infos["_final_obs"].all()
    assert np.array_equal(layout.batch(infos["final_obs"])["features"], final["features"])
    assert np.array_equal(first["grid"], later.step(actions)[0]["grid"])


def test_records_outlive_their_episode():
    env = worlds(max_cycles=200)
    digests_after(150, env)
    records = env.records(1)
    built = [artifact.id for artifact in env.records(1).artifacts()]
    env.reset()
    assert [artifact.id for artifact in records.artifacts()] == built != []


def test_gymnasiums_wrappers_and_spaces_fit():
    env = RecordEpisodeStatistics(worlds(max_cycles=4))
    seen, _ = env.reset(seed=[7, 8, 9])
    for _ in range(4):
        assert env.observation_space.contains(seen)
        seen, _, _, _, infos = env.step(env.action_space.sample())
    assert infos["episode"]["l"].tolist() == [4] * 24
    assert env.observation_space.contains(env.observation_space.sample())
    assert env.unwrapped.world_seeds == [7, 8, 9]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(clone):
    env = worlds(threads=2)
    digests_after(60, env)
    twin, actions = clone(env), np.tile(layout.action("move_to"), (24, 1))
    for _ in range(5):
        assert np.array_equal(twin.step(actions)[0]["grid"], env.step(actions)[0]["grid"])
    assert twin.state_digest(1) == env.state_digest(1)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_threads_work_in_a_worker_process(method):
    expected = digests_after(30)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(digests_after, (30,)).get(timeout=300) == expected


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"count": 0}, "num_worlds"),
        ({"count": 10**9}, "use fewer worlds"),
        ({"threads": 1.5}, "threads"),
        ({"interface": "semantic"}, "numeric interface only"),
        ({"autoreset_mode": "never"}, "same_step"),
    ],
)
def test_bad_options_are_named(options, complaint):
    with pytest.raises(sw.InputError, match=complaint):
        worlds(**options)


def test_bad_calls_change_nothing():
    env, actions = worlds(max_cycles=1, autoreset_mode="disabled"), np.zeros((24, 55), int)
    with pytest.raises(sw.InputError, match="reset"):
        env.step(actions)
    env.reset(seed=1)
    before, wrong = env.state_digest(), actions.copy()
    wrong[23, 1] = 4
    for call, complaint in [
        (lambda: env.step(wrong), r"agent_7 of world 2\): head 1 \(direction\) should be 0 to 3"),
        (lambda: env.step(actions[:8]), r"shape \(24, 55\)"),
        (lambda: env.step(actions.astype(float)), "whole numbers"),
        (lambda: env.reset(seed=[1, 2]), "each of 3 worlds"),
        (lambda: env.summary(3), "0 to 2"),
    ]:
        with pytest.raises(sw.InputError, match=complaint):
            call()
    assert env.state_digest() == before
    env.step(np.asfortranarray(actions))
    with pytest.raises(sw.InputError, match="over"):
        env.step(actions)
