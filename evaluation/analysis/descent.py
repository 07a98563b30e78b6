"""Where programs and artifacts came from: lineage, contributors and evidence."""

from collections.abc import Iterable, Iterator

import pandas as pd

from swarmworld_env.evaluation.analysis.episode import Episode, Row, once
from swarmworld_env.evaluation.analysis.seeds import mean, one_row
from swarmworld_env.evaluation.analysis.societies import per_run

_MEASUREMENTS = ("observation", "inspection", "test")


def _is_anothers(episode: Episode, agent: str, program: str) -> bool:
    return agent not in episode.programs[episode.members[agent], program]["authors"]


@per_run
def lineages(episode: Episode) -> pd.DataFrame:
    """Each program with its parent and root. `cross_agent` says that others wrote the parent."""
    roots: dict[tuple[int, str], str] = {}
    rows = []
    for (member, name), program in episode.programs.items():
        parent, author = program["parent"], program["author"]
        root = roots[member, name] = roots.get((member, parent), parent or name)
        crossed = bool(parent) and _is_anothers(episode, author, parent)
        rows.append((member, name, author, program["tick"], parent or "", root, program["depth"], crossed))
    columns = ["member", "program", "author", "tick", "parent", "root", "depth", "cross_agent"]
    return pd.DataFrame(rows, columns=columns)


def _sources(episode: Episode, note: Row) -> Iterator[str]:
    """The records that a construction or an installation rests on."""
    yield from filter(None, (note["basis"], note["known_from"], *note["cites"]))
    if note["kind"] == "construction":
        batch = episode.batches[note["batch"]]
        yield from filter(None, (batch["basis"], *batch["publications"]))


def _chain_ends(episode: Episode, starts: Iterable[str], relayed: dict[str, list[str]]) -> list[bool]:
    """For each end of the chain, whether it is a recorded measurement."""
    seen, pending, ends = set(), list(starts), []
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            note = episode.evidence.get(name)
            if note and note["kind"] in _MEASUREMENTS:
                ends.append(True)
            elif sources := list(_sources(episode, note)) if note else relayed.get(name):
                pending += sources
            else:
                ends.append(False)
    return ends


@once
def _claimed_evidence(episode: Episode) -> dict[str, list[str]]:
    """The ids that a builder gave in its research state with the plan that built each artifact."""
    claimed = {}
    for row in episode.rows("decisions"):
        for slot, action in enumerate(row["plan"] or (), row["first_slot"]):
            if action["verb"] == "build":
                name = f"artifact{row['agent'].removeprefix('agent')}_{slot}"
                claimed[name] = (row["research_state"] or {}).get("evidence_ids", [])
    return claimed


@once
def _provenance(episode: Episode) -> pd.DataFrame:
    relayed = {
        row["id"]: row["evidence"] for table in ("publications", "teachings") for row in episode.rows(table)
    }
    starts = {name: list(_claimed_evidence(episode).get(name, ())) for name in episode.artifacts}
    people = {
        name: {one["builder"], *(one["matter"] or ()), *(one["labour"] or ())}
        for name, one in episode.artifacts.items()
    }
    for note in episode.evidence.values():
        if note["kind"] not in _MEASUREMENTS:
            starts[note["artifact"]] += _sources(episode, note)
            people[note["artifact"]].add(note["author"])
    rows = []
    for name, artifact in episode.artifacts.items():
        ends = _chain_ends(episode, starts[name], relayed)
        rows.append((name, artifact["builder"], len(people[name]), len(ends), sum(ends), mean(ends) or 0.0))
    return pd.DataFrame(rows, columns=["artifact", "builder", "contributors", "ends", "measured", "closure"])


@per_run
def provenance(episode: Episode) -> pd.DataFrame:
    """Each artifact's contributors of matter or labour, and its causal closure.

    Closure is the share of its evidence chain's ends that are recorded observations, inspections or tests.
    """
    return _provenance(episode)


@per_run
def inheritance(episode: Episode) -> pd.DataFrame:
    """A run's lineage depth, forks, share of artifacts with several contributors, and mean causal closure."""
    depths = [program["depth"] for program in episode.programs.values()]
    forks = [row for row in episode.rows("installations") if row["forked_from"]]
    crossed = [_is_anothers(episode, fork["agent"], fork["forked_from"]) for fork in forks]
    artifacts = _provenance(episode)
    return one_row(
        programs=len(depths),
        max_depth=max(depths, default=None),
        mean_depth=mean(depths),
        forks=len(forks),
        cross_agent_forks=sum(crossed),
        cross_agent_fork_share=mean(crossed),
        several_contributors=mean((artifacts["contributors"] > 1).tolist()),
        causal_closure=mean(artifacts["closure"].tolist()),
    )
