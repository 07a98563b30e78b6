"""Whatever agents try, these hold."""

import copy
import pickle
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import swarmworld_env as sw
from swarmworld_env.sampling import PlanSampler
from tests.environment.stage import (
    DESIGN,
    KELP,
    PROGRAM,
    RECIPE,
    SIDE,
    TESTER,
    WASHER,
    act,
    assert_ledger_balances,
    go,
    scenario,
)

AGENTS = ["agent_0", "agent_1", "agent_2"]
CONDITIONS = ["full", "no-communication", "no-explicit-culture", "independent-search"]
TEXTS = {"text", "output_form", *DESIGN}
STORM = {
    "id": "storm",
    "radius": 0.8,
    "artifact_damage": 1.0,
    "field_deltas": {"water_availability": -1.5, "toxic_gas": 2, "ground_stability": 0.3},
    "resource_deltas": {"KELP": -0.3},
}
OPTIONS = {"scenario": scenario([STORM]), "n_agents": 3, "width": SIDE, "height": SIDE, "macroturn": 1}
EVERY_VERB = PlanSampler(sw.parallel_env(**OPTIONS, energy=True).briefing)
# Random actions alone would rarely get as far as an artifact, or bring agents together.
ERRANDS = [
    [go(KELP), act("harvest", amount=3), go(WASHER)],
    [go(KELP), act("harvest", amount=3), act("formulate", recipe=RECIPE), go(WASHER), act("process")],
    [go(TESTER), act("test"), go(WASHER), act("move", direction="south")],
    [act("build", design=DESIGN, program=PROGRAM)],
]


def reworded(value):
    if isinstance(value, list):
        return [reworded(item) for item in value]
    if isinstance(value, dict):
        return {key: "other words" if key in TEXTS else reworded(item) for key, item in value.items()}
    return value


class Society(RuleBasedStateMachine):
    """`twin` gets every plan with its text rewritten, and is now and then replaced by a copy of itself."""

    @initialize(condition=st.sampled_from(CONDITIONS), energy=st.booleans(), seed=st.integers(0, 99))
    def start(self, condition, energy, seed):
        options = OPTIONS | {"condition": condition, "energy": energy, "disturbance_interval": 41}
        self.env, self.twin = (sw.parallel_env(**options, max_cycles=10_000) for _ in range(2))
        self.env.reset(seed=seed)
        self.twin.reset(seed=seed)
        self.step({agent: {"plan": [*ERRANDS[1], *ERRANDS[2], *ERRANDS[3]]} for agent in AGENTS}, ticks=70)

    def step(self, actions, ticks=1):
        for _ in range(ticks):
            self.observations, _, _, _, self.infos = self.env.step(actions)
            self.twin.step(reworded(actions))
            actions = {}

    def draw(self, rng, agent, verb):
        """A random action, mostly aimed at things that exist."""
        action, view = EVERY_VERB.action(rng, verb), self.observations[agent]["view"]
        known = {
            "to": AGENTS,
            "resource": list(view.inventory),
            "artifact": [artifact.id for artifact in view.artifacts],
            "publications": [[rng.choice(view.publications).id for _ in range(2)]]
            if view.publications
            else [],
            "recipe": [RECIPE],
        }
        return action | {
            key: rng.choice(known[key]) for key in action if known.get(key) and rng.random() < 0.8
        }

    @rule(seed=st.integers(0, 2**32), ticks=st.integers(1, 30))
    def play(self, seed, ticks):
        rng, verbs, plans = Random(seed), self.env.briefing.verbs, {}
        for agent in AGENTS:
            actions = [self.draw(rng, agent, verb) for verb in rng.choices(verbs, k=7)]
            plans[agent] = {"plan": actions + rng.choice(ERRANDS)}
        self.step(plans, ticks)
        assert self.env.summary().counts["failed_decisions"] == self.twin.summary().counts["failed_decisions"]

    @rule(seed=st.integers(0, 2**32), agent=st.sampled_from(AGENTS))
    def a_failed_action_is_a_wait(self, seed, agent):
        rng = Random(seed)
        for verb in rng.sample(self.env.briefing.verbs, 4):
            waiting = copy.deepcopy(self.env)
            waiting.step({agent: {"plan": [act("wait")]}})
            self.step({agent: {"plan": [self.draw(rng, agent, verb)]}})
            if any(not outcome.ok for outcome in self.observations[agent]["view"].outcomes):
                assert self.env.state_digest() == waiting.state_digest()

    @rule(seed=st.integers(0, 2**32), agent=st.sampled_from(AGENTS))
    def a_removed_verb_is_a_failed_decision(self, seed, agent):
        for verb in sorted(set(EVERY_VERB.briefing.verbs) - set(self.env.briefing.verbs)):
            self.step({agent: {"plan": [act("inspect"), self.draw(Random(seed), agent, verb)]}})
            assert "not permitted" in self.infos[agent]["failed_decision"]
            assert self.observations[agent]["view"].outcomes == ()
            assert self.env.summary().attempts[verb] == 0

    @rule(clone=st.sampled_from([copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]))
    def replace_the_twin_by_a_copy(self, clone):
        self.twin = clone(self.twin)

    @invariant()
    def the_ledger_balances(self):
        assert_ledger_balances(self.env)

    @invariant()
    def neither_words_nor_copying_change_physics(self):
        assert self.env.state_digest() == self.twin.state_digest()

    @invariant()
    def credit_adds_up_to_the_mass_built(self):
        credit = {record.id: sum(record.matter.values()) for record in self.env.records.artifacts()}
        for artifact in self.env.freeze().artifacts:
            repairs = (credit[artifact.id] - artifact.mass) / 0.2
            assert abs(repairs - round(repairs)) < 1e-6


TestSociety = Society.TestCase
TestSociety.settings = settings(
    max_examples=25,
    stateful_step_count=12,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
