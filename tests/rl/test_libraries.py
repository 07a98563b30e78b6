"""A rollout and an update in each of the real libraries."""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import run_study
from swarmworld_env.numeric import layout
from swarmworld_env.policies import ModelPolicy
from swarmworld_env.registration import SINGLE_AGENT_ID
from tests.rl.play import SMALL, numeric

pytestmark = pytest.mark.rl

BRIEF = {"n_steps": 12, "batch_size": 96, "n_epochs": 1, "device": "cpu"}


def adapter(**options):
    from swarmworld_env.numeric.sb3 import SB3VecEnv

    return SB3VecEnv(sw.vector_env(num_worlds=2, max_cycles=10, reward="shaped", **SMALL, **options))


def weights(module):
    return np.concatenate([part.detach().numpy().ravel() for part in module.parameters()])


def updated(model):
    before = weights(model.policy)
    after = weights(model.learn(1).policy)
    assert np.isfinite(after).all()
    assert not np.array_equal(before, after)
    return after


def test_ppo_is_repeatable_from_its_seed():
    from stable_baselines3 import PPO

    runs = [updated(PPO("MlpPolicy", adapter(flatten=True), seed=seed, **BRIEF)) for seed in (0, 0, 1)]
    assert np.array_equal(runs[0], runs[1])
    assert not np.array_equal(runs[0], runs[2])


def test_the_adapter_gives_distinct_worlds_and_terminal_observations():
    env = adapter()
    env.seed(4)
    env.reset()
    assert env.env.world_seeds == [4, 5]
    for _ in range(10):
        seen, _, over, infos = env.step(np.zeros((16, len(layout.HEADS)), int))
    time = layout.FEATURES["time"]
    assert over.all() and infos[3]["TimeLimit.truncated"]
    assert (infos[3]["terminal_observation"]["features"][time], seen["features"][3, time]) == (1, 0)


def test_maskable_ppo_keeps_to_the_mask_and_enters_a_study(tmp_path):
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecMonitor

    env = adapter()
    model = MaskablePPO("MultiInputPolicy", VecMonitor(env), seed=0, **BRIEF)
    updated(model)
    assert env.env.summary().attempts["build"] == 0 < env.env.summary().attempts["move"]
    model.save(tmp_path / "model.zip")
    seen, _ = numeric().reset(seed=1)
    chosen = ModelPolicy(tmp_path / "model.zip", deterministic=True).act(seen)["agent_0"]
    own = seen["agent_0"]
    assert np.array_equal(chosen, model.predict(own, deterministic=True, action_masks=own["action_mask"])[0])
    with pytest.raises(sw.InputError, match="flatten=False"):
        ModelPolicy(model).act(numeric(flatten=True).reset(seed=1)[0])

    run_study(
        out=tmp_path / "study",
        policy={"name": "model", "options": {"model": str(tmp_path / "model.zip")}},
        options={"interface": "numeric", "width": 24, "height": 20},
        conditions=["full", "independent-search"],
        populations=[3],
        seeds=[1],
        ticks=20,
    )
    summaries = [
        json.loads(path.read_text()) for path in (tmp_path / "study").glob("**/*-s1-t0/summary.json")
    ]
    assert [summary["config"]["interface"] for summary in summaries] == ["numeric"] * 2
    assert all(summary["counts"]["decisions"] for summary in summaries)


def test_the_single_agent_environment_trains():
    from sb3_contrib import MaskablePPO

    env = gymnasium.make(SINGLE_AGENT_ID, max_cycles=8, reward="shaped")
    updated(MaskablePPO("MultiInputPolicy", env, seed=0, **BRIEF | {"batch_size": 12}))


@pytest.mark.parametrize("flatten", [False, True])
def test_supersuit_feeds_ppo(flatten):
    import supersuit
    from stable_baselines3 import PPO

    env = supersuit.pettingzoo_env_to_vec_env_v1(numeric(max_cycles=10, flatten=flatten, reward="shaped"))
    env = supersuit.concat_vec_envs_v1(env, 2, base_class="stable_baselines3")
    updated(PPO("MlpPolicy" if flatten else "MultiInputPolicy", env, **BRIEF))


def test_torchrl_rolls_out_under_the_mask_and_updates():
    import torch
    from torchrl.envs import PettingZooWrapper, check_env_specs

    world = numeric(max_cycles=10, reward="shaped")
    env = PettingZooWrapper(world, use_mask=True, seed=1)
    check_env_specs(env)
    rollout = env.rollout(12)
    assert rollout["agent", "action"].shape == (10, 8, len(layout.HEADS))
    assert world.summary().attempts["build"] == 0 < world.summary().attempts["move"]

    actor = torch.nn.Linear(layout.FEATURE_SIZE, len(layout.CHOICES["verb"]))
    verbs = torch.distributions.Categorical(logits=actor(rollout["agent", "observation", "features"]))
    before, rewards = weights(actor), rollout["next", "agent", "reward"][..., 0]
    (-verbs.log_prob(rollout["agent", "action"][..., 0]) * rewards).mean().backward()
    torch.optim.Adam(actor.parameters()).step()
    assert not np.array_equal(before, weights(actor))


def test_the_example_trains_saves_and_compares(tmp_path):
    script = Path(__file__).parents[2] / "examples" / "train_ppo.py"
    subprocess.run(
        [sys.executable, script, "--out", tmp_path, "--rounds", "2", "--test-seeds", "2"], check=True
    )
    results = json.loads((tmp_path / "results.json").read_text())
    assert (len(results["curve"]), list(results["scores"])) == (2, ["random", "ppo", "heuristic"])
    with pytest.raises(sw.InputError, match="flatten"):
        ModelPolicy(tmp_path / "policy.pt2").act(numeric(flatten=True).reset(seed=1)[0])
