import gc
import pickle
import weakref

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

import swarmworld_env as sw
from swarmworld_env.evaluation import Study, replay, run_episode, run_study
from swarmworld_env.numeric import layout
from swarmworld_env.policies import HeuristicPolicy, ModelPolicy, RandomPolicy
from swarmworld_env.policies.trained import indifferent
from swarmworld_env.registration import RL_ID, SINGLE_AGENT_ID
from tests.rl.play import SMALL, finish, numeric, permitted, play


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("options", [{}, {"flatten": True}, {"macroturn": 5, "plan_limit": 2}], ids=str)
def test_pettingzoos_own_tests_pass(options):
    options = {"interface": "numeric", **SMALL, "n_agents": 3, "max_cycles": 20, **options}
    parallel_api_test(sw.parallel_env(**options), 25)
    parallel_seed_test(lambda: sw.parallel_env(**options), 10)
    api_test(sw.env(**options), 25)


def test_under_the_rl_preset_everyone_is_always_due():
    env = pettingzoo.make("parallel", RL_ID, n_agents=5, max_cycles=60)
    assert all(env.due_agents == env.agents for _ in play(env))


def test_a_space_samples_under_the_flat_mask():
    env = numeric()
    seen = env.reset(seed=1)[0]["agent_0"]
    env.action_space("agent_0").seed(0)
    samples = [env.action_space("agent_0").sample(seen["action_mask"]) for _ in range(200)]
    for head in ("verb", "destination", "gain_3"):
        assert {layout.CHOICES[head][one[layout.HEADS[head]]] for one in samples} == permitted(seen, head)


def test_a_pickled_environment_goes_on_alike():
    env = numeric(max_cycles=100, reward="shaped")
    finish(env)
    env.max_cycles, env.agents = 200, env.possible_agents.copy()
    twin, actions = pickle.loads(pickle.dumps(env)), dict.fromkeys(env.agents, layout.action("publish"))
    (ours, earned, *_), (theirs, also_earned, *_) = env.step(actions), twin.step(actions)
    assert np.array_equal(ours["agent_0"]["features"], theirs["agent_0"]["features"])
    assert (earned, env.state_digest()) == (also_earned, twin.state_digest())


def test_a_reset_lets_go_of_the_old_world():
    env = numeric(max_cycles=5)
    finish(env)
    old = weakref.ref(env.simulation)
    env.reset()
    gc.collect()
    assert old() is None


@pytest.mark.parametrize("flatten", [False, True])
def test_the_single_agent_environment_passes_gymnasiums_check(flatten):
    env = gymnasium.make(SINGLE_AGENT_ID, flatten=flatten, width=24, height=20)
    check_env(env.unwrapped, skip_render_check=True)


def test_a_single_learner_can_live_among_others():
    env = sw.single_agent_env(RandomPolicy(), n_agents=4, max_cycles=10)
    env.reset(seed=1)
    for _ in range(10):
        _, _, _, over, info = env.step(env.action_space.sample(env.action_masks()))
    assert over and "portfolio_resilience" in info
    assert env.world.summary().counts["decisions"] == 40


@pytest.mark.parametrize("others", ["random", RandomPolicy, sw.Config(max_cycles=5)])
def test_the_others_must_be_a_policy(others):
    with pytest.raises(sw.InputError, match="others should be a policy"):
        sw.single_agent_env(others)


def test_a_model_is_sampled_under_the_mask_from_each_agents_own_stream():
    def eager(batch):
        logits = indifferent(batch)
        logits[:, layout.CHOICES["verb"].index("build")] = 99
        logits[:, layout.CHOICES["verb"].index("move")] = 50
        return logits

    seen, _ = numeric().reset(seed=1)
    together, alone = ModelPolicy(eager).act(seen), ModelPolicy(eager).act({"agent_5": seen["agent_5"]})
    assert {layout.CHOICES["verb"][action[0]] for action in together.values()} == {"move"}
    assert np.array_equal(together["agent_5"], alone["agent_5"])
    assert not np.array_equal(together["agent_5"], together["agent_4"])


def test_a_numeric_run_is_traced_and_replays(tmp_path):
    config = sw.Config.of(interface="numeric", **SMALL | {"macroturn": 5, "plan_limit": 3}, max_cycles=60)
    summary = run_episode(config, 1, "random", tmp_path)
    assert summary["counts"]["decisions"] > 100
    assert summary["protocol"] == "3 actions per 5 ticks, one at a time"
    assert replay(tmp_path).state_digest == summary["state_digest"]


def test_studies_of_the_two_interfaces_are_contrasted_only_where_gated_alike(tmp_path):
    def contrast(plan_limit):
        arrays, plans = (
            run_study(
                out=tmp_path / f"{interface}-{plan_limit}",
                policy="random",
                options={
                    "interface": interface,
                    "macroturn": 2,
                    "plan_limit": plan_limit,
                    "width": 24,
                    "height": 20,
                },
                **{"conditions": ["full"], "populations": [2], "seeds": [1], "ticks": 4},
                jobs=1,
                statistics=False,
            )
            for interface in ("numeric", "semantic")
        )
        return arrays.contrast("mean_resilience", "full", "full", against=plans)

    assert contrast(plan_limit=1).seeds == 1
    with pytest.raises(sw.InputError, match="one at a time"):
        contrast(plan_limit=2)


def test_a_policy_for_the_other_interface_is_refused(tmp_path):
    with pytest.raises(sw.InputError, match='interface="semantic"'):
        HeuristicPolicy().act(numeric().reset(seed=1)[0])
    with pytest.raises(sw.InputError, match='interface="numeric"'):
        ModelPolicy(indifferent).act(sw.parallel_env(n_agents=2).reset(seed=1)[0])
    with pytest.raises(sw.InputError, match="interface: numeric"):
        Study.of(policy="model")
    with pytest.raises(sw.InputError, match="no such file"):
        ModelPolicy(tmp_path / "missing.zip")
