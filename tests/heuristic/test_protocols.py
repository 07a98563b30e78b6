"""It works under any options, and its runs can be repeated."""

import copy
import os
import pickle
import subprocess
import sys

import pytest

import swarmworld_env as sw
from swarmworld_env.policies import HeuristicPolicy
from tests.heuristic.playing import play


@pytest.mark.parametrize(
    "options",
    [
        {"macroturn": 1, "plan_limit": 1},
        {"macroturn": 7, "plan_limit": 3},
        {"plan_limit": 1, "max_cycles": 3000},
        {"macroturn": 200, "plan_limit": 64, "phases": "aligned", "max_cycles": 1200},
        {"width": 16, "height": 16},
        {"width": 140, "height": 40, "max_cycles": 1200},
        {"inventory": 1.0},
        {"inventory": 160, "harvest_rate": 20},
        {"harvest_rate": 0.02},
        {"scenario": "lunar_outpost"},
    ],
    ids=str,
)
def test_it_builds_under_any_protocol(options):
    counts = play(**{"n_agents": 5, "max_cycles": 600, **options}).summary().counts
    assert counts["failed_decisions"] == 0
    assert counts["artifacts"] >= 3


@pytest.mark.parametrize("switch", sw.Contract.model_fields)
def test_it_never_sends_what_a_contract_removes(switch):
    counts = play(n_agents=6, width=32, height=32, condition={switch: False}).summary().counts
    assert counts["failed_decisions"] == 0
    assert counts["artifacts"] >= 6


def test_it_eats_before_it_is_exhausted():
    env = play(n_agents=10, energy=True, max_cycles=1200)
    attempts = env.records.attempts()
    assert len({one.id.split("_")[1] for one in attempts if one.code == "exhausted"}) <= 1
    assert sum(one.verb == "build" and one.ok and one.tick > 600 for one in attempts) >= 5


def test_a_run_is_the_same_in_a_process_with_another_hash_order():
    script = "from tests.heuristic.playing import play; print(play(n_agents=10).state_digest())"
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == play(n_agents=10).state_digest()


def test_the_seed_changes_the_run():
    assert len({play(HeuristicPolicy(seed), n_agents=3).state_digest() for seed in (0, 1)}) == 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_copy_made_midway_continues_identically(clone):
    env, policy = sw.parallel_env(n_agents=10), HeuristicPolicy()
    observations, _ = env.reset(seed=1)
    for _ in range(420):
        observations, *_ = env.step(policy.act(observations))
    digests = []
    for world, agents, seen in (clone((env, policy, observations)), (env, policy, observations)):
        while world.agents:
            seen, *_ = world.step(agents.act(seen))
        digests.append(world.state_digest())
    assert digests[0] == digests[1]


def test_an_agent_decides_from_its_own_views_alone():
    env, society, hermit = sw.parallel_env(n_agents=10), HeuristicPolicy(), HeuristicPolicy()
    observations, _ = env.reset(seed=1)
    while env.agents:
        actions = society.act(observations)
        if "agent_7" in actions:
            detached = pickle.loads(pickle.dumps(observations["agent_7"]))
            assert hermit.act({"agent_7": detached})["agent_7"] == actions["agent_7"]
        observations, *_ = env.step(actions)
