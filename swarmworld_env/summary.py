"""A society's endpoints so far, with the envelope and the pooled control of independent search."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from swarmworld_env.engine.codes import Verb
from swarmworld_env.engine.constants import NOVELTY_GATE, SERVICES
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import separation
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.records.entries import Services, plain
from swarmworld_env.records.ids import agent_name
from swarmworld_env.records.reader import VERBS

ENDPOINTS = (
    "discovery_frontier_auc",
    "best_final_performance",
    "portfolio_resilience",
    "mean_resilience",
    "validated_inventions",
)
DECISION_COUNTS = ("decisions", "failed_decisions", "ignored_actions")
_COUNTED = {
    "artifacts": Verb.BUILD,
    "forks": Verb.FORK_PROGRAM,
    "messages": Verb.MESSAGE,
    "publications": Verb.PUBLISH,
    "tests": Verb.TEST,
}


@dataclass(frozen=True)
class Endpoints:
    discovery_frontier_auc: float
    best_final_performance: float
    portfolio_resilience: float
    mean_resilience: float
    validated_inventions: int
    coverage: Services
    """The best live value of each service, from which `portfolio_resilience` comes."""

    def endpoints(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ENDPOINTS}

    def to_dict(self) -> dict[str, Any]:
        values = vars(self).items()
        return {
            key: value.to_dict() if isinstance(value, Endpoints) else plain(value) for key, value in values
        }


@dataclass(frozen=True)
class Summary(Endpoints):
    """Areas are divided by the ticks so far. Under independent search each endpoint is its best member's."""

    tick: int
    counts: dict[str, int]
    attempts: dict[str, int]
    successes: dict[str, int]
    best_members: dict[str, str] = field(default_factory=dict)
    """Under independent search: whose each endpoint is."""
    pooled: Endpoints | None = None
    """Under independent search: all members scored as one. Generous, since it has N worlds' resources."""


def _columns(scores: Array, inventions: Array, ticks: int) -> dict[str, Array]:
    areas = scores["frontier_area"] / max(1, ticks), scores["resilience_area"] / max(1, ticks)
    values = areas[0], scores["best"], scores["resilience"], areas[1], inventions
    return dict(zip(ENDPOINTS, values, strict=True))


def summarize(simulation: Simulation, decisions: Counter[str], society: int = 0) -> Summary:
    members = simulation.settings.members
    worlds = range(society * members, (society + 1) * members)
    header, journal = (simulation.tables[name][worlds.start : worlds.stop] for name in ("header", "journal"))
    columns = _columns(header["score"], header["sizes"]["inventions"] - 1, simulation.tick)
    best = {name: int(values.argmax()) for name, values in columns.items()}
    attempts, successes = (journal[name].sum(axis=0).tolist() for name in ("attempts", "successes"))
    programs = np.concatenate([simulation.used("programs", world)["fingerprint"][1:] for world in worlds])
    isolated = not simulation.settings.contract.shared_world
    return Summary(
        **{name: values[best[name]].item() for name, values in columns.items()},
        coverage=Services(*header["score"]["coverage"][best["portfolio_resilience"]].tolist()),
        tick=simulation.tick,
        counts={
            **{name: decisions[name] for name in DECISION_COUNTS},
            **{name: successes[verb] for name, verb in _COUNTED.items()},
            "live_artifacts": int(header["sizes"]["living"].sum()),
            "programs": len(np.unique(programs)),
        },
        attempts=dict(zip(VERBS, attempts, strict=True)),
        successes=dict(zip(VERBS, successes, strict=True)),
        best_members={name: agent_name(member) for name, member in best.items()} if isolated else {},
        pooled=_pooled(simulation, society, worlds) if isolated else None,
    )


def _pooled(simulation: Simulation, society: int, worlds: range) -> Endpoints:
    """The members' inventions are judged again, in the order granted, against each other."""
    granted = np.concatenate([simulation.used("inventions", world)[1:] for world in worlds])
    granted = granted[np.argsort(granted["tick"], kind="stable")]
    designs, kept = set(), [[0.0] * SERVICES]
    for design, services in zip(granted["design"].tolist(), granted["services"].tolist(), strict=True):
        if design not in designs and all(separation(services, other) >= NOVELTY_GATE for other in kept):  # type: ignore[arg-type]
            designs.add(design)
            kept.append(services)
    score = simulation.pooled[society : society + 1]
    columns = _columns(score, np.array([len(designs)]), simulation.tick)
    coverage = Services(*score["coverage"][0].tolist())
    return Endpoints(**{name: values.item() for name, values in columns.items()}, coverage=coverage)
