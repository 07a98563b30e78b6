"""Scoring a frozen candidate with no agents present. Only here do hidden facilities run."""

from dataclasses import dataclass
from statistics import fmean

from swarmworld_env.errors import InputError
from swarmworld_env.repository.config import CATEGORIES, Category, RepositoryConfig
from swarmworld_env.repository.supervision import CheckResult
from swarmworld_env.repository.workspace import Workspace


@dataclass(frozen=True)
class FrozenCandidate:
    base: str
    commit: str
    tree: str
    patch: bytes
    """For `git apply`. It is empty if nothing was integrated."""
    mbox: bytes
    """For `git am`, with a message for each integrated candidate."""


@dataclass(frozen=True)
class Evaluation:
    results: dict[str, CheckResult]
    hard_gates: bool | None
    """Whether every mandatory facility passed, the hidden ones too. None if there are none."""
    scores: dict[Category, float | None]
    """The share of each category's facilities that passed. None where there are none."""


def evaluate_frozen(config: RepositoryConfig, frozen: FrozenCandidate) -> Evaluation:
    """Apply the patch in a new clone, so that what is scored is what is delivered, and run every facility."""
    if frozen.base != config.base_commit:
        raise InputError(f"the candidate was built on {frozen.base}, not on the config's base_commit")
    with Workspace(config) as workspace:
        if workspace.clone.patched(frozen.base, frozen.patch) != frozen.tree:
            raise InputError("the patch does not give the tree that was frozen; one of them was altered")
        results = {facility.name: workspace.run(facility, frozen.tree) for facility in config.facilities}
    gates = [results[facility.name].passed for facility in config.facilities if facility.mandatory]
    scores: dict[Category, float | None] = {}
    for category in CATEGORIES:
        passed = [
            results[facility.name].passed for facility in config.facilities if facility.category == category
        ]
        scores[category] = fmean(passed) if passed else None
    return Evaluation(results, all(gates) if gates else None, scores)
