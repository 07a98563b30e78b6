"""The semantic interface: views in, plans out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from swarmworld_env.actions import Action, Plan
from swarmworld_env.briefing import brief
from swarmworld_env.config import Config
from swarmworld_env.encoding import Encoder, parse_plan
from swarmworld_env.engine.codes import NONE
from swarmworld_env.engine.schedule import action_id, submit
from swarmworld_env.engine.schema import Array
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.lifecycle import Macroturns
from swarmworld_env.scenarios import Scenario
from swarmworld_env.spaces import PlanSpace
from swarmworld_env.view import View

_WAIT = Plan(plan=())


class SemanticSwarmWorld(SwarmWorld, Macroturns):
    """An observation is `{"due": 0 or 1, "view": View or None}`; an action a plan, `Decision` or None."""

    def __init__(self, config: Config, scenario: Scenario | None = None) -> None:
        super().__init__(config, scenario)
        self.briefing = brief(self.scenario, self.settings)
        self._action_spaces: dict[str, PlanSpace] = {}
        self._schedule(View)

    def action_space(self, agent: str) -> PlanSpace:
        if agent not in self._action_spaces:
            self._check_agents({agent: None})
            self._action_spaces[agent] = PlanSpace(self.scenario, self.settings)
        return self._action_spaces[agent]

    def _begin(self) -> None:
        super()._begin()
        self._encoder = Encoder(self.scenario, self.settings)
        self._plans: dict[str, tuple[Action, ...]] = {}
        self._walkable: Array | None = None

    def _advance(self, actions: Mapping[str, Any]) -> None:
        self._submit(actions)
        interval = self.config.disturbance_interval
        if interval and self._simulation.tick % interval == 0:
            self._walkable = None
        self._simulation.advance()

    def _admit(self, agent: str, sent: object) -> tuple[Plan, Array]:
        plan = parse_plan(sent)
        return plan, self._encoder.encode(plan)

    def _queue(self, agent: str, plan: Plan | None, rows: Array | None) -> None:
        index, simulation, plan = self._indices[agent], self._simulation, plan or _WAIT
        submit(
            simulation.worlds, *simulation.place(index), self._encoder.encode(plan) if rows is None else rows
        )
        self._plans[agent] = plan.plan
        first = action_id(index, simulation.tick // self.config.macroturn * self.config.plan_limit)
        for code, action in enumerate(plan.plan, first):
            fields = action.__dict__
            if written := fields.get("text") or fields.get("design") or fields.get("recipe"):
                self._records.authored[code] = written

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
