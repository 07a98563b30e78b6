"""A second world: societies that improve a Git repository, judged only by the operator's fixed checks."""

from swarmworld_env.repository.actions import RepositoryPlan
from swarmworld_env.repository.config import ORGANISATIONS, RepositoryConfig
from swarmworld_env.repository.dialogue import RepositoryDialogue
from swarmworld_env.repository.environment import RepositoryWorld, parallel_env
from swarmworld_env.repository.evaluation import Evaluation, FrozenCandidate, evaluate_frozen
from swarmworld_env.repository.runner import compare_organisations, comparison_rows, run_society
from swarmworld_env.repository.sandbox import SandboxError
from swarmworld_env.repository.survey import SurveyPolicy
from swarmworld_env.repository.view import RepositoryView

__all__ = [
    "ORGANISATIONS",
    "Evaluation",
    "FrozenCandidate",
    "RepositoryConfig",
    "RepositoryDialogue",
    "RepositoryPlan",
    "RepositoryView",
    "RepositoryWorld",
    "SandboxError",
    "SurveyPolicy",
    "compare_organisations",
    "comparison_rows",
    "evaluate_frozen",
    "parallel_env",
    "run_society",
]
