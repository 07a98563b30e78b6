"""A baseline that learns: it gathers, tests, builds, measures, and varies what worked."""

from random import Random

from swarmworld_env.policies.base import Mind, PerAgentPolicy
from swarmworld_env.policies.heuristic.dispatch import Dispatcher
from swarmworld_env.policies.heuristic.researcher import Researcher
from swarmworld_env.view import View

__all__ = ["HeuristicPolicy"]


class HeuristicPolicy(PerAgentPolicy):
    """Identical agents that know no formula and no recipe, and use every channel that they are allowed."""

    def new_mind(self, view: View, rng: Random) -> Mind:
        return Dispatcher(Researcher(view.briefing, rng))
