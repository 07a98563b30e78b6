"""Comparing two conditions, seed by seed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.study.audit import Facts, compare
from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.evaluation.study.scores import ENDPOINTS, Key, Row, Scores, controls
from swarmworld_env.evaluation.study.statistics import PairedEffect, paired_effect

_PLACE = ("condition", "baseline", "control", "population", "checkpoint", "endpoint")
CONTRAST_COLUMNS = (*_PLACE, *(field.name for field in fields(PairedEffect)))


@dataclass(frozen=True)
class Arm:
    """One side of a contrast: a condition at a population, scored one way."""

    condition: str
    control: str
    population: int
    study_scores: Mapping[Key, Scores]
    study_facts: Mapping[Cell, Facts]

    @cached_property
    def facts(self) -> dict[Cell, Facts]:
        own = self.condition, self.population
        return {
            cell: facts
            for cell, facts in self.study_facts.items()
            if (cell.condition, cell.population) == own
        }

    @cached_property
    def trials(self) -> Counter[int]:
        """Those finished, by seed."""
        return Counter(cell.seed for cell in self.facts)

    def values(self, endpoint: str, checkpoint: int) -> dict[int, float]:
        keys = (
            Key(self.condition, self.control, self.population, cell.seed, checkpoint) for cell in self.facts
        )
        return {
            key.seed: self.study_scores[key]["endpoints", endpoint]
            for key in keys
            if key in self.study_scores
        }


def check_comparable(treated: Arm, baseline: Arm, same_policy: bool) -> str:
    """Refuses cells of different protocols. Returns a warning if their decision counts differ."""
    warning = ""
    for finding in compare([*treated.facts.items(), *baseline.facts.items()]):
        if not finding.bars_contrast:
            warning = "the compared cells made different numbers of decisions"
        elif finding.check != "policy" or same_policy:
            raise InputError(f"contrast refused: {finding}")
    return warning


def contrast(treated: Arm, baseline: Arm, endpoint: str, checkpoint: int, warning: str) -> PairedEffect:
    """Over the seeds that both sides finished."""
    ours, theirs = treated.values(endpoint, checkpoint), baseline.values(endpoint, checkpoint)
    effect = paired_effect([ours[seed] - theirs[seed] for seed in ours if seed in theirs])
    unpaired = ", ".join(map(str, sorted(ours.keys() ^ theirs.keys())))
    failed = any(facts["failed_decisions"] for arm in (treated, baseline) for facts in arm.facts.values())
    uneven = len({*treated.trials.values(), *baseline.trials.values()}) > 1
    notes = (
        effect.note,
        unpaired and f"seeds without a pair are left out: {unpaired}",
        "some seeds are means of fewer trials than others" * uneven,
        "the compared cells had failed decisions" * failed,
        warning,
    )
    return replace(effect, note="; ".join(filter(None, notes)))


def _pairs(study: Study) -> Iterator[tuple[str, str, str]]:
    """Each shared world against each isolated search, then against each later shared world."""
    shared = [name for name in study.conditions if study.contract(name).shared_world]
    isolated = [name for name in study.conditions if name not in shared]
    for index, condition in enumerate(shared):
        for baseline in isolated + shared[index + 1 :]:
            yield from ((condition, baseline, control) for control in controls(study, baseline))


def contrast_rows(study: Study, scores: Mapping[Key, Scores], facts: Mapping[Cell, Facts]) -> Iterator[Row]:
    for condition, baseline, control in _pairs(study):
        for population in study.populations:
            arms = (
                Arm(condition, "shared", population, scores, facts),
                Arm(baseline, control, population, scores, facts),
            )
            try:
                warning, refusal = check_comparable(*arms, same_policy=True), None
            except InputError as error:
                warning, refusal = "", PairedEffect(0, note=str(error))
            for tick in study.scored_ticks:
                for endpoint in ENDPOINTS:
                    place = condition, baseline, control, population, tick, endpoint
                    effect = refusal or contrast(*arms, endpoint, tick, warning)
                    yield dict(zip(_PLACE, place, strict=True)) | vars(effect)
