from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import open_run
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.wrappers import FrozenEvaluation, RecordTrace


@dataclass
class Witnessed:
    """A recorded episode, beside what was read from the live environment on every tick."""

    path: Path
    env: object
    agents: np.ndarray
    summaries: list
    digests: dict

    @property
    def run(self):
        return open_run(self.path)


def witness(path, **options):
    world = sw.parallel_env(max_cycles=450, **options)
    env = RecordTrace(FrozenEvaluation(world, [200], seeds=[1, 2], ticks=64), path)
    policy, (observations, _) = HeuristicPolicy(seed=0), env.reset(seed=5)
    agents, summaries, digests = [], [], {}
    while True:
        agents.append(world.simulation.tables["agents"][["x", "y", "inventory"]].reshape(-1).copy())
        summaries.append(world.summary())
        if world.tick in (0, 130):
            digests[world.tick] = world.state_digest()
        if not env.agents:
            return Witnessed(path, env, np.stack(agents), summaries, digests)
        observations, *_ = env.step(policy.act(observations))


@pytest.fixture(scope="session")
def society(tmp_path_factory):
    return witness(tmp_path_factory.mktemp("society"), n_agents=24, width=40, height=30)


@pytest.fixture(scope="session")
def isolated(tmp_path_factory):
    return witness(tmp_path_factory.mktemp("isolated"), n_agents=4, condition="independent-search")


@pytest.fixture(params=["society", "isolated"])
def either(request):
    return request.getfixturevalue(request.param)
