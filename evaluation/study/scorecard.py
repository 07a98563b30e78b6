"""The portfolio report: every score's mean and spread over world seeds."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from swarmworld_env.evaluation.study.design import Study
from swarmworld_env.evaluation.study.scores import ENDPOINTS, SERVICES, Key, Scores, controls


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Aggregate(_Part):
    """Over world seeds. Trials are averaged within each seed first."""

    n: int = Field(ge=0, description="World seeds scored.")
    mean: float | None = Field(description="Null with no seeds.")
    sd: float | None = Field(ge=0, description="Sample standard deviation; null with fewer than two seeds.")

    @classmethod
    def of(cls, values: Sequence[float]) -> "Aggregate":
        count = len(values)
        return cls(n=count, mean=fmean(values) if count else None, sd=stdev(values) if count > 1 else None)


class Service(_Part):
    coverage: Aggregate = Field(description="The best live value at the checkpoint.")
    held_out_auc: Aggregate = Field(description="Its mean over the assay and the evaluation seeds.")
    held_out_final: Aggregate = Field(description="Its value at the assay's end.")


class EvaluationSeed(_Part):
    seed: int
    resilience_auc: Aggregate
    final_resilience: Aggregate
    service_auc: dict[str, Aggregate]
    final_coverage: dict[str, Aggregate]


class Group(_Part):
    condition: str
    control: Literal["shared", "envelope", "pooled"] = Field(
        description="Isolated members are scored by their best (envelope), and as one (pooled), which is "
        "generous, since it has N worlds' resources."
    )
    population: int
    checkpoint: int
    seeds: list[int] = Field(description="The world seeds behind the aggregates.")
    endpoints: dict[str, Aggregate]
    services: dict[str, Service]
    evaluation_seeds: list[EvaluationSeed]


class PortfolioReport(_Part):
    """A study's scores. A cell that did not finish is left out, and never counted as zero."""

    format: Literal[1]
    status: Literal["scored", "partial", "unscored"]
    cells: int
    missing: list[str] = Field(description="Cells that failed or have not been run.")
    groups: list[Group]


def portfolio_report(study: Study, by_seed: Mapping[Key, Scores], missing: Iterable[str]) -> PortfolioReport:
    groups = []
    for condition in study.conditions:
        for control in controls(study, condition):
            for population in study.populations:
                for tick in study.scored_ticks:
                    keys = (Key(condition, control, population, seed, tick) for seed in study.seeds)
                    scored = {key.seed: by_seed[key] for key in keys if key in by_seed}
                    place = {
                        "condition": condition,
                        "control": control,
                        "population": population,
                        "checkpoint": tick,
                    }
                    groups.append(Group.model_validate(place | _aggregates(scored)))
    missing = list(missing)
    status: Literal["scored", "partial", "unscored"] = "partial" if missing else "scored"
    return PortfolioReport(
        format=1,
        status=status if by_seed else "unscored",
        cells=len(study.cells()),
        missing=missing,
        groups=groups,
    )


def _aggregates(scored: Mapping[int, Scores]) -> dict[str, object]:
    def over_seeds(*measure: str | int) -> Aggregate:
        return Aggregate.of([scores[measure] for scores in scored.values() if measure in scores])

    weather = sorted(
        {measure[1] for scores in scored.values() for measure in scores if measure[0] == "weather"}
    )
    return {
        "seeds": list(scored),
        "endpoints": {name: over_seeds("endpoints", name) for name in ENDPOINTS},
        "services": {
            name: {part: over_seeds(part, name) for part in Service.model_fields} for name in SERVICES
        },
        "evaluation_seeds": [
            {
                "seed": seed,
                **{
                    part: over_seeds("weather", seed, part) for part in ("resilience_auc", "final_resilience")
                },
                **{
                    part: {name: over_seeds("weather", seed, part, name) for name in SERVICES}
                    for part in ("service_auc", "final_coverage")
                },
            }
            for seed in weather
        ],
    }
