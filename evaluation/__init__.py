"""Scoring societies and their frozen portfolios."""

from swarmworld_env.assay import Evaluation, evaluate_frozen
from swarmworld_env.evaluation.knockout import Knockout, knockouts
from swarmworld_env.evaluation.replaying import Replay, replay, resume
from swarmworld_env.evaluation.runner import run_episode
from swarmworld_env.evaluation.stored import StoredRun, open_run
from swarmworld_env.evaluation.verification import verify_run

__all__ = [
    "Evaluation",
    "Knockout",
    "Replay",
    "StoredRun",
    "evaluate_frozen",
    "knockouts",
    "open_run",
    "replay",
    "resume",
    "run_episode",
    "verify_run",
]
