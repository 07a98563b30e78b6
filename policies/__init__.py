"""Policies: what decides for the agents."""

from swarmworld_env.actions import Decision
from swarmworld_env.policies.base import PerAgentPolicy, Policy
from swarmworld_env.policies.heuristic import HeuristicPolicy
from swarmworld_env.policies.llm import LLMPolicy
from swarmworld_env.policies.mixing import MixedPolicy
from swarmworld_env.policies.random_plans import RandomPolicy
from swarmworld_env.policies.trained import ModelPolicy

__all__ = [
    "Decision",
    "HeuristicPolicy",
    "LLMPolicy",
    "MixedPolicy",
    "ModelPolicy",
    "PerAgentPolicy",
    "Policy",
    "RandomPolicy",
]
