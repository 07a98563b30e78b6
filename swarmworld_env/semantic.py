"""The semantic interface: views in, plans out."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from swarmworld_env.actions import Action, Decision, Plan, ResearchState
from swarmworld_env.briefing import brief
from swarmworld_env.config import Config
from swarmworld_env.encoding import Encoder, parse_plan
from swarmworld_env.engine.codes import NONE
from swarmworld_env.engine.schedule import action_id, submit
from swarmworld_env.engine.schema import Array
from swarmworld_env.environment import ByAgent, SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.scenarios import Scenario
from swarmworld_env.spaces import PlanSpace, ViewSpace
from swarmworld_env.view import View

_WAIT = Plan(plan=())


class SemanticSwarmWorld(SwarmWorld):
    """An observation is `{"due": 0 or 1, "view": View or None}`; an action a plan, `Decision` or None."""

    def __init__(self, config: Config, scenario: Scenario | None = None) -> None:
        super().__init__(config, scenario)
        self.briefing = brief(self.scenario, self.settings)
        self.last_decisions: dict[str, Decision] = {}
        """The latest step's decisions, each with its validated `Plan` or its failure."""
        self._observation_space = spaces.Dict(due=spaces.Discrete(2), view=ViewSpace())
        self._action_spaces: dict[str, PlanSpace] = {}
        self._due_at: dict[int, list[str]] = defaultdict(list)
        for agent, index in self._indices.items():
            self._due_at[self.settings.phase(index)].append(agent)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observation_space

    def action_space(self, agent: str) -> PlanSpace:
        if agent not in self._action_spaces:
            self._check_agents({agent: None})
            self._action_spaces[agent] = PlanSpace(self.scenario, self.settings)
        return self._action_spaces[agent]

    @property
    def due_agents(self) -> list[str]:
        return list(self._due_at.get(self.tick % self.config.macroturn, ())) if self.agents else []

    def _begin(self) -> None:
        self.last_decisions = {}
        self._encoder = Encoder(self.scenario, self.settings)
        self._plans: dict[str, tuple[Action, ...]] = {}
        self._research: dict[str, ResearchState] = {}
        self._errors: dict[str, str | None] = {}
        self._walkable: Array | None = None

    def _advance(self, actions: Mapping[str, Any]) -> None:
        self._submit(actions)
        self._simulation.advance()

    def _submit(self, actions: Mapping[str, Any]) -> None:
        self._check_agents(actions)
        decided = {agent: actions[agent] for agent in self.due_agents if actions.get(agent) is not None}
        judged = {agent: self._judge(sent) for agent, sent in decided.items()}
        self.last_decisions = {agent: decision for agent, (decision, _) in judged.items()}
        for agent, (decision, rows) in judged.items():
            self._queue(agent, decision, rows)
        self._decisions["decisions"] += len(decided)
        if len(actions) > len(decided):
            self._decisions["ignored_actions"] += sum(sent is not None for sent in actions.values()) - len(
                decided
            )

    def _judge(self, sent: object) -> tuple[Decision, Array | None]:
        decision = sent if isinstance(sent, Decision) else Decision(sent)
        if decision.failure is not None:
            return Decision(None, str(decision.failure), decision.metadata), None
        try:
            plan = parse_plan(decision.plan)
            return Decision(plan, None, decision.metadata), self._encoder.encode(plan)
        except InputError as error:
            return Decision(None, str(error), decision.metadata), None

    def _queue(self, agent: str, decision: Decision, rows: Array | None) -> None:
        """A failed decision queues nothing in place of the old plan, so the agent waits."""
        index, simulation = self._indices[agent], self._simulation
        plan: Plan = decision.plan or _WAIT
        submit(
            simulation.worlds, *simulation.place(index), self._encoder.encode(plan) if rows is None else rows
        )
        self._errors[agent] = decision.failure
        self._decisions["failed_decisions"] += rows is None
        self._plans[agent] = plan.plan
        if plan.research_state is not None:
            self._research[agent] = plan.research_state
        first = action_id(index, simulation.tick // self.config.macroturn * self.config.plan_limit)
        for code, action in enumerate(plan.plan, first):
            fields = action.__dict__
            if written := fields.get("text") or fields.get("design") or fields.get("recipe"):
                self._records.authored[code] = written

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        observations: ByAgent = {agent: {"due": 0, "view": None} for agent in self.possible_agents}
        infos: ByAgent = {agent: {} for agent in self.possible_agents}
        interval = self.config.disturbance_interval
        if interval and (self.tick - 1) % interval == 0:
            self._walkable = None
        for agent in self.due_agents:
            observations[agent] = {"due": 1, "view": self._view(agent)}
        for agent, decision in self.last_decisions.items():
            if decision.failure is not None:
                infos[agent]["failed_decision"] = decision.failure
        return observations, infos

    def _view(self, agent: str) -> View:
        index = self._indices[agent]
        if self._walkable is None:
            # Agents cannot change terrain, so it is the same in every member's world.
            walkable = self.simulation.tables["cells"]["region"][0] != NONE
            self._walkable = np.frombuffer(walkable.tobytes(), bool).reshape(self.config.height, -1)
        return View(
            self._records.readers[self.simulation.place(index)[0]],
            index,
            self.briefing,
            self._walkable,
            self._plans.get(agent, ()),
            self._research.get(agent),
            self._errors.get(agent),
        )
