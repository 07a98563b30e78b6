"""RLlib's adapter and checker, in this process. No Ray cluster is started."""

import pytest

import swarmworld_env as sw

pytestmark = pytest.mark.rl


@pytest.mark.parametrize("flatten", [False, True])
def test_rllibs_adapter_passes_its_checker_and_plays_an_episode(flatten):
    ray = pytest.importorskip("ray", reason="RLlib pins Gymnasium 1.2.2, so it has an environment of its own")
    from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
    from ray.rllib.utils.pre_checks.env import check_multiagent_environments

    env = ParallelPettingZooEnv(
        sw.parallel_env(interface="numeric", flatten=flatten, n_agents=3, max_cycles=5)
    )
    check_multiagent_environments(env)
    seen, _ = env.reset(seed=1)
    for _ in range(5):
        seen, _, _, truncations, _ = env.step({agent: env.get_action_space(agent).sample() for agent in seen})
    assert truncations["__all__"]
    assert not ray.is_initialized()
