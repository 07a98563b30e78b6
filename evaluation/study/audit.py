"""Whether cells may be compared, judged by what their traces record and not by what was asked for."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from swarmworld_env.config import Config
from swarmworld_env.evaluation.run_folder import differences
from swarmworld_env.evaluation.stored import StoredRun
from swarmworld_env.evaluation.study.design import Cell, Study
from swarmworld_env.evaluation.study.scores import checkpoints
from swarmworld_env.records.columns import unpack
from swarmworld_env.records.manifest import hash_of
from swarmworld_env.records.trace import TraceError

_ACROSS_THE_STUDY = ("protocol", "policy")
_WITHIN_A_SEED = ("worlds", "spawns", "phases", "decisions")
CHECKS = ("labels", *_ACROSS_THE_STUDY, *_WITHIN_A_SEED)

Facts = dict[str, Any]
"""By check, the value that compared cells should share; and the number of `failed_decisions`."""


@dataclass(frozen=True)
class Finding:
    check: str
    cells: tuple[str, ...]
    detail: str

    @property
    def bars_contrast(self) -> bool:
        """Unequal decision counts do not, since a policy may decline to decide."""
        return self.check != "decisions"

    def __str__(self) -> str:
        return f"{' and '.join(self.cells)}: mismatch in {self.check} ({self.detail})"


@dataclass(frozen=True)
class Audit:
    cells: int
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def comparable(self) -> bool:
        return not any(finding.bars_contrast for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        failed = {finding.check for finding in self.findings}
        return {
            "passed": self.passed,
            "cells": self.cells,
            "checks": {check: check not in failed for check in CHECKS},
            "findings": [vars(finding) for finding in self.findings],
        }


def facts_of(study: Study, cell: Cell, run: StoredRun, summary: Mapping[str, Any]) -> Facts:
    opening = {}
    for record in run.records("layout", "agents"):
        opening[record["kind"]] = record
        if record["kind"] == "agents":
            break
    else:
        raise TraceError(f"{run.trace}: stops before its first tick")
    manifest, agents = run.manifest, opening["agents"]["columns"]
    config, scored = dict(manifest["config"]), checkpoints(summary)
    found = Cell(config.pop("condition"), config.pop("n_agents"), manifest["seed"], manifest["trial"])
    expected = vars(cell) | {"condition": study.config(cell.condition, cell.population).stored()["condition"]}
    # Plans and arrays can be compared where they are gated alike.
    gating = Config.of(**{name: config[name] for name in ("interface", "macroturn", "plan_limit")})
    del config["interface"], config["flatten"]
    assay = summary["held_out"]
    return {
        "labels": list(differences(expected, vars(found))),
        "protocol": {
            **config,
            "gating": gating.protocol,
            "scenario": manifest["scenario"]["hash"],
            "engine_revision": manifest["engine_revision"],
            "checkpoints": list(scored),
            "assay": {"ticks": assay["ticks"], "seeds": [result["seed"] for result in assay["per_seed"]]},
        },
        "policy": manifest["policy"],
        "worlds": {"hash": _land_hash(opening["layout"]["planes"])},
        "spawns": {"hash": hash_of([agents["x"], agents["y"]])[:16]},
        "phases": {"hash": hash_of(agents["phase"])[:16]},
        "decisions": {f"by tick {tick}": scores["counts"]["decisions"] for tick, scores in scored.items()},
        "failed_decisions": summary["counts"]["failed_decisions"],
    }


def _land_hash(planes: Mapping[str, Any]) -> str:
    """Of the values, since two workers' builds of zlib may pack them differently."""
    return hash_of(
        {name: hashlib.sha256(unpack(plane).tobytes()).hexdigest() for name, plane in planes.items()}
    )[:16]


def compare(cells: Iterable[tuple[Cell, Facts]]) -> Iterator[Finding]:
    """Each cell against the first that it should match."""
    first: dict[tuple[Any, ...], tuple[Cell, Facts]] = {}
    for cell, facts in cells:
        if facts["labels"]:
            yield Finding("labels", (cell.name,), facts["labels"][0])
        for scope, checks in (((), _ACROSS_THE_STUDY), ((cell.population, cell.seed), _WITHIN_A_SEED)):
            other, expected = first.setdefault(scope, (cell, facts))
            for check in checks:
                if detail := next(differences(expected[check], facts[check]), None):
                    yield Finding(check, (other.name, cell.name), detail)


def audit(facts: Mapping[Cell, Facts]) -> Audit:
    return Audit(len(facts), tuple(compare(facts.items())))
