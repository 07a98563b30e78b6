"""Every channel is used, and what comes through it changes what an agent does."""

from collections import Counter

import pytest

import swarmworld_env as sw
from swarmworld_env.policies import HeuristicPolicy, MixedPolicy, PerAgentPolicy
from swarmworld_env.records.entries import Message
from tests.heuristic.playing import only, play, society

SOCIAL_VERBS = [
    *("message", "publish", "teach", "trade", "claim_task", "combine_design"),
    *("deposit", "withdraw", "fork_program", "inspect", "repair"),
]


class Script(PerAgentPolicy):
    """Agents whose plan is a function of the view and a random stream."""

    def __init__(self, planner):
        super().__init__()
        self.planner = planner

    def new_mind(self, view, rng):
        return type("Mind", (), {"decide": lambda _, view: {"plan": self.planner(view, rng)}})()


def test_every_social_verb_succeeds_and_requests_are_answered():
    env = society()
    assert [verb for verb in SOCIAL_VERBS if not env.summary().successes[verb]] == []
    answers = {fulfilment.id.partition("_")[2] for fulfilment in env.records.fulfilments()}
    verbs = {attempt.verb for attempt in env.records.attempts() if attempt.id.partition("_")[2] in answers}
    assert verbs == {"message", "teach", "trade"}


def test_artifacts_have_several_contributors_and_lineages_run_deep():
    records = society().records
    assert any(len(artifact.matter) > 1 for artifact in records.artifacts())
    assert any(len(artifact.labour) > 1 for artifact in records.artifacts())
    assert max(program.depth for program in records.programs()) >= 3


def varied_from_others(env):
    artifacts = env.records.artifacts()
    builders = {artifact.id: artifact.builder for artifact in artifacts}
    return sum(builders[parent] != one.builder for one in artifacts for parent in one.parents)


@pytest.mark.parametrize("channel", ["archive", "teaching", "see_artifacts"])
def test_one_channel_is_enough_for_designs_to_spread(channel):
    assert varied_from_others(play(condition=only(channel), n_agents=20)) > 0


def test_designs_do_not_spread_without_a_channel():
    assert varied_from_others(play(condition=only(), n_agents=20)) == 0


@pytest.mark.parametrize("channel", ["trade", "depots"])
def test_matter_that_changes_hands_is_built_with(channel):
    artifacts = play(condition=only(channel), n_agents=20, width=36, height=36).records.artifacts()
    assert any(set(artifact.matter) - {artifact.builder} for artifact in artifacts)


def test_agents_turn_to_the_service_that_nobody_has_claimed():
    def claim_the_rest(view, rng):
        services = [label.id for label in view.briefing.services if label.id != "remediation"]
        return [{"verb": "claim_task", "text": f"I work on {service}"} for service in services * 2]

    def share_of_remediation(planner):
        env = play(MixedPolicy(Script(planner), HeuristicPolicy()), condition=only("task_board"))
        functions = Counter(artifact.design.claimed_function for artifact in env.records.artifacts())
        return functions["remediation"] / functions.total()

    assert share_of_remediation(claim_the_rest) > 1.5 * share_of_remediation(lambda view, rng: [])


def test_an_agent_goes_where_it_is_told_that_a_station_is():
    def visited(told):
        env, policy = sw.parallel_env(n_agents=1, max_cycles=400), HeuristicPolicy()
        observations, _ = env.reset(seed=1)
        view = observations["agent_0"]["view"]
        x, y = next(cell[:2] for cell in view.cells if cell.walkable and not (cell.facility or cell.resource))
        text = "; ".join(f"facility {place.id} at {x},{y}" for place in view.briefing.facilities[:1])
        if told:
            view.inbox = (Message("message_1_0", "agent_1", 0, x, y, text, None, None),)
        while env.agents:
            observations, *_ = env.step(policy.act(observations))
        return [(one.x, one.y) == (x, y) for one in env.records.attempts() if one.verb == "process"]

    assert visited(told=True)[0]
    assert not any(visited(told=False))


def test_it_is_not_thrown_by_what_other_policies_write_and_build():
    def babble(view, rng):
        names = [one.id for one in view.briefing.facilities + view.briefing.resources] + [
            "",
            "x at 1,1",
            "\0",
        ]
        kinds = ["resource", "facility", "terrain"]
        clauses = [
            *(
                f"{rng.choice(kinds)} {rng.choice(names)} at {rng.randrange(99)},{rng.randrange(99)}"
                for _ in "abc"
            ),
            *(f"{opening} {rng.choice(names)}" for opening in ("I need", "teach me about", "I work on")),
            "resource KELP at ²,٣; resource KELP at -1,-1; resource KELP at 99999999999,1; {}; 🌱\n",
        ]
        text = "; ".join(clauses)
        programs = [
            ["const r0 4"],
            ["actuate grow r3"] * 64,
            ["const r1 -4", "actuate heal r1", "copy r2 r1"],
        ]
        return [
            *(
                {"verb": "install_program", "artifact": artifact.id, "program": rng.choice(programs)}
                for artifact in view.artifacts[:2]
            ),
            {"verb": "inspect"},
            {"verb": "publish", "text": text, "evidence": ["last"]},
            {"verb": "claim_task", "text": text},
            {"verb": "message", "text": text},
            *({"verb": "teach", "to": other.id, "evidence": ["last"]} for other in view.agents[:1]),
            *({"verb": "move_to", "x": other.x, "y": other.y} for other in view.agents[:1]),
        ]

    summary = play(MixedPolicy(Script(babble), (HeuristicPolicy(), 3)), n_agents=40).summary()
    assert summary.counts["failed_decisions"] == 0
    assert summary.counts["artifacts"] >= 15
