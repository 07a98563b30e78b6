"""What a call returns, and what it costs."""

from typing import Any, NamedTuple

from swarmworld_env.policies.llm.dialogue import Prompt
from swarmworld_env.policies.llm.options import LLMOptions

TYPICAL_BYTES_PER_TOKEN = 3.2
LEAST_BYTES_PER_TOKEN = 2


class Usage(NamedTuple):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0  # reasoning included
    cached_tokens: int = 0  # these two are parts of the input
    cache_write_tokens: int = 0
    unmetered_calls: int = 0  # the server reported no usage, so their tokens are estimates

    def plus(self, other: "Usage", times: int = 1) -> "Usage":
        return Usage(*(mine + times * theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def cost(self, prices: LLMOptions) -> float | None:
        if prices.input_price is None or prices.output_price is None:
            return None
        total = self.input_tokens * prices.input_price + self.output_tokens * prices.output_price
        special = (
            (self.cached_tokens, prices.cached_price),
            (self.cache_write_tokens, prices.cache_write_price),
        )
        total += sum(tokens * (price - prices.input_price) for tokens, price in special if price is not None)
        return total / 1e6


def worst_case(prompt: Prompt, options: LLMOptions) -> Usage:
    """What is set aside for a call until its real usage is known."""
    tokens = prompt.bytes // LEAST_BYTES_PER_TOKEN
    writing_costs_more = (options.cache_write_price or 0) > (options.input_price or 0)
    return Usage(1, tokens, options.max_output_tokens, 0, tokens * writing_costs_more)


class Answer(NamedTuple):
    text: str
    finish_reason: str | None
    refusal: str | None
    usage: Usage
    parameters: dict[str, Any]  # as sent, without the messages and the schema
    served_by: str | None  # the model, as the server names it

    @property
    def fault(self) -> str | None:
        """Why the text is not worth parsing, if it is not."""
        if self.refusal or self.finish_reason == "content_filter":
            return "the model refused to answer"
        if self.finish_reason == "length":
            return "the answer was cut off at the limit on output tokens"
        return None if self.text.strip() else "the answer was empty"
