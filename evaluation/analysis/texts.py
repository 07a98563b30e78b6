"""How much of what agents wrote reached other agents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from swarmworld_env.evaluation.analysis.episode import Episode, Row
from swarmworld_env.evaluation.analysis.societies import per_run
from swarmworld_env.records.designs import DESIGN_TEXTS
from swarmworld_env.records.reader import GENERATED

CHANNELS = ("messages", "publications", "tasks", "designs")

Delivery = tuple[str, str, str, int, Iterable[str]]
"""A channel, a text's id, its author, its length, and those whom it reached."""


def _texts_in(episode: Episode, note: Row, readers: Iterable[str]) -> Iterator[Delivery]:
    """The design and recipe texts that a piece of evidence shows to others."""
    if note["kind"] in ("inspection", "construction"):
        artifact = episode.artifacts[note["artifact"]]
        size = sum(len(artifact[name]) for name in DESIGN_TEXTS if not artifact[name].startswith(GENERATED))
        yield "designs", artifact["id"], artifact["builder"], size, readers
    if note["batch"] and episode.contract.read_programs:
        batch = episode.batches[note["batch"]]
        size = len(batch["output_form"] or "") + sum(map(len, batch["design_principles"] or ()))
        yield "designs", batch["id"], batch["maker"], size, readers


def _deliveries(episode: Episode) -> Iterator[Delivery]:
    everyone = frozenset(episode.members if episode.contract.shared_world else ())
    for channel in ("messages", "publications", "tasks"):
        for row in episode.rows(channel):
            yield channel, row["id"], row["author"], len(row["text"]), row.get("heard_by", everyone)
    if episode.contract.read_design_text:
        for note in episode.evidence.values():
            if note["kind"] == "inspection":
                yield from _texts_in(episode, note, [note["author"]])
        for row in (*episode.rows("teachings"), *episode.rows("publications")):
            for name in row["evidence"]:
                yield from _texts_in(
                    episode, episode.evidence[name], [row["to"]] if "to" in row else everyone
                )


@per_run
def text_crossing(episode: Episode) -> pd.DataFrame:
    """By channel, the `texts` that reached others, their `characters`, and those times their readers."""
    reached: dict[tuple[str, str, str, int], set[str]] = defaultdict(set)
    for channel, name, author, size, readers in _deliveries(episode):
        if size:
            reached[channel, name, author, size].update(readers)
    totals = {channel: [0, 0, 0] for channel in CHANNELS}
    for (channel, _, author, size), agents in reached.items():
        if others := len(agents) - (author in agents):
            totals[channel] = [a + b for a, b in zip(totals[channel], (1, size, size * others), strict=True)]
    rows = [(channel, *total) for channel, total in totals.items()]
    return pd.DataFrame(rows, columns=["channel", "texts", "characters", "characters_delivered"])
