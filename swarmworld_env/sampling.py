"""Random plans that pass the schema."""

from random import Random
from typing import Any

from swarmworld_env.actions import ACTIONS
from swarmworld_env.briefing import Briefing
from swarmworld_env.engine.traits import MAX_AREA, MAX_LAYERS, MIN_AREA
from swarmworld_env.records.designs import DESIGN_TEXTS
from swarmworld_env.records.programs import FORMS, OPS
from swarmworld_env.scenarios import GEOMETRY

_REQUIRED = {
    verb: [key for key, field in model.model_fields.items() if field.is_required()]
    for verb, model in ACTIONS.items()
}
_REQUIRED["build"].append("program")


class PlanSampler:
    """Draws each argument on its own, knowing only the briefing. So most actions fail inside the world."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing

    def plan(self, rng: Random) -> dict[str, Any]:
        verbs = rng.choices(self.briefing.verbs, k=rng.randint(1, self.briefing.plan_limit))
        return {"plan": [self.action(rng, verb) for verb in verbs]}

    def action(self, rng: Random, verb: str) -> dict[str, Any]:
        return {"verb": verb, **{key: self._argument(rng, key) for key in _REQUIRED[verb]}}

    def _argument(self, rng: Random, key: str) -> Any:
        match key:
            case "direction":
                return rng.choice(("north", "east", "south", "west"))
            case "x" | "y":
                return rng.randrange(self.briefing.width if key == "x" else self.briefing.height)
            case "amount":
                return round(rng.uniform(0.1, 2.0), 2)
            case "resource":
                return rng.choice(self.briefing.resources).id
            case "recipe":
                return self.recipe(rng)
            case "design":
                return self.design(rng)
            case "program":
                return self.program(rng)
            case "text":
                return f"note {rng.randrange(1000)}"
            case "to":
                return f"agent_{rng.randrange(10)}"
            case "evidence" | "publications":
                return ["last", "last"]
        return "last"

    def recipe(self, rng: Random) -> dict[str, Any]:
        resources = rng.sample(self.briefing.resources, rng.randint(1, 3))
        operations = rng.choices(self.briefing.operations, k=rng.randint(1, 4))
        return {
            "inputs": [{"resource": one.id, "mass": self._argument(rng, "amount")} for one in resources],
            "steps": [{"operation": one.id, "intensity": round(rng.random(), 2)} for one in operations],
        }

    def design(self, rng: Random) -> dict[str, Any]:
        geometry = {channel: round(rng.random(), 2) for channel in GEOMETRY}
        geometry |= {
            "layers": rng.randint(1, MAX_LAYERS),
            "surface_area": round(rng.uniform(MIN_AREA, MAX_AREA), 2),
        }
        return {**dict.fromkeys(DESIGN_TEXTS, "drawn at random"), "geometry": geometry}

    def program(self, rng: Random) -> list[str]:
        operations = [*rng.choices(OPS, k=rng.randint(1, 10)), "actuate"]
        return [" ".join([op, *(self.operand(rng, form) for form in FORMS[op].split())]) for op in operations]

    def operand(self, rng: Random, form: str) -> str:
        if form == "NUMBER":
            return f"{rng.random():.2f}"
        if form.startswith("r"):
            return f"r{rng.randrange(3)}"
        return rng.choice(self.briefing.sensors if form == "SENSOR" else self.briefing.actuators)
