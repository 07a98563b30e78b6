"""Studies: a matrix of episodes, run resumably, and compared seed by seed."""

from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.evaluation.study.dispatch import Progress
from swarmworld_env.evaluation.study.folder import is_study
from swarmworld_env.evaluation.study.release import Release, export_study
from swarmworld_env.evaluation.study.running import run_study
from swarmworld_env.evaluation.study.statistics import PairedEffect, paired_effect
from swarmworld_env.evaluation.study.stored import StoredStudy, open_study
from swarmworld_env.evaluation.study.verification import verify_study

__all__ = [
    "Cell",
    "PairedEffect",
    "Progress",
    "Release",
    "StoredStudy",
    "Study",
    "export_study",
    "is_study",
    "open_study",
    "paired_effect",
    "run_study",
    "verify_study",
]
