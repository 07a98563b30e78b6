"""Several policies in one society."""

import pytest

import swarmworld_env as sw
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import run_episode
from swarmworld_env.policies import MixedPolicy
from swarmworld_env.policies.loading import PolicySpec, instantiate, policy_factory
from tests.llm.episodes import SMALL, start


class Greedy:
    """Answers for an agent that may not be its own."""

    def reset(self, seed=None):
        pass

    def act(self, observations):
        return {agent: (self, sorted(observations)) for agent in [*observations, "agent_0"]}


def test_each_policy_sees_and_moves_only_its_own_agents():
    few, many = Greedy(), Greedy()
    actions = MixedPolicy(few, (many, 2)).act(start(n_agents=5)[1])
    assert actions["agent_0"] == actions["agent_3"] == (few, ["agent_0", "agent_3"])
    assert actions["agent_4"] == (many, ["agent_1", "agent_2", "agent_4"])


def test_isolated_members_of_a_mix_still_get_an_instance_each():
    factory = policy_factory("random + tests.llm.test_mixing:Greedy = 3")
    actions = instantiate(factory, shared_world=False).act(start()[1])
    assert len({id(actions[f"agent_{index}"][0]) for index in (1, 2, 3)}) == 3


@pytest.mark.parametrize("condition", ["full", "independent-search"])
def test_a_model_plays_only_its_share(server, tmp_path, condition):
    spec = PolicySpec("llm+random=2", {"model": "stub", "base_url": server.url})
    summary = run_episode(sw.Config(**SMALL, condition=condition), 1, spec, tmp_path)
    assert {request.user.split()[4] for request in server.requests} == {"agent_0", "agent_3"}
    assert (summary["usage"]["calls"], server.calls, summary["counts"]["decisions"]) == (6, 6, 12)


@pytest.mark.parametrize("name", ["random+", "random+heuristic=0", "random=a+heuristic", "llm+llm"])
def test_a_malformed_mix_is_refused(name):
    with pytest.raises(InputError, match="policy"):
        policy_factory(name)


def test_a_server_and_its_limits_are_no_part_of_an_experiment(server):
    plain = PolicySpec("llm", {"model": "stub"}).identity()
    assert PolicySpec("llm", {"model": "stub", "base_url": server.url, "max_calls": 3}).identity() == plain
    assert PolicySpec("llm", {"model": "stub", "temperature": 1}).identity() != plain
