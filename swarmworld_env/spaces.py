"""The Gymnasium space of plans."""

import random
from typing import Any

from swarmworld_env.actions import ACTIONS, Plan
from swarmworld_env.briefing import Briefing, brief
from swarmworld_env.encoding import Encoder, parse_plan
from swarmworld_env.engine.setup import Settings
from swarmworld_env.lifecycle import ValidatedSpace, schema_of_verbs
from swarmworld_env.sampling import PlanSampler
from swarmworld_env.scenarios import Scenario


class PlanSpace(ValidatedSpace):
    """The plans that one scenario, treatment and protocol admit, as a `Plan`, a dict or JSON."""

    def __init__(self, scenario: Scenario, settings: Settings) -> None:
        super().__init__()
        self._scenario, self._settings = scenario, settings
        self._sampler = PlanSampler(brief(scenario, settings))
        self.verbs = self._sampler.briefing.verbs

    def sample(self, mask: Any = None, probability: Any = None) -> Plan:
        return parse_plan(self._sampler.plan(random.Random(self.np_random.random())))

    def validate(self, x: Any) -> Plan:
        plan = parse_plan(x)
        Encoder(self._scenario, self._settings).encode(plan)
        return plan

    def json_schema(self) -> dict[str, Any]:
        """The JSON Schema of these plans. Whatever the treatment removes is absent from it."""
        return plan_schema(self._sampler.briefing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlanSpace) and other._sampler.briefing == self._sampler.briefing

    def __repr__(self) -> str:
        return f"PlanSpace(at most {self._settings.plan_limit} of: {', '.join(self.verbs)})"


def plan_schema(briefing: Briefing) -> dict[str, Any]:
    """`PlanSpace.json_schema`, for a policy, which has only a view's briefing."""
    schema = schema_of_verbs(Plan, ACTIONS, briefing.verbs, briefing.plan_limit)
    for described in schema["$defs"].values():
        if not briefing.contract.messaging:
            described["properties"].pop("reply_to", None)
        for key, choices in (("resource", briefing.resources), ("operation", briefing.operations)):
            if key in described["properties"]:
                described["properties"][key] = {
                    "type": "string",
                    "enum": [choice.id for choice in choices],
                }
    return schema
