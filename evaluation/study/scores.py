"""From runs' summaries to one score for each world seed, and the tables of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from swarmworld_env import summary as episode
from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.records.entries import Services

ENDPOINTS = (*episode.ENDPOINTS, "held_out_resilience_auc")
SERVICES = Services._fields
COUNTS = ("decisions", "failed_decisions", "artifacts", "programs", "forks", "messages")
_SCORE_COLUMNS = (
    *ENDPOINTS,
    *(f"pooled_{name}" for name in ENDPOINTS),
    *(f"best_member_{name}" for name in ENDPOINTS),
    *COUNTS,
)
RESULT_COLUMNS = ("condition", "population", "seed", "checkpoint", "trials", *_SCORE_COLUMNS)
TRIAL_COLUMNS = (
    "condition",
    "population",
    "seed",
    "checkpoint",
    "trial",
    *_SCORE_COLUMNS,
    "final_state_digest",
)

Row = dict[str, Any]
Scores = dict[tuple[Any, ...], float]
"""By measure, such as ("endpoints", name) or ("weather", seed, "service_auc", service)."""


class Key(NamedTuple):
    condition: str
    control: str
    population: int
    seed: int
    checkpoint: int


def controls(study: Study, condition: str) -> tuple[str, ...]:
    """The ways in which a condition is scored."""
    return ("shared",) if study.contract(condition).shared_world else ("envelope", "pooled")


def checkpoints(summary: Mapping[str, Any]) -> dict[int, Any]:
    """A run's scores by tick, its last included."""
    return {scores["tick"]: scores for scores in summary["checkpoints"]}


def _leaves(value: Any, *path: Any) -> Iterator[tuple[tuple[Any, ...], float]]:
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from _leaves(part, *path, key)
    else:
        yield path, value


def _measures(scores: Mapping[str, Any], pooled: bool) -> Scores:
    held_out = scores["held_out"]["pooled"] if pooled else scores["held_out"]
    tree = {
        "endpoints": scores["pooled" if pooled else "endpoints"],
        "coverage": scores["pooled_coverage" if pooled else "coverage"],
        "held_out_auc": held_out["service_auc"],
        "held_out_final": held_out["final_coverage"],
        "weather": {result["seed"]: result for result in held_out["per_seed"]},
    }
    return dict(_leaves(tree))


def by_seed(study: Study, summaries: Mapping[Cell, Any]) -> dict[Key, Scores]:
    """Trials are averaged, as the assay's schedules already are: neither is a replicate."""
    trials: dict[Key, list[Scores]] = defaultdict(list)
    for cell, summary in summaries.items():
        for tick, scores in checkpoints(summary).items():
            for control in controls(study, cell.condition):
                key = Key(cell.condition, control, cell.population, cell.seed, tick)
                trials[key].append(_measures(scores, control == "pooled"))
    return {
        key: {measure: fmean(one[measure] for one in group if measure in one) for measure in group[0]}
        for key, group in trials.items()
    }


def trial_rows(summaries: Mapping[Cell, Any]) -> list[Row]:
    rows = []
    for cell, summary in summaries.items():
        for tick, scores in checkpoints(summary).items():
            row = {**vars(cell), **scores["endpoints"], **scores["counts"], "checkpoint": tick}
            row |= {f"pooled_{name}": value for name, value in scores.get("pooled", {}).items()}
            row |= {f"best_member_{name}": agent for name, agent in scores.get("best_members", {}).items()}
            row["final_state_digest"] = summary["state_digest"]
            rows.append({column: row.get(column) for column in TRIAL_COLUMNS})
    return rows


def result_rows(summaries: Mapping[Cell, Any]) -> list[Row]:
    groups: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in trial_rows(summaries):
        groups[tuple(row[column] for column in RESULT_COLUMNS[:4])].append(row)
    return [
        {
            **dict(zip(RESULT_COLUMNS, (*key, len(rows)), strict=False)),
            **{column: _over_trials([row[column] for row in rows]) for column in _SCORE_COLUMNS},
        }
        for key, rows in groups.items()
    ]


def _over_trials(values: list[Any]) -> Any:
    if len(values) == 1 or None in values:
        return values[0]
    return " ".join(values) if isinstance(values[0], str) else fmean(values)
