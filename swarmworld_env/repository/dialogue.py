"""How `LLMPolicy` puts a repository view to a model."""

import json
import re
from importlib.resources import files
from string import Template
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from swarmworld_env.errors import InputError
from swarmworld_env.policies.llm import Dialogue, LLMOptions, manual, quote, strict_schema
from swarmworld_env.policies.llm.dialogue import Schema
from swarmworld_env.policies.llm.policy import dialogue_of
from swarmworld_env.repository.actions import RepositoryPlan
from swarmworld_env.repository.spaces import RepositoryPlanSpace
from swarmworld_env.repository.view import Briefing, RepositoryView

_LISTS = ("tasks", "commitments", "candidates", "problems", "inbox", "evidence", "outcomes")
_DURATION = re.compile(r"\b\d+(\.\d+)? ?(ms|s|seconds)\b|duration_ms:? [\d.]+")
# As in `<function f at 0x7fa4bb880180>`, which pytest may shorten to `<function f...4bb880180>`.
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-f]{6,}\b|(?<=\.\.\.)[ at]{0,4}(0?x)?[0-9a-f]{4,16}(?=>)")


def _repeatable(output: str) -> str:
    """With a check's timings or memory addresses in it, a resumed run's prompt would miss the journal."""
    return _ADDRESS.sub("<address>", _DURATION.sub("<time>", output))


def _line(value: Any) -> str:
    """JSON on one line, whatever its strings hold."""
    plain = (
        value.model_dump(mode="json", exclude_none=True)
        if isinstance(value, BaseModel)
        else to_jsonable_python(value)
    )
    text = json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else "".join(c if c.isprintable() else quote(c)[1:-1] for c in text)


class RepositoryDialogue(Dialogue):
    """`template` is the system prompt, with `$briefing`, `$manual`, `$plan_limit` and `$macroturn`."""

    def __init__(
        self,
        template: str | None = None,
        context_chars: int = LLMOptions.model_fields["context_chars"].default,
    ) -> None:
        self._template = Template(template or files(__package__).joinpath("prompt.md").read_text("utf-8"))
        self._context_chars = context_chars
        self._worded: dict[Briefing, tuple[str, Schema]] = {}

    def _wording(self, briefing: Briefing) -> tuple[str, Schema]:
        if briefing not in self._worded:
            schema = RepositoryPlanSpace(briefing).json_schema()
            text = self._template.safe_substitute(
                briefing=_line(briefing),
                manual="\n".join(manual(schema).values()),
                plan_limit=briefing.plan_limit,
                macroturn=briefing.macroturn,
            )
            self._worded[briefing] = text, strict_schema(schema)
        return self._worded[briefing]

    def stable(self, view: RepositoryView) -> str:
        return self._wording(view.briefing)[0]

    def schema(self, view: RepositoryView) -> Schema:
        return self._wording(view.briefing)[1]

    def changing(self, view: RepositoryView) -> str:
        """One JSON value a line. When there is too much, the longest list loses its oldest entries."""
        outcomes = [
            each.model_copy(update={"text": _repeatable(each.text)})
            if each.verb in ("run", "verify")
            else each
            for each in view.outcomes
        ]
        lists = {
            name: [_line(each) for each in (outcomes if name == "outcomes" else getattr(view, name))]
            for name in _LISTS
        }
        lists["neighbourhood"] = [_line(edge) for edge in reversed(view.neighbourhood.edges)]
        status = ("agent", "tick", "head", "budget_left", "last_error", "change", "research_state")
        heading = [f"{name}: {_line(getattr(view, name))}" for name in status]
        heading.append(
            f"focus: {_line(view.neighbourhood.nodes[0].id)}, {view.neighbourhood.more} neighbours not shown"
        )
        while True:
            text = "\n".join(
                [
                    *heading,
                    *(line for name, lines in lists.items() if lines for line in (f"# {name}", *lines)),
                ]
            )
            if len(text) <= self._context_chars or not any(lists.values()):
                return text[: self._context_chars]
            del max(lists.values(), key=lambda lines: (len(lines) > 1, sum(map(len, lines))))[0]

    def parse(self, view: RepositoryView, answer: str) -> RepositoryPlan:
        return RepositoryPlanSpace(view.briefing).validate(answer)

    def isolated(self, view: RepositoryView) -> bool:
        return not view.briefing.contract.shared_world


def dialogue_for(options: LLMOptions) -> Dialogue:
    """The dialogue that the options name, or else this world's."""
    if lattice_only := sorted({"retrieval", "recall_chars"} & options.model_fields_set):
        raise InputError(f"{lattice_only[0]} is for the lattice world's records; leave it out")
    if options.dialogue:
        return dialogue_of(options)
    return RepositoryDialogue(options.template(), options.context_chars)
