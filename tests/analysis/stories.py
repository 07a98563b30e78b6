"""Societies that are played by script, so that every measure of them can be worked out on paper."""

import swarmworld_env as sw
from swarmworld_env.wrappers import RecordTrace
from tests.environment.stage import DESIGN, KELP, PROGRAM, SIDE, TESTER, Stage, act, go, scenario

MARKUP = "<script>alert(1)</script>"
NAME = f"=1+1 $\\frac{{$ {MARKUP}\x1b 水"
MESSAGE, PAPER = "anyone here?", "my weir works"


class Recorded(Stage):
    def __init__(self, path, n_agents, **options):
        super().__init__(n_agents, **options)
        self.env = RecordTrace(self.env, path)
        self.observations, _ = self.env.reset(seed=1)

    def construct(self, agent, cell, intensity, tested=False, claims=(), **fields):
        """Returns the outcome of the build."""
        self.make_batch(agent, intensity=intensity)
        if tested:
            self.test = self.do(go(TESTER), act("test"), agent=agent).evidence
        self.do(go(cell), agent=agent)
        build = act("build", **{"design": DESIGN, **fields})
        self.step({f"agent_{agent}": {"plan": [build], "research_state": {"evidence_ids": list(claims)}}})
        (outcome,) = self.view(agent).outcomes
        assert outcome.ok, outcome.reason
        return outcome

    def fork(self, agent, artifact, parent, rate):
        fork = act("fork_program", artifact=artifact, parent=parent, program=collecting(rate))
        return self.do(fork, agent=agent)


def collecting(rate):
    return [f"const r0 {rate}", *PROGRAM[1:]]


def weir(path):
    """Agent 0 invents, 1 only helps, 2 learns by looking, 3 is taught, and 4 reads the archive."""
    stage = Recorded(path, 5)
    stage.do(go(KELP))
    stage.do(
        go(KELP), act("harvest", amount=1.0), act("trade", to="agent_0", resource="KELP", amount=1.0), agent=1
    )
    first = stage.construct(0, (9, 9), 0.8, tested=True, design=DESIGN | {"name": NAME}, program=PROGRAM)
    stage.do(go((9, 8)), act("inspect", artifact=first.subject), agent=1)
    helped = stage.fork(1, first.subject, first.evidence.program.id, 0.02)

    stage.do(go((9, 10)), act("inspect", artifact=first.subject), agent=2)
    second = stage.construct(2, (19, 19), 0.7, parents=[first.subject], program=["const r0 0.5"])
    copied = stage.fork(2, second.subject, helped.evidence.program.id, 0.03)

    stage.do(go((19, 1)), agent=4)
    stage.do(go((10, 9)), agent=3)
    stage.do(act("teach", to="agent_3", evidence=[stage.test.id]), act("message", text=MESSAGE))
    third = stage.construct(3, (1, 19), 0.8, claims=["test_9_99"])

    stage.do(act("publish", text=PAPER, evidence=[first.evidence.id]))
    fourth = stage.construct(4, (11, 1), 0.6, program=PROGRAM)
    stage.run(32)
    stage.step({"agent_0": {"plan": [{"verb": "fly"}]}})
    stage.env.close()
    return {
        "first": first,
        "helped": helped,
        "second": second,
        "copied": copied,
        "third": third,
        "fourth": fourth,
    }


def record(path, plans, n_agents, ticks, **options):
    """Every agent is due on every tick, and `plans(agent, tick)` gives its plan or None."""
    world = {"scenario": scenario(), "width": SIDE, "height": SIDE, "macroturn": 1, **options}
    env = RecordTrace(sw.parallel_env(n_agents=n_agents, max_cycles=ticks, **world), path)
    env.reset(seed=1)
    for tick in range(ticks):
        made = {name: plans(number, tick) for number, name in enumerate(env.agents)}
        env.step({name: {"plan": plan} for name, plan in made.items() if plan})
    env.close()
    return path
