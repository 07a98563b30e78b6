"""The built-in dialogue."""

from typing import NamedTuple, Self

from swarmworld_env.actions import Plan
from swarmworld_env.briefing import Briefing
from swarmworld_env.errors import InputError
from swarmworld_env.policies.imports import load
from swarmworld_env.policies.llm.dialogue import Dialogue, Schema
from swarmworld_env.policies.llm.lattice.instructions import default_template, instructions
from swarmworld_env.policies.llm.lattice.report import Reporter
from swarmworld_env.policies.llm.lattice.retrieval import Relevance, Retrieval
from swarmworld_env.policies.llm.lattice.wire import read_plan, wire_schema
from swarmworld_env.policies.llm.options import LLMOptions
from swarmworld_env.policies.llm.schemas import strict_schema
from swarmworld_env.view import View

_DEFAULTS = {name: field.default for name, field in LLMOptions.model_fields.items()}


class _World(NamedTuple):
    stable: str
    schema: Schema
    reporter: Reporter


class LatticeDialogue(Dialogue):
    """`template` is the system prompt's text, with placeholders; `source` names it in errors."""

    def __init__(
        self,
        template: str | None = None,
        retrieval: Retrieval | None = None,
        context_chars: int = _DEFAULTS["context_chars"],
        source: str = "prompt",
    ) -> None:
        self._template, self._source = default_template() if template is None else template, source
        if not self._template.strip():
            raise InputError(f"{source}: the prompt is empty")
        self._retrieval = retrieval or Relevance(_DEFAULTS["recall_chars"])
        self._context_chars = context_chars
        self._worlds: dict[Briefing, _World] = {}

    @classmethod
    def of(cls, options: LLMOptions) -> Self:
        chosen = options.retrieval or Relevance(options.recall_chars)
        retrieval = load(chosen, "retrieval") if isinstance(chosen, str) else chosen
        return cls(options.template(), retrieval, options.context_chars, str(options.prompt))

    def stable(self, view: View) -> str:
        return self._world(view.briefing).stable

    def changing(self, view: View) -> str:
        return self._world(view.briefing).reporter.report(view)

    def schema(self, view: View) -> Schema:
        return self._world(view.briefing).schema

    def parse(self, view: View, answer: str) -> Plan:
        return read_plan(answer, view.briefing)

    def isolated(self, view: View) -> bool:
        return not view.briefing.contract.shared_world

    def _world(self, briefing: Briefing) -> _World:
        if briefing not in self._worlds:
            self._worlds[briefing] = _World(
                instructions(self._template, briefing, self._source),
                strict_schema(wire_schema(briefing)),
                Reporter(briefing, self._retrieval, self._context_chars),
            )
        return self._worlds[briefing]
