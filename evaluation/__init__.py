"""Scoring societies and their frozen portfolios."""

from swarmworld_env.assay import Evaluation, evaluate_frozen
from swarmworld_env.evaluation.knockout import Knockout, knockouts
from swarmworld_env.evaluation.replaying import Replay, replay, resume
from swarmworld_env.evaluation.runner import run_episode
from swarmworld_env.evaluation.stored import StoredRun, open_run
from swarmworld_env.evaluation.study import (
    Cell,
    PairedEffect,
    StoredStudy,
    Study,
    export_study,
    open_study,
    paired_effect,
    run_study,
    verify_study,
)
from swarmworld_env.evaluation.verification import verify_run

__all__ = [
    "Cell",
    "Evaluation",
    "Knockout",
    "PairedEffect",
    "Replay",
    "StoredRun",
    "StoredStudy",
    "Study",
    "evaluate_frozen",
    "export_study",
    "knockouts",
    "open_run",
    "open_study",
    "paired_effect",
    "replay",
    "resume",
    "run_episode",
    "run_study",
    "verify_run",
    "verify_study",
]
