"""All that the calling machinery needs to know of a world."""

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Schema = dict[str, Any]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def quote(text: str) -> str:
    """An agent's words as one JSON string, which can neither end early nor start a line of its own."""
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in quoted)


@dataclass(frozen=True)
class Prompt:
    stable: str
    changing: str
    schema: Schema

    @cached_property
    def hash(self) -> str:
        return digest([self.stable, self.changing])

    @cached_property
    def schema_hash(self) -> str:
        return digest(self.schema)

    @cached_property
    def stable_bytes(self) -> int:
        """With the schema, which some servers show to the model and charge for."""
        return len(self.stable.encode()) + len(json.dumps(self.schema, separators=(",", ":")))

    @property
    def bytes(self) -> int:
        return self.stable_bytes + len(self.changing.encode())


class Dialogue(ABC):
    """How a view is put to a model and its answer read. A view needs only a `tick`.

    Equal views must give equal text, or a resumed run would not find its answers in the journal.
    """

    @abstractmethod
    def stable(self, view: Any) -> str:
        """The system prompt: the same for every agent and tick, so that servers can cache it."""

    @abstractmethod
    def changing(self, view: Any) -> str:
        """The user prompt: what this agent knows now."""

    @abstractmethod
    def schema(self, view: Any) -> Schema:
        """The answer's JSON Schema, in the strict form that `strict_schema` gives."""

    @abstractmethod
    def parse(self, view: Any, answer: str) -> Any:
        """The action for the environment. An InputError makes it a failed decision."""

    def isolated(self, view: Any) -> bool:
        """Whether the agent is a member of an independent search, and so has only its share of a limit."""
        return False

    def prompt(self, view: Any) -> Prompt:
        return Prompt(self.stable(view), self.changing(view), self.schema(view))
