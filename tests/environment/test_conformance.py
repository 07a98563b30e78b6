"""PettingZoo's own tests, and determinism, in every condition."""

import os
import pickle
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pettingzoo
import pytest
from pettingzoo import test as zoo

import swarmworld_env as sw
from swarmworld_env import wrappers
from swarmworld_env.policies import HeuristicPolicy

WRAPPERS = {
    "full": wrappers.FullCulture,
    "no-communication": wrappers.NoCommunication,
    "no-explicit-culture": wrappers.NoExplicitCulture,
    "independent-search": wrappers.IndependentSearch,
}
SMALL = {"n_agents": 4, "macroturn": 5, "width": 24, "height": 20, "max_cycles": 40}
each_condition = pytest.mark.parametrize("condition", WRAPPERS)


def play(env, seed, policy=None):
    policy = policy or HeuristicPolicy(seed=0)
    observations, _ = env.reset(seed=seed)
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
    return env


@each_condition
@pytest.mark.filterwarnings(
    "ignore:.*probably should be gymnasium.spaces", "ignore:Observation is not a NumPy"
)
def test_pettingzoo_accepts_the_environment(condition):
    parallel, aec = (partial(make, condition=condition, **SMALL) for make in (sw.parallel_env, sw.env))
    zoo.parallel_api_test(parallel(), num_cycles=30)
    zoo.parallel_api_test(WRAPPERS[condition](sw.parallel_env(**SMALL)), num_cycles=30)
    zoo.parallel_seed_test(parallel, num_cycles=30)
    zoo.api_test(aec(), num_cycles=30)
    zoo.seed_test(aec, num_cycles=20)
    zoo.state_test(aec(), parallel())
    zoo.max_cycles_test(SimpleNamespace(parallel_env=parallel, env=aec))


@each_condition
def test_a_wrapper_and_the_option_give_the_same_run(condition):
    options = {"n_agents": 6, "max_cycles": 300}
    wrapped = pickle.loads(pickle.dumps(WRAPPERS[condition](sw.parallel_env(**options))))
    direct = sw.parallel_env(condition=condition, **options)
    assert play(wrapped, 5).state_digest() == play(direct, 5).state_digest() != play(direct, 6).state_digest()


def test_the_registry_makes_both_forms():
    assert (
        pettingzoo.make("parallel", "swarmworld/swarmworld-v0", n_agents=3).possible_agents[-1] == "agent_2"
    )
    turn_based = pettingzoo.make("aec", "swarmworld/swarmworld-v0", n_agents=3)
    turn_based.reset(seed=1)
    assert turn_based.summary().tick == 0


def test_unseeded_resets_follow_the_last_seed_into_new_training_worlds():
    def seeds():
        env = sw.parallel_env(**SMALL)
        env.reset(seed=3201)
        return [env.reset() and env.world_seed for _ in range(5)]

    assert seeds() == seeds()
    assert len(set(seeds())) == 5
    assert max(seeds()) < 3000


@pytest.mark.parametrize("variables", [{"PYTHONHASHSEED": "7"}, {"NUMBA_DISABLE_JIT": "1"}], ids=str)
def test_another_process_reaches_the_same_digest(variables):
    options = {"n_agents": 6, "max_cycles": 160, "macroturn": 16, "width": 16, "height": 16}
    script = (
        "import swarmworld_env as sw; from tests.environment.test_conformance import play;"
        f"print(play(sw.parallel_env(**{options}), 2).state_digest())"
    )
    other = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | variables, capture_output=True, text=True
    )
    here = play(sw.parallel_env(**options), 2)
    assert here.summary().counts["artifacts"] > 0
    assert other.stdout.strip() == here.state_digest(), other.stderr


def test_spawns_nest_and_are_the_same_in_isolation():
    def spawns(n_agents, condition):
        env = sw.parallel_env(n_agents=n_agents, condition=condition, phases="aligned")
        return [seen["view"].position for seen in env.reset(seed=4)[0].values()]

    assert spawns(10, "independent-search") == spawns(10, "full") == spawns(50, "full")[:10]
    assert len(set(spawns(50, "full"))) == 50


def test_isolated_member_7_behaves_the_same_in_any_population():
    def life_of_member_7(n_agents):
        env, policy = (
            sw.parallel_env(n_agents=n_agents, condition="independent-search"),
            HeuristicPolicy(seed=0),
        )
        observations, life = env.reset(seed=11)[0], []
        while env.agents:
            observations, rewards, *_ = env.step(policy.act(observations))
            life.append((observations["agent_7"], rewards["agent_7"]))
        return life

    life = life_of_member_7(10)
    assert life == life_of_member_7(50)
    assert life[-1][1] > 0


def test_agents_are_due_at_their_phase_and_others_are_ignored():
    env = sw.parallel_env(n_agents=7, macroturn=3)
    observations, _ = env.reset(seed=0)
    assert env.due_agents == ["agent_0", "agent_3", "agent_6"]
    assert [agent for agent, seen in observations.items() if seen["view"] is not None] == env.due_agents
    results = env.step({agent: {"plan": [{"verb": "inspect"}]} for agent in env.agents})
    assert all(list(result) == env.possible_agents for result in results)
    assert env.due_agents == ["agent_1", "agent_4"]
    summary = env.summary()
    assert (summary.counts["decisions"], summary.counts["ignored_actions"], summary.attempts["inspect"]) == (
        3,
        4,
        3,
    )


def test_a_view_read_late_shows_the_tick_on_which_it_was_made():
    def views(read_at_once):
        env, policy, kept = sw.parallel_env(n_agents=12, max_cycles=500), HeuristicPolicy(seed=0), []
        player = sw.parallel_env(n_agents=12, max_cycles=500)
        observations, _ = player.reset(seed=3)
        env.reset(seed=3)
        while env.agents:
            actions = policy.act(observations)
            observations, *_ = player.step(actions)
            made = [seen["view"] for seen in env.step(actions)[0].values() if seen["due"]]
            kept += [view.to_dict() for view in made] if read_at_once else made
        env.reset(seed=4)
        return kept

    assert views(True) == [view.to_dict() for view in views(False)]


def test_the_turn_based_environment_heeds_an_assigned_max_cycles():
    env = sw.env(n_agents=2)
    env.max_cycles = 5
    env.reset(seed=1)
    for _ in env.agent_iter():
        env.step(None)
    assert env.tick == env.max_cycles == 5
