"""Agents played by a language model, on OpenAI or any compatible server."""

from swarmworld_env.policies.llm.coordinator import Coordinator
from swarmworld_env.policies.llm.dialogue import Dialogue, Prompt, quote
from swarmworld_env.policies.llm.options import LLMOptions
from swarmworld_env.policies.llm.policy import LLMPolicy
from swarmworld_env.policies.llm.schemas import manual, strict_schema

__all__ = ["Coordinator", "Dialogue", "LLMOptions", "LLMPolicy", "Prompt", "manual", "quote", "strict_schema"]
