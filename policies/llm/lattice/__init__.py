"""The lattice world, put to a language model."""

from swarmworld_env.policies.llm.lattice.dialogue import LatticeDialogue
from swarmworld_env.policies.llm.lattice.retrieval import Record, Relevance

__all__ = ["LatticeDialogue", "Record", "Relevance"]
