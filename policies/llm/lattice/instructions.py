"""The stable text: a template, filled from the briefing and the action models."""

from collections.abc import Iterable
from importlib.resources import files
from string import Template

import numpy as np

from swarmworld_env.actions import ACTIONS
from swarmworld_env.briefing import Briefing, Place
from swarmworld_env.documents import hint, parse_yaml
from swarmworld_env.engine.constants import MAX_INSTRUCTIONS, REGISTER_BOUND, REGISTERS
from swarmworld_env.engine.traits import full_mass
from swarmworld_env.errors import InputError
from swarmworld_env.policies.llm.lattice.wire import REPLY, wire_schema
from swarmworld_env.policies.llm.lattice.wording import Wording
from swarmworld_env.policies.llm.schemas import manual
from swarmworld_env.records.programs import FORMS

_DATA = files(__package__)
_EXAMPLE_SHAPES = (4, 1), (8, 2), (16, 4)  # layers and area


def default_template() -> str:
    return (_DATA / "prompt.md").read_text(encoding="utf-8")


def instructions(template: str, briefing: Briefing, source: str) -> str:
    values = _rules(briefing) | _controllers(briefing) | _actions(briefing)
    for name in Template(template).get_identifiers():
        if name not in values:
            raise InputError(
                f"{source}: unknown placeholder ${name}{hint(name, values)} (write $$ for a dollar)"
            )
    return Template(template).safe_substitute(values).strip()


def _rules(briefing: Briefing) -> dict[str, object]:
    numbers = {
        name: f"{value:g}" for name, value in briefing._asdict().items() if type(value) in (int, float)
    }
    edible = "metabolize" in briefing.verbs
    resources = (
        _named(one.id, one.name) + " [edible]" * (edible and one.edible) for one in briefing.resources
    )
    depots = briefing.contract.depots
    catalogue = [
        f"Resources: {', '.join(resources)}",
        f"Operations: {', '.join(_named(*one) for one in briefing.operations)}",
        "Facilities, each on one cell:",
        *(_place(one, depots) for one in briefing.facilities),
        "Terrains:",
        *(_place(one, depots) for one in briefing.terrains),
        f"Material properties, each 0 to 1: {', '.join(one.name for one in briefing.properties)}",
        f"Geometry parameters: {', '.join(_named(*one) for one in briefing.geometry)}",
    ]
    if briefing.artifact_examples:
        catalogue.append(f"Things one might build: {', '.join(briefing.artifact_examples)}")
    return {
        **numbers,
        "world": briefing.scenario,
        "story": briefing.prompt,
        "objective": briefing.objective,
        "milestones": _bullets(briefing.milestones),
        "artifact": f"artifact ({briefing.artifact_name})",
        "services": _bullets(
            f"{one.name} {_glossary(briefing)['services'][one.id]}" for one in briefing.services
        ),
        "masses": "; ".join(
            f"{layers} layers of area {area} call for {full_mass(np.array([layers, area, *[0.5] * 6])):.1f}"
            for layers, area in _EXAMPLE_SHAPES
        ),
        "catalogue": "\n".join(catalogue),
    }


def _glossary(briefing: Briefing) -> dict[str, dict[str, str]]:
    labels = Wording(briefing).labels
    return {
        topic: {name: Template(text).substitute(labels) for name, text in entries.items()}
        for topic, entries in parse_yaml((_DATA / "glossary.yaml").read_bytes(), "glossary.yaml").items()
    }


def _controllers(briefing: Briefing) -> dict[str, object]:
    glossary = _glossary(briefing)
    meanings = Wording(briefing).labels | glossary["sensors"]
    return {
        "max_instructions": MAX_INSTRUCTIONS,
        "last_register": REGISTERS - 1,
        "register_bound": f"{REGISTER_BOUND:g}",
        "instructions": "; ".join(f"{operation} {operands}" for operation, operands in FORMS.items()),
        "sensors": "Sensors, of the site, the artifact and its material: "
        + ", ".join(_named(sensor, meanings.get(sensor, sensor)) for sensor in briefing.sensors),
        "actuators": _bullets(f"{name}: {glossary['actuators'][name]}" for name in briefing.actuators),
    }


def _actions(briefing: Briefing) -> dict[str, object]:
    lines = manual(wire_schema(briefing))
    verbs = [lines.pop(ACTIONS[verb].__name__) for verb in briefing.verbs]
    if REPLY in lines:
        verbs.append('{"reply_to":text,"action":Action}' + lines.pop(REPLY).partition("}")[2])
    return {"verbs": _bullets(verbs), "parts": _bullets(f"{name} = {line}" for name, line in lines.items())}


def _named(identifier: str, name: str) -> str:
    """The label is shown only where it says more than the id."""
    same = identifier.casefold().replace("_", " ") == name.casefold().replace("_", " ")
    return identifier if same else f"{identifier} ({name})"


def _place(place: Place, depots: bool) -> str:
    uses = [*place.operations, *["testing"] * place.tests, *["depot"] * (place.workspace and depots)]
    uses += ["cannot be walked on"] * (not place.walkable)
    return f"- {_named(place.id, place.name)}" + f": {', '.join(uses)}" * bool(uses)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
