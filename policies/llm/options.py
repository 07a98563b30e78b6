"""The options of an LLM policy. None of them holds the key."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from swarmworld_env.documents import decode, read_bytes, validate
from swarmworld_env.policies.llm.dialogue import Dialogue, digest

Price = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0)]
Rate = Annotated[float, Field(gt=0)]
_OURS = {"model", "messages", "response_format", "max_tokens", "max_completion_tokens", "stream", "n"}


class LLMOptions(BaseModel):
    """Validates the keyword options of `LLMPolicy` and the flags of the same names."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        arbitrary_types_allowed=True,
        str_strip_whitespace=True,
    )

    model: str = Field(min_length=1, description="The model's name on the server.")
    temperature: Price | None = Field(None, description="Sent only if given.")
    reasoning_effort: str | None = Field(None, description="Sent only if given.")
    max_output_tokens: int = Field(4096, ge=16, description="Longest answer, reasoning included.")
    extra_body: dict[str, JsonValue] = Field({}, description="Further fields for each request.")

    context_chars: int = Field(60_000, ge=1000, description="Most characters in a prompt's changing part.")
    recall_chars: Count = Field(
        7000, description="How many of those the built-in retrieval spends on records."
    )
    prompt: Path | None = Field(None, description="A template that replaces the system prompt.")
    retrieval: str | Callable[..., Any] | None = Field(
        None, description="module:function that ranks records."
    )
    dialogue: str | Dialogue | None = Field(None, description="module:Class that words and reads everything.")

    base_url: str | None = Field(
        None, description="An OpenAI-compatible server, such as http://localhost:8000/v1."
    )
    api_key_env: str = Field("OPENAI_API_KEY", description="The environment variable that holds the key.")
    token_parameter: Literal["max_tokens", "max_completion_tokens"] | None = Field(
        None, description="The server's name for the longest answer. By default it follows from the model."
    )
    cache_breakpoint: bool | None = Field(
        None, description="Mark the end of the stable text. By default, for gpt-5.6 and later."
    )
    concurrency: int = Field(16, ge=1, le=1000, description="Most calls in flight.")
    requests_per_minute: Rate | None = Field(None, description="Most requests in a minute.")
    tokens_per_minute: Rate | None = Field(None, description="Most tokens in a minute, by estimate.")
    timeout: Rate = Field(300, description="Seconds to wait for one answer.")
    patience: Price = Field(600, description="Seconds to keep retrying through an outage.")
    probe: bool = Field(True, description="Check the server with one call before a study.")
    journal: Path | None = Field(None, description="The file that keeps every answer.")

    max_calls: Count | None = Field(None, description="Most calls, those in the journal included.")
    max_total_tokens: Count | None = Field(None, description="Most tokens, in and out, likewise.")
    max_cost: Price | None = Field(None, description="Most money, at the prices given, likewise.")
    input_price: Price | None = Field(None, description="For a million input tokens.")
    output_price: Price | None = Field(None, description="For a million output tokens.")
    cached_price: Price | None = Field(None, description="For a million read from the cache, if it differs.")
    cache_write_price: Price | None = Field(None, description="For a million written to it, if it differs.")
    max_failed_share: Price = Field(0.5, le=1, description="Stop when more of the latest decisions fail.")

    @classmethod
    def of(cls, **options: Any) -> Self:
        return validate(cls, options, "llm options")

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("should be a whole address, such as http://localhost:8000/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("should hold no login or query; the key is read from the environment")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("should be the name of a variable, such as OPENAI_API_KEY, and not the key")
        return name

    @field_validator("extra_body")
    @classmethod
    def _only_adds(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := sorted(_OURS & body.keys()):
            raise ValueError(f"cannot set {taken[0]}, on which the policy relies")
        return body

    @model_validator(mode="after")
    def _priced(self) -> Self:
        money = self.max_cost, self.input_price, self.output_price, self.cached_price, self.cache_write_price
        if None in (self.input_price, self.output_price) and any(one is not None for one in money):
            raise ValueError("counting money needs both input_price and output_price, per million tokens")
        return self

    def template(self) -> str | None:
        return (
            decode(read_bytes(self.prompt), str(self.prompt)).replace("\r\n", "\n") if self.prompt else None
        )

    def sampling(self) -> dict[str, Any]:
        """What shapes an answer, besides the prompt."""
        names = {"model", "temperature", "reasoning_effort", "max_output_tokens", "extra_body"}
        return self.model_dump(include=names)

    def identity(self) -> dict[str, Any]:
        """What is part of an experiment. The rest may change between one attempt at a run and the next."""
        return self.sampling() | {
            "context_chars": self.context_chars,
            "recall_chars": self.recall_chars,
            "prompt": self.prompt and digest(self.template()),
            "retrieval": _name(self.retrieval),
            "dialogue": _name(self.dialogue),
        }


def _name(code: Any) -> str | None:
    if code is None or isinstance(code, str):
        return code
    return f"{code.__module__}:{getattr(code, '__qualname__', type(code).__qualname__)}"
