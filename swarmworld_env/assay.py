"""The held-out assay: a frozen portfolio, no agents, and weather that it has never met."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from swarmworld_env.documents import echo
from swarmworld_env.engine.constants import SERVICES
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import balance
from swarmworld_env.errors import InputError
from swarmworld_env.freezing import thaw_for_scoring
from swarmworld_env.lifecycle import check_seed
from swarmworld_env.portfolio import FrozenArtifact, Portfolio
from swarmworld_env.records.entries import Services, plain
from swarmworld_env.records.ids import agent_name

ASSAY_SEEDS = tuple(range(9201, 9209))
ASSAY_TICKS = 288
MAX_ASSAY_SEEDS = 1000
MAX_ASSAY_TICKS = 100_000


class SeedResult(NamedTuple):
    seed: int
    resilience_auc: float
    final_resilience: float
    service_auc: Services
    final_coverage: Services


@dataclass(frozen=True)
class Evaluation:
    """Means over the weather seeds. Under independent search, each resilience is its best member's."""

    resilience_auc: float
    final_resilience: float
    service_auc: Services
    """Of the member behind `resilience_auc`, as is `per_seed`."""
    final_coverage: Services
    """Of the member behind `final_resilience`."""
    per_seed: tuple[SeedResult, ...]
    frozen_at: int
    ticks: int
    best_members: dict[str, str] = field(default_factory=dict)
    pooled: "Evaluation | None" = None
    """All members scored as one. Generous, since it has N worlds' resources."""

    def to_dict(self) -> dict[str, Any]:
        return plain(vars(self)) | {"pooled": self.pooled and self.pooled.to_dict()}  # type: ignore[no-any-return]


def check_assay(seeds: Iterable[int], ticks: int) -> list[int]:
    """The seeds as a list, if the assay can be run with them."""
    if not isinstance(seeds, Iterable):
        raise InputError(f"seeds should be a list, such as range(9201, 9209), got {echo(seeds)}")
    checked = [check_seed(seed) for seed in islice(seeds, MAX_ASSAY_SEEDS + 1)]
    if not 1 <= len(checked) <= MAX_ASSAY_SEEDS or len(set(checked)) < len(checked):
        raise InputError(f"the assay needs 1 to {MAX_ASSAY_SEEDS:,} weather seeds, all different")
    if not isinstance(ticks, Integral) or not 1 <= ticks <= MAX_ASSAY_TICKS:
        raise InputError(f"the assay should last 1 to {MAX_ASSAY_TICKS:,} ticks, got {echo(ticks)}")
    return checked


def check_portfolio(portfolio: object) -> None:
    if not isinstance(portfolio, Portfolio):
        raise InputError(
            f"expected a portfolio, from env.freeze() or Portfolio.load(), got {echo(portfolio)}"
        )


def evaluate_frozen(
    portfolio: Portfolio, seeds: Iterable[int] = ASSAY_SEEDS, ticks: int = ASSAY_TICKS
) -> Evaluation:
    """Run copies of the frozen world with no agents, one for each weather seed, and score their coverage."""
    check_portfolio(portfolio)
    seeds = check_assay(seeds, ticks)
    if portfolio.config.contract.shared_world:
        return _score(roll_out(portfolio, seeds, ticks, 0, portfolio.artifacts), seeds, portfolio.tick)
    owned: dict[int, list[FrozenArtifact]] = defaultdict(list, {0: []})
    for artifact in portfolio.artifacts:
        owned[artifact.member].append(artifact)
    members, pooled = {}, np.zeros((len(seeds), ticks, SERVICES))
    for member in sorted(owned):
        coverage = roll_out(portfolio, seeds, ticks, member, owned[member])
        members[agent_name(member)] = _score(coverage, seeds, portfolio.tick)
        np.maximum(pooled, coverage, out=pooled)
    best = {
        endpoint: max(members, key=lambda name, endpoint=endpoint: getattr(members[name], endpoint))  # type: ignore[misc]
        for endpoint in ("resilience_auc", "final_resilience")
    }
    return replace(
        members[best["resilience_auc"]],
        final_resilience=members[best["final_resilience"]].final_resilience,
        final_coverage=members[best["final_resilience"]].final_coverage,
        best_members=best,
        pooled=_score(pooled, seeds, portfolio.tick),
    )


def roll_out(
    portfolio: Portfolio, seeds: Sequence[int], ticks: int, member: int, artifacts: Sequence[FrozenArtifact]
) -> Array:
    """Coverage by these artifacts in one member's world, as [seed, tick, service]."""
    coverage = np.zeros((len(seeds), ticks, SERVICES))
    for some, simulation in thaw_for_scoring(portfolio, seeds, ticks, member, artifacts):
        simulation.advance(ticks)
        coverage[some] = np.roll(simulation.tables["series"], -portfolio.tick, axis=1)
    return coverage


def _score(coverage: Array, seeds: Sequence[int], frozen_at: int) -> Evaluation:
    balanced = np.empty(coverage.shape[:2])
    balance(coverage.reshape(-1, SERVICES), balanced.reshape(-1))
    areas, finals = coverage.mean(axis=1), coverage[:, -1]
    columns = balanced.mean(axis=1).tolist(), balanced[:, -1].tolist(), map(Services._make, areas.tolist())
    return Evaluation(
        resilience_auc=float(balanced.mean()),
        final_resilience=float(balanced[:, -1].mean()),
        service_auc=Services(*areas.mean(axis=0).tolist()),
        final_coverage=Services(*finals.mean(axis=0).tolist()),
        per_seed=tuple(map(SeedResult, seeds, *columns, map(Services._make, finals.tolist()))),
        frozen_at=frozen_at,
        ticks=coverage.shape[1],
    )
