"""The policy: one call for each decision."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

from swarmworld_env.actions import Decision
from swarmworld_env.errors import Halted, InputError, Unstarted
from swarmworld_env.policies.imports import load
from swarmworld_env.policies.llm.answers import Answer, Usage
from swarmworld_env.policies.llm.coordinator import Coordinator
from swarmworld_env.policies.llm.dialogue import Dialogue, Prompt
from swarmworld_env.policies.llm.journal import Key
from swarmworld_env.policies.llm.limits import Share
from swarmworld_env.policies.llm.options import LLMOptions


class _Question(NamedTuple):
    view: Any
    key: Key
    prompt: Prompt
    call: Future[Answer]


def dialogue_of(options: LLMOptions) -> Dialogue:
    """The dialogue that the options name, or else the lattice world's."""
    if isinstance(options.dialogue, Dialogue):
        return options.dialogue
    if options.dialogue is None:
        from swarmworld_env.policies.llm.lattice import LatticeDialogue

        return LatticeDialogue.of(options)
    dialogue = load(options.dialogue, "dialogue")()
    if not isinstance(dialogue, Dialogue):
        raise InputError(f"{options.dialogue} should be a subclass of swarmworld_env.policies.llm.Dialogue")
    return dialogue


class LLMPolicy:
    """Asks a model for each due agent's plan. Keyword options are those of `LLMOptions`.

    Policies that share a `coordinator` share its model, limits and journal, where `cell` and `trial` keep
    their answers apart. `act` raises Halted when it cannot get every answer; the world then stays as it is.
    """

    keeps_agents_apart = True

    def __init__(
        self,
        model: str | None = None,
        *,
        coordinator: Coordinator | None = None,
        cell: str = "",
        trial: int = 0,
        **options: Any,
    ) -> None:
        options |= {"model": model} if model is not None else {}
        if coordinator and options.keys() - {"dialogue"}:
            raise InputError("a policy that shares a coordinator takes its options from it, but for dialogue")
        self.options = LLMOptions.of(**(dict(coordinator.options) if coordinator else {}) | options)
        self.dialogue = dialogue_of(self.options)
        self.coordinator = coordinator or Coordinator(self.options)
        self._owns_coordinator, self._cell, self._trial = coordinator is None, cell, trial
        self._episodes = 0
        self.reset()

    @staticmethod
    def identify(options: Mapping[str, Any]) -> dict[str, Any]:
        return LLMOptions.of(**options).identity()

    def reset(self, seed: int | None = None) -> None:
        """With a journal on disk, a seed that it holds is replayed. Without one, each episode is new."""
        self._episodes += 1
        self._episode = f"{self._cell}/{seed}" + ("" if self.options.journal else f"/{self._episodes}")
        self._usage, self._failed = Usage(), 0

    def act(self, observations: Mapping[str, Any]) -> dict[str, Decision]:
        if self._owns_coordinator:
            self.coordinator.resume()
        try:
            questions = self._ask(observations)
            # Answers are read in the agents' order, so the order of their arrival changes nothing.
            decisions = {agent: self._decide(question) for agent, question in questions.items()}
        except BaseException as error:
            self.coordinator.stop(f"the policy was stopped by {error!r}")  # an earlier stop keeps its reason
            if isinstance(error, Halted):
                self.coordinator.drain()
                if self._owns_coordinator and not self.coordinator.spent.calls:
                    raise Unstarted(str(error)) from None
            raise
        for decision in decisions.values():
            self._usage = self._usage.plus(Usage(**decision.metadata["usage"]))
            self._failed += decision.failure is not None
        return decisions

    def anticipate(self, observations: Mapping[str, Any]) -> None:
        """Start the calls for observations that `act` will be given later."""
        self._ask(observations)

    def _ask(self, observations: Mapping[str, Any]) -> dict[str, _Question]:
        questions = {}
        for index, (agent, seen) in enumerate(observations.items()):
            if seen["due"]:
                view = seen["view"]
                prompt = self.dialogue.prompt(view)
                key = self.coordinator.key(self._episode, self._trial, agent, view.tick, prompt)
                share = Share(index, len(observations)) if self.dialogue.isolated(view) else None
                questions[agent] = _Question(view, key, prompt, self.coordinator.ask(key, prompt, share))
        return questions

    def _decide(self, question: _Question) -> Decision:
        answer = question.call.result()
        plan, failure = None, answer.fault
        if failure is None:
            try:
                plan = self.dialogue.parse(question.view, answer.text)
            except InputError as error:
                failure = str(error)
        self.coordinator.note(question.key, answer, failure)
        metadata = {
            "raw_output": answer.text,
            "finish_reason": answer.finish_reason,
            "refusal": answer.refusal,
            "usage": answer.usage._asdict(),
            "parameters": answer.parameters,
            "served_by": answer.served_by,
            "prompt_hash": question.prompt.hash,
            "schema_hash": question.prompt.schema_hash,
        }
        return Decision(plan, failure, metadata)

    def describe(self) -> dict[str, Any]:
        return self.options.identity()

    def usage(self) -> dict[str, Any]:
        """This episode's totals, whether its answers were paid for now or in an earlier attempt."""
        return self._usage._asdict() | {
            "cost": self._usage.cost(self.options),
            "failed_decisions": self._failed,
            "failed_share": self._failed / max(1, self._usage.calls),
        }

    def close(self) -> None:
        """Wait for calls in flight and release the journal, unless they are a shared coordinator's."""
        if self._owns_coordinator:
            self.coordinator.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
