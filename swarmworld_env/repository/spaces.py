"""The plans that one agent may send."""

from typing import Any

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import ValidatedSpace, parse_as, schema_of_verbs
from swarmworld_env.repository.actions import ACTIONS, RepositoryPlan
from swarmworld_env.repository.board import GOAL
from swarmworld_env.repository.view import Briefing

_SAMPLED_WORDS = (GOAL, "last", ".", "test", "agent_0", "agent_1")


class RepositoryPlanSpace(ValidatedSpace):
    """What the mode, the treatment or the agent's station removes is absent from it."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__()
        self.verbs, self._limit = briefing.verbs, briefing.plan_limit

    def validate(self, x: Any) -> RepositoryPlan:
        plan = parse_as(RepositoryPlan, x)
        if len(plan.plan) > self._limit:
            raise InputError(f"invalid plan: has {len(plan.plan)} actions, past the limit of {self._limit}")
        for position, action in enumerate(plan.plan):
            if action.verb not in self.verbs:
                raise InputError(
                    f"invalid plan: plan[{position}]: you may not {echo(action.verb)}; "
                    f"choose from {', '.join(self.verbs)}"
                )
        return plan

    def sample(self, mask: Any = None, probability: Any = None) -> RepositoryPlan:
        actions = []
        for verb in self.np_random.choice(self.verbs, self.np_random.integers(self._limit) + 1).tolist():
            action: dict[str, Any] = {"verb": verb}
            for name, field in ACTIONS[verb].model_fields.items():
                if field.is_required():
                    word = str(self.np_random.choice(_SAMPLED_WORDS))
                    action[name] = word if field.annotation is str else [word]
            actions.append(action)
        return self.validate({"plan": actions})

    def json_schema(self) -> dict[str, Any]:
        return schema_of_verbs(RepositoryPlan, ACTIONS, self.verbs, self._limit)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RepositoryPlanSpace) and repr(other) == repr(self)

    def __repr__(self) -> str:
        return f"RepositoryPlanSpace(at most {self._limit} of: {', '.join(self.verbs)})"
