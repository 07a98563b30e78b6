"""The answer on the wire: a `Plan`, in the form that costs a model the fewest tokens."""

from typing import Any

from swarmworld_env.actions import ACTIONS, BaseAction, Plan
from swarmworld_env.briefing import Briefing
from swarmworld_env.documents import echo, hint
from swarmworld_env.encoding import parse_plan
from swarmworld_env.errors import InputError
from swarmworld_env.lifecycle import read_json
from swarmworld_env.policies.llm.dialogue import Schema
from swarmworld_env.records.programs import parse_line
from swarmworld_env.spaces import plan_schema

REPLY = "Reply"


def wire_schema(briefing: Briefing) -> Schema:
    """The action space's schema, with descriptions, before it is made strict.

    A strict answer spells out every key, so `reply_to` moves from each action into a wrapper around one.
    """
    schema = plan_schema(briefing)
    models, properties = schema["$defs"], schema["properties"]
    properties["research_state"] = {"$ref": "#/$defs/ResearchState"}
    if "MoveTo" in models:
        for axis, size in (("x", briefing.width), ("y", briefing.height)):
            models["MoveTo"]["properties"][axis]["maximum"] = size - 1
    if briefing.contract.messaging:
        for verb in briefing.verbs:
            message = models[ACTIONS[verb].__name__]["properties"].pop("reply_to")["anyOf"][0]
        actions = properties["plan"]["items"]["anyOf"]
        models[REPLY] = {
            "type": "object",
            "properties": {"reply_to": message, "action": {"anyOf": list(actions)}},
            "description": BaseAction.model_fields["reply_to"].description,
        }
        actions.append({"$ref": f"#/$defs/{REPLY}"})
    return schema


def read_plan(answer: str, briefing: Briefing) -> Plan:
    """Raises InputError for all that the environment would refuse, whether or not the server checked it."""
    sent = read_json(answer)
    if isinstance(sent, dict) and isinstance(sent.get("plan"), list):
        sent["plan"] = list(map(_unwrapped, sent["plan"]))
    plan = parse_plan(sent)
    if len(plan.plan) > briefing.plan_limit:
        raise InputError(f"invalid plan: {len(plan.plan)} actions, past the limit of {briefing.plan_limit}")
    for place, action in enumerate(plan.plan):
        if fault := _fault(vars(action), briefing):
            raise InputError(f"invalid plan: plan[{place}]: {fault}")
    return plan


def _unwrapped(sent: Any) -> Any:
    if isinstance(sent, dict) and sent.keys() == {"reply_to", "action"} and isinstance(sent["action"], dict):
        return sent["action"] | {"reply_to": sent["reply_to"]}
    return sent


def _fault(action: dict[str, Any], briefing: Briefing) -> str | None:
    recipe = action.get("recipe")
    resources = [part.resource for part in recipe.inputs] if recipe else [action.get("resource")]
    names = {
        "verb": ([action["verb"]], briefing.verbs),
        "resource": (resources, [one.id for one in briefing.resources]),
        "operation": (
            [step.operation for step in recipe.steps] if recipe else [],
            [one.id for one in briefing.operations],
        ),
        "sensor": (
            [parse_line(line).sensor or None for line in action.get("program") or ()],
            briefing.sensors,
        ),
    }
    for kind, (used, known) in names.items():
        for name in used:
            if name is not None and name not in known:
                return f"{echo(name)} is no {kind} of this world{hint(name, known)}"
    if action["reply_to"] is not None and not briefing.contract.messaging:
        return "reply_to is not permitted in this world"
    return "a recipe names one resource twice" if len(set(resources)) < len(resources) else None
