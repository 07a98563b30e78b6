"""Small numeric worlds, and agents that do something in them."""

import numpy as np

import swarmworld_env as sw
from benchmarks.builders import act_at_random, build_and_wander
from swarmworld_env.numeric import layout

SMALL = {"n_agents": 8, "width": 24, "height": 20, "macroturn": 1, "plan_limit": 1}


def numeric(**options):
    return sw.parallel_env(**{"interface": "numeric", **SMALL, **options})


def lively(batch, rng):
    """Builders that now and then do anything else that is permitted."""
    routine, random = build_and_wander(batch, rng), act_at_random(batch, rng)
    return np.where(rng.random((len(routine), 1)) < 0.25, random, routine)


def play(env, seed=1, choose=lively):
    """Yields the observations and rewards of each step of one episode."""
    seen, _ = env.reset(seed=seed)
    rng = np.random.default_rng(seed)
    while env.agents:
        actions = choose(layout.batch(list(seen.values())), rng)
        seen, rewards, *_ = env.step(dict(zip(env.agents, actions, strict=True)))
        yield seen, rewards


def finish(env, seed=1, choose=lively):
    """Each agent's return."""
    return np.sum([list(rewards.values()) for _, rewards in play(env, seed, choose)], axis=0)


def feature(observation, name):
    return observation["features"][layout.FEATURES[name]]


def permitted(observation, head):
    allowed = observation["action_mask"][layout.MASKS[head]]
    return {choice for choice, legal in zip(layout.CHOICES[head], allowed, strict=True) if legal}


class Hand:
    """Plays `agent_0` by the names of its choices."""

    def __init__(self, seed=1, **options):
        self.env = numeric(**{"n_agents": 1, "max_cycles": 5000, **options})
        self.everyone, _ = self.env.reset(seed=seed)
        self.earned = 0.0

    @property
    def seen(self):
        return self.everyone["agent_0"]

    def step(self, actions):
        self.everyone, rewards, *_ = self.env.step(actions)
        self.earned += rewards["agent_0"]

    def do(self, verb, agent="agent_0", **choices):
        """Whether the action succeeded, once it has run to its end."""
        self.step({agent: layout.action(verb, **choices)})
        while feature(self.everyone[agent], "busy"):
            self.step({})
        return not feature(self.everyone[agent], "failed")

    def until(self, verb):
        """Follow the builders' routine up to the point where it would use this verb."""
        rng = np.random.default_rng(self.env.tick)
        while True:
            (action,) = build_and_wander(layout.batch([self.seen]), rng)
            if layout.CHOICES["verb"][action[0]] == verb:
                return
            self.step({"agent_0": action})
