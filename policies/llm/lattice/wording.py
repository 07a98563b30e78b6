"""A view's records as short lines, in the scenario's labels. All that agents wrote is quoted."""

from collections.abc import Iterable

from swarmworld_env.briefing import Briefing
from swarmworld_env.encoding import SHORT_ID
from swarmworld_env.policies.llm.dialogue import quote
from swarmworld_env.records.designs import DESIGN_TEXTS, Geometry, Recipe
from swarmworld_env.records.entries import Attempt, Evidence, Lesson, Message, Publication, Services, Task
from swarmworld_env.scenarios import FIELD_ROLES
from swarmworld_env.view_parts import Artifact, Batch


def number(value: float, digits: int = 2) -> str:
    """For readings. A held mass is exact, and is printed whole so that it is never rounded up."""
    return f"{round(value, digits):g}"


def masses(held: dict[str, float]) -> str:
    return ", ".join(f"{resource} {mass}" for resource, mass in held.items()) or "nothing"


def recipe(made: Recipe) -> str:
    inputs = " + ".join(f"{part.resource} {part.mass}" for part in made.inputs)
    steps = " > ".join(f"{step.operation} {step.intensity}" for step in made.steps)
    texts = filter(None, [made.output_form, *(made.design_principles or ())])
    return " ".join([f"{inputs}; {steps}", *map(quote, texts)])


def geometry(shape: Geometry) -> str:
    """In the order of the catalogue's geometry parameters."""
    return f"geometry [{' '.join(number(value, 3) for value in vars(shape).values())}]"


def batch(held: Batch) -> str:
    stage = f"{held.steps_done} steps done, next {held.next_operation}" if held.next_operation else "finished"
    tested = "tested" if held.tested else "untested"
    return f"{held.id}: mass {held.mass}, {stage}, {tested}; recipe {recipe(held.recipe)}"


def attempt(made: Attempt) -> str:
    result = ("" if made.reason == "done" else f": {made.reason}") if made.ok else f" FAILED: {made.reason}"
    products = dict.fromkeys(filter(None, [made.subject, made.evidence and made.evidence.id]))
    return f"t{made.tick} {made.verb} at ({made.x},{made.y}){result}" + "".join(f" [{id}]" for id in products)


def note(record: Message | Publication | Lesson | Task) -> str:
    line = f"{record.id} from {record.author}, t{record.tick}"
    if isinstance(record, Message):
        line += f" at ({record.x},{record.y})" + " to you" * bool(record.to)
        line += f", answering {record.reply_to}" * bool(record.reply_to)
    if isinstance(record, Publication | Lesson):
        line += f", with {' '.join(one.id for one in record.evidence)}"
    return line if isinstance(record, Lesson) else f"{line}: {quote(record.text)}"


class Wording:
    def __init__(self, briefing: Briefing) -> None:
        fields = {field.id: field.name for field in briefing.fields}
        roles = {role: fields[field] for role, field in FIELD_ROLES.items()}
        self.labels = fields | roles | dict(briefing.properties) | dict(briefing.services)
        """By the engine's name of a field, a property or a service."""
        self._utility_gate = briefing.utility_gate

    def readings(self, values: Iterable[tuple[str, float]], digits: int = 2) -> str:
        return ", ".join(f"{self.labels[name]} {number(value, digits)}" for name, value in values)

    def services(self, supplied: Services) -> str:
        shown = [(name, value) for name, value in supplied._asdict().items() if round(value, 3)]
        return self.readings(shown, 3) or "no service"

    def artifact(self, seen: Artifact) -> str:
        state = (
            f"{name} {number(getattr(seen, name))}"
            for name in ("health", "maturity", "water", "reserve", "opening")
        )
        control = "programmed" if seen.programmed else "no controller"
        return (
            f"{seen.id} at ({seen.x},{seen.y}) by {seen.builder}, {control}: "
            f"{self.services(seen.services)}; {', '.join(state)}; {geometry(seen.geometry)}"
        )

    def evidence(self, found: Evidence) -> tuple[str, ...]:
        """Its line, then its program's, which other evidence may share."""
        subject = found.artifact or found.batch
        link = "on" if found.kind == "installation" else "of"
        head = f"{found.id}: {found.kind}{f' {link} {subject}' * bool(subject)} by {found.author}"
        parts = [f"{head}, t{found.tick} at ({found.x},{found.y})"]
        if found.conditions:
            lying = f", {found.resource} {number(found.mass or 0)}" * bool(found.resource)
            parts.append(f"{found.terrain}{lying}, {self.readings(found.conditions._asdict().items())}")
        if found.properties:
            low = " (too low for an invention)" * ((found.utility or 0) < self._utility_gate)
            grades = (
                f"utility {number(found.utility or 0, 3)}{low}, mass kept {number(found.yield_fraction or 0)}"
            )
            parts.append(f"{grades}, {self.readings(found.properties._asdict().items())}")
        if found.services:
            state = f"health {number(found.health or 0)}, maturity {number(found.maturity or 0)}"
            parts.append(f"{self.services(found.services)}, {state}")
        if found.recipe:
            parts.append(f"recipe {recipe(found.recipe)}")
        if found.geometry:
            parts.append(geometry(found.geometry))
        if found.design and (texts := [text for key in DESIGN_TEXTS if (text := getattr(found.design, key))]):
            parts.append(f"design {' '.join(map(quote, texts))}")
        if not found.program:
            return ("; ".join(parts),)
        program = f"program {found.program.id[:SHORT_ID]}"
        parts.append(program + (f", forked from {found.forked_from[:SHORT_ID]}" if found.forked_from else ""))
        return "; ".join(parts), f"{program}: {'; '.join(found.program.lines)}"
