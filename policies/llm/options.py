"""The options of an LLM policy. None of them holds the key."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from swarmworld_env.config import Real, Whole
from swarmworld_env.documents import decode, read_bytes, validate
from swarmworld_env.policies.llm.dialogue import Dialogue, digest

Amount = Annotated[Real, Field(ge=0)]
Positive = Annotated[Real, Field(gt=0)]
Count = Annotated[Whole, Field(ge=0)]
File = Annotated[Path, AfterValidator(Path.expanduser)]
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

    # What shapes an answer
    model: str = Field(min_length=1)
    temperature: Amount | None = None
    reasoning_effort: str | None = None
    max_output_tokens: Whole = Field(4096, ge=16)
    extra_body: dict[str, JsonValue] = {}

    # What the model is shown
    context_chars: Whole = Field(60_000, ge=1000)
    recall_chars: Count = 7000
    prompt: File | None = None
    retrieval: str | Callable[..., Any] | None = None
    dialogue: str | Dialogue | None = None

    # How it is reached; None follows from the model's name
    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"
    token_parameter: Literal["max_tokens", "max_completion_tokens"] | None = None
    cache_breakpoint: bool | None = None
    timeout: Positive = 300
    patience: Amount = 600
    probe: bool = True
    journal: File | None = None

    # Limits; prices are for a million tokens
    concurrency: Whole = Field(16, ge=1, le=1000)
    requests_per_minute: Positive | None = None
    tokens_per_minute: Positive | None = None
    max_calls: Count | None = None
    max_total_tokens: Count | None = None
    max_cost: Amount | None = None
    input_price: Amount | None = None
    output_price: Amount | None = None
    cached_price: Amount | None = None
    cache_write_price: Amount | None = None
    max_failed_share: Amount = Field(0.5, le=1)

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
