"""What each artifact is worth: the held-out assay again without it, under identical weather."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from swarmworld_env.assay import ASSAY_SEEDS, ASSAY_TICKS, check_assay, check_portfolio
from swarmworld_env.engine.constants import SERVICES, WINDOW
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.threads import usable_cores
from swarmworld_env.freezing import thaw_for_scoring
from swarmworld_env.portfolio import FrozenArtifact, Portfolio
from swarmworld_env.records.entries import Services, plain

_NOTICEABLE = 1e-4


@dataclass(frozen=True)
class Knockout:
    """Every change is the value without the artifact minus the value with it, so a loss is negative."""

    artifact: str
    name: str
    member: int
    performance: float
    """Its own mean over the assay."""
    resilience_change: float
    """In the portfolio's held-out resilience, which under independent search is the best member's."""
    own_world_change: float
    """In the resilience of the world that it stood in."""
    service_changes: Services
    """In that world's mean coverage of each service."""
    others_change: float
    """In the summed mean performance of the other artifacts. Positive if it competed with them."""
    affected: dict[str, float]
    """That change by artifact, largest first, where it reaches 0.0001."""

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(vars(self)))


def knockouts(
    portfolio: Portfolio,
    seeds: Iterable[int] = ASSAY_SEEDS,
    ticks: int = ASSAY_TICKS,
    on_artifact: Callable[[], None] = lambda: None,
) -> list[Knockout]:
    """Remove each live artifact in turn, on all cores. The most missed comes first."""
    check_portfolio(portfolio)
    seeds, owned = check_assay(seeds, ticks), dict[int, list[FrozenArtifact]]()
    for artifact in portfolio.artifacts:
        owned.setdefault(artifact.member, []).append(artifact)
    whole = {member: _measure(portfolio, seeds, ticks, member, own) for member, own in owned.items()}

    def knock_out(member: int, place: int) -> Knockout:
        (resilience, services, performances), own = whole[member], owned[member]
        rival = max((scores[0] for other, scores in whole.items() if other != member), default=0.0)
        others = own[:place] + own[place + 1 :]
        left, services_left, performances_left = _measure(portfolio, seeds, ticks, member, others)
        shifts = (performances_left - np.delete(performances, place)).tolist()
        by_size = sorted(zip(others, shifts, strict=True), key=lambda pair: -abs(pair[1]))
        return Knockout(
            artifact=own[place].id,
            name=own[place].design.name,
            member=member,
            performance=float(performances[place]),
            resilience_change=max(left, rival) - max(resilience, rival),
            own_world_change=left - resilience,
            service_changes=Services(*(services_left - services).tolist()),
            others_change=float(sum(shifts)),
            affected={other.id: shift for other, shift in by_size if abs(shift) >= _NOTICEABLE},
        )

    results, pool = [], ThreadPoolExecutor(usable_cores())  # the engine releases the GIL
    try:
        pending = [pool.submit(knock_out, one, place) for one in owned for place in range(len(owned[one]))]
        for future in pending:
            results.append(future.result())
            on_artifact()
    finally:
        pool.shutdown(cancel_futures=True)
    return sorted(results, key=lambda one: (one.resilience_change, one.own_world_change))


def _measure(
    portfolio: Portfolio, seeds: Sequence[int], ticks: int, member: int, artifacts: Sequence[FrozenArtifact]
) -> tuple[float, Array, Array]:
    """Means over ticks and seeds: balanced coverage, each service's coverage, each artifact's performance."""
    resilience, services, performances = 0.0, np.zeros(SERVICES), np.zeros(len(artifacts))
    for _, simulation in thaw_for_scoring(portfolio, seeds, ticks, member, artifacts):
        # A performance is already a mean over the window, so one reading stands for that many ticks.
        for done in range(0, ticks, WINDOW):
            simulation.advance(span := min(WINDOW, ticks - done))
            rows = simulation.tables["artifacts"][:, 1 : len(artifacts) + 1]
            performances += span * (rows["performance"] * rows["alive"]).sum(axis=0)
        resilience += float(simulation.tables["header"]["score"]["resilience_area"].sum())
        services += simulation.tables["series"].sum(axis=(0, 1))
    samples = len(seeds) * ticks
    return resilience / samples, services / samples, performances / samples
