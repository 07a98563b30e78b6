"""Who an artifact came from. Matter and labour are kept apart from evidence, and all are derived."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from swarmworld_env.engine.codes import MATTER_VERBS, NONE, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import GRAMS
from swarmworld_env.engine.construction import salvage
from swarmworld_env.records import ids
from swarmworld_env.records.designs import Design, Recipe
from swarmworld_env.records.reader import Reader, fields_of

Credit = dict[str, float]


class ArtifactRecord(NamedTuple):
    id: str
    builder: str
    x: int
    y: int
    built: int
    ended: int | None
    design: Design
    recipe: Recipe
    batch: str
    program: str | None
    invented: int | None  # the tick on which it was validated
    parents: tuple[str, ...]
    matter: Credit  # mass by the agent that harvested it, repairs included
    labour: dict[str, tuple[str, ...]]  # by agent: build, program, repair
    evidence: dict[str, str]  # the author of each record that it rests on, by id

    @property
    def contributors(self) -> frozenset[str]:
        """Those whose matter or labour went into it. Evidence is no contribution of this kind."""
        return frozenset(self.matter) | frozenset(self.labour)


def artifact_records(reader: Reader) -> list[ArtifactRecord]:
    """Every artifact ever built in this world, oldest first."""
    matter, repairers = _follow_matter(reader)
    installations = defaultdict(list)
    notes = reader.simulation.used("notes", reader.world)
    for row in ((notes["program"] != NONE) & (notes["kind"] != NoteKind.INSPECTION)).nonzero()[0].tolist():
        note = reader.row("notes", row)
        installations[note["artifact"]].append(note)
    records = []
    for row in range(1, len(reader.simulation.used("artifacts", reader.world))):
        artifact = reader.row("artifacts", row)
        construction, batch = (
            reader.row("notes", artifact["construction"]),
            reader.row("batches", artifact["batch"]),
        )
        builder, parents = ids.maker(artifact["id"]), reader.cited(construction)
        labour: dict[str, dict[str, None]] = defaultdict(dict, {builder: {"build": None}})
        for note in installations[row]:
            labour[ids.maker(note["id"])]["program"] = None
        for repairer in repairers[row]:
            labour[repairer]["repair"] = None
        sources = [construction["basis"], batch["basis"], *reader.cited(batch), *parents]
        sources += [note[source] for note in installations[row] for source in ("basis", "reused")]
        records.append(
            ArtifactRecord(
                id=ids.format_id("artifact", artifact["id"]),
                builder=builder,
                x=artifact["x"],
                y=artifact["y"],
                built=artifact["built"],
                ended=None if artifact["alive"] else artifact["ended"],
                design=reader.design(row),
                recipe=reader.recipe(artifact["batch"]),
                batch=ids.format_id("batch", batch["id"]),
                program=reader.listing(artifact["program"]).id if artifact["program"] else None,
                invented=reader.row("inventions", artifact["invention"])["tick"]
                if artifact["invention"]
                else None,
                parents=tuple(dict.fromkeys(reader.artifact_id(notes["artifact"][note]) for note in parents)),
                matter=matter[row],
                labour={agent: tuple(roles) for agent, roles in labour.items()},
                evidence={
                    reader.note_id(note): ids.maker(int(notes["id"][note])) for note in sources if note
                },
            )
        )
    return records


class _Holdings:
    """Whose harvest lies in each store. A store is well mixed, so what leaves it is a fair sample."""

    def __init__(self) -> None:
        self.stores: dict[Hashable, Counter[str]] = defaultdict(Counter)

    def move(self, source: Hashable, target: Hashable, grams: float) -> None:
        store = self.stores[source]
        if not grams or not store:  # an empty share would still name its harvester as a contributor
            return
        share = min(1.0, grams / store.total())
        for agent, held in list(store.items()):
            if target is not None:
                self.stores[target][agent] += held * share  # type: ignore[assignment]
            store[agent] -= held * share  # type: ignore[assignment]
            if store[agent] < 1e-6:
                del store[agent]


def _follow_matter(reader: Reader) -> tuple[dict[int, Credit], dict[int, list[str]]]:
    """Replay the log's flows of matter. Returns credit and repairers, by the artifact's row."""
    holdings = _Holdings()
    credit: dict[int, Counter[str]] = defaultdict(Counter)
    repairers = defaultdict(list)
    events = reader.simulation.used("events", reader.world)
    for row in ((events["outcome"] < Outcome.UNDER_WAY) & np.isin(events["verb"], MATTER_VERBS)).nonzero()[0]:
        event = fields_of(events, int(row))
        verb, agent, grams = event["verb"], event["agent"], event["amount"]
        held, depot = (agent, event["resource"]), ("depot", event["x"], event["y"], event["resource"])
        if verb == Verb.HARVEST:
            holdings.stores[held][reader.agent(agent)] += grams
        elif verb == Verb.WITHDRAW:
            holdings.move(depot, held, grams)
        elif verb == Verb.DEPOSIT:
            holdings.move(held, depot, grams)
        elif verb == Verb.TRADE:
            holdings.move(held, (event["to"], event["resource"]), grams)
        elif verb == Verb.METABOLIZE:
            holdings.move(held, None, grams)
        elif verb == Verb.REPAIR:
            holdings.move(held, "patch", grams)
            credit[event["artifact"]].update(holdings.stores.pop("patch", {}))
            repairers[event["artifact"]].append(reader.agent(agent))
        else:
            _follow_batch(reader, holdings, credit, event)
    masses = {
        row: {agent: grams / GRAMS for agent, grams in shares.items()} for row, shares in credit.items()
    }
    return masses, repairers


def _follow_batch(reader: Reader, holdings: _Holdings, credit: dict[int, Any], event: dict[str, Any]) -> None:
    verb, agent = event["verb"], event["agent"]
    batch = event["batch"] or reader.column("artifacts", "batch").item(event["artifact"])
    masses = reader.column("batches", "recipe")["masses"][batch].tolist()
    for resource, grams in enumerate(masses):
        if not grams:
            continue
        mixed = ("batch", batch, resource)
        if verb == Verb.BUILD:
            for harvester, share in holdings.stores[mixed].items():
                credit[event["artifact"]][harvester] += share * event["amount"] / sum(masses)
        elif verb == Verb.DISMANTLE:
            holdings.move(mixed, (agent, resource), salvage(event["amount"], grams, sum(masses)))
        else:
            holdings.move((agent, resource), mixed, grams)
