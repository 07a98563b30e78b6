"""Scoring societies and their frozen portfolios."""

from swarmworld_env.assay import Evaluation, evaluate_frozen

__all__ = ["Evaluation", "evaluate_frozen"]
