"""Small worlds for the LLM tests."""

import swarmworld_env as sw
from swarmworld_env.policies import LLMPolicy

SMALL = {"n_agents": 4, "max_cycles": 15, "macroturn": 5}  # 12 decisions


def start(seed=1, **options):
    env = sw.parallel_env(**SMALL | options)
    return env, env.reset(seed=seed)[0]


def first_view(**options):
    return start(**options)[1]["agent_0"]["view"]


def play(policy, **options):
    env, observations = start(**options)
    policy.reset(1)
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
    return env


def digest(server, world=(), **options):
    with LLMPolicy("stub", base_url=server.url, **options) as policy:
        return play(policy, **dict(world)).state_digest()


def decide(server, **options):
    """The first agent's first decision."""
    with LLMPolicy(**{"model": "stub"} | options, base_url=server.url) as policy:
        return policy.act(start()[1])["agent_0"]
