import numpy as np
import pytest

import swarmworld_env as sw
from swarmworld_env.policies import HeuristicPolicy
from tests.rl.play import Hand, finish, numeric, play


@pytest.mark.parametrize("reward", ["portfolio", "shaped"])
def test_the_return_is_the_mean_resilience(reward):
    env = numeric(reward=reward, max_cycles=200)
    returns = finish(env)
    assert env.summary().mean_resilience > 0
    assert returns == pytest.approx([env.summary().mean_resilience] * 8)


def test_plans_are_rewarded_in_the_same_way():
    env, policy, earned = (
        sw.parallel_env(n_agents=6, width=24, height=20, max_cycles=250, reward="shaped"),
        HeuristicPolicy(),
        0,
    )
    seen, _ = env.reset(seed=1)
    while env.agents:
        seen, rewards, *_ = env.step(policy.act(seen))
        earned += rewards["agent_0"]
    assert earned == pytest.approx(env.summary().mean_resilience)
    assert earned > 0


def test_an_individual_earns_from_its_own_artifacts_alone():
    hand = Hand(n_agents=2, reward="individual")
    hand.until("build")
    assert hand.earned == 0
    hand.do("build", actuator_0="grow")
    for _ in range(20):
        rewards = hand.env.step({})[1]
    assert rewards == {"agent_0": pytest.approx(hand.env.summary().portfolio_resilience / 5000), "agent_1": 0}
    assert rewards["agent_0"] > 0


def test_an_isolated_member_is_rewarded_from_its_own_world():
    env = numeric(condition="independent-search", max_cycles=200)
    returns = finish(env)
    assert returns.max() == pytest.approx(env.summary().mean_resilience)
    assert len(set(returns)) > 1


def test_shaping_pays_for_progress_at_once():
    hand = Hand(reward="shaped")
    hand.until("formulate")
    stages = [hand.earned]
    for verb in ("formulate", "process", "build"):
        hand.until(verb)
        hand.do(verb)
        stages.append(hand.earned)
    assert stages[0] > 0
    assert stages == sorted(set(stages))


@pytest.mark.parametrize("reward", ["portfolio", "individual", "shaped"])
def test_loops_earn_nothing(reward):
    def earned(loop):
        hand = Hand(reward=reward, max_cycles=600)
        for _ in range(3):
            loop(hand)
        while hand.env.agents:
            hand.step({})
        return hand.earned

    def shuffle_matter(hand):
        hand.until("formulate")
        hand.do("move_to", destination="foundry")
        assert all(hand.do(verb) for verb in ("deposit", "withdraw") * 10)

    def build(hand):
        hand.until("build")
        assert hand.do("build", actuator_0="grow", surface_area=0.5)

    def build_and_dismantle(hand):
        build(hand)
        assert hand.do("dismantle")

    assert earned(shuffle_matter) == pytest.approx(0, abs=1e-12)
    assert earned(build_and_dismantle) < earned(build) / 100


def test_a_users_function_is_given_arrays():
    def weakest_own_service(signals):
        assert signals.coverage.shape == signals.own_coverage.shape == (8, 6)
        assert (signals.own_coverage <= signals.coverage).all()
        return np.arange(8) * signals.tick

    rewards = [rewards for _, rewards in play(numeric(reward=weakest_own_service, max_cycles=3))]
    assert rewards[-1] == {f"agent_{index}": 3.0 * index for index in range(8)}


@pytest.mark.parametrize("given", [None, np.nan, [1, 2], {"agent_0": 1}])
def test_a_reward_function_must_give_finite_numbers(given):
    with pytest.raises(sw.InputError, match="one for each agent"):
        finish(numeric(reward=lambda signals: given))


def test_an_unknown_reward_is_named():
    with pytest.raises(sw.InputError, match="shaped"):
        numeric(reward="shapd")
