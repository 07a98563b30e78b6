"""Policies: what decides for the agents."""

from swarmworld_env.actions import Decision
from swarmworld_env.policies.base import PerAgentPolicy, Policy
from swarmworld_env.policies.random_plans import RandomPolicy

__all__ = ["Decision", "PerAgentPolicy", "Policy", "RandomPolicy"]
