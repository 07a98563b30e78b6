from functools import cache
from pathlib import Path

import pytest

import swarmworld_env as sw
from swarmworld_env.policies import HeuristicPolicy

CONDITIONS = ["full", "no-communication", "no-explicit-culture", "independent-search"]
ASHEN_REALMS = Path(__file__).parents[3] / "shared" / "data" / "ashen_realms"
SCENARIOS = [
    "biofoundry",
    pytest.param(
        str(ASHEN_REALMS),
        id="ashen_realms",
        marks=pytest.mark.skipif(not ASHEN_REALMS.exists(), reason="../shared/data/ashen_realms is absent"),
    ),
]


def play(policy=None, seed=1, **options):
    """A finished environment."""
    env, policy = sw.parallel_env(**options), policy or HeuristicPolicy(seed=0)
    observations, _ = env.reset(seed=seed)
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
    return env


_played = cache(play)


def society(condition="full", scenario="biofoundry"):
    """Played once for all tests: the paper's protocol under `full`, and fewer agents otherwise."""
    return _played(condition=condition, scenario=scenario, n_agents=50 if condition == "full" else 12)


def only(*switches):
    """A shared world in which recipes and programs can be read, and nothing else is on but these."""
    on = {"shared_world", "read_programs", *switches}
    return sw.Contract(**{switch: switch in on for switch in sw.Contract.model_fields})
