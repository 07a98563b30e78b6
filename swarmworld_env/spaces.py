"""Gymnasium spaces for views and plans."""

import random
from typing import Any

from gymnasium import Space

from swarmworld_env.actions import ACTIONS, Plan
from swarmworld_env.briefing import Briefing, brief
from swarmworld_env.encoding import Encoder, parse_plan
from swarmworld_env.engine.setup import Settings
from swarmworld_env.errors import InputError
from swarmworld_env.sampling import PlanSampler
from swarmworld_env.scenarios import Scenario
from swarmworld_env.view import View


class ViewSpace(Space[View | None]):
    """A `View`, or None for an agent that is not due."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> None:
        return None

    def contains(self, x: Any) -> bool:
        return x is None or isinstance(x, View)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ViewSpace)

    def __repr__(self) -> str:
        return "ViewSpace()"


class PlanSpace(Space[Plan]):
    """The plans that one scenario, treatment and protocol admit, as a `Plan`, a dict or JSON."""

    def __init__(self, scenario: Scenario, settings: Settings) -> None:
        super().__init__()
        self._scenario, self._settings = scenario, settings
        self._sampler = PlanSampler(brief(scenario, settings))
        self.verbs = self._sampler.briefing.verbs

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Plan:
        return parse_plan(self._sampler.plan(random.Random(self.np_random.random())))

    def contains(self, x: Any) -> bool:
        try:
            self.validate(x)
        except InputError:
            return False
        return True

    def validate(self, x: Any) -> Plan:
        """The plan, or an InputError that says why `step` would refuse it."""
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
    schema = Plan.model_json_schema()
    models = schema["$defs"]
    for verb, model in ACTIONS.items():
        if verb not in briefing.verbs:
            del models[model.__name__]
            continue
        described = models[model.__name__]
        described["required"] = ["verb", *described.get("required", [])]
        if not briefing.contract.messaging:
            del described["properties"]["reply_to"]
    for described in models.values():
        for key, choices in (("resource", briefing.resources), ("operation", briefing.operations)):
            if key in described["properties"]:
                described["properties"][key] = {
                    "type": "string",
                    "enum": [choice.id for choice in choices],
                }
    schema["properties"]["plan"] |= {
        "maxItems": briefing.plan_limit,
        "items": {"anyOf": [{"$ref": f"#/$defs/{ACTIONS[verb].__name__}"} for verb in briefing.verbs]},
    }
    return schema
