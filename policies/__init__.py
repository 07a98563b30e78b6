"""Policies: what decides for the agents."""

from swarmworld_env.actions import Decision
from swarmworld_env.policies.base import PerAgentPolicy, Policy
from swarmworld_env.policies.heuristic import HeuristicPolicy
from swarmworld_env.policies.random_plans import RandomPolicy

__all__ = ["Decision", "HeuristicPolicy", "PerAgentPolicy", "Policy", "RandomPolicy"]
