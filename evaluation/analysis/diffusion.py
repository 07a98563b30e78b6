"""Adoption: the use of a program, a recipe or a design by an agent other than its inventor."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from swarmworld_env.evaluation.analysis.episode import Episode, Row, once
from swarmworld_env.evaluation.analysis.seeds import mean, one_row
from swarmworld_env.evaluation.analysis.societies import per_run

OBSERVATION = "inspection"
_ARTIFACT_ID = re.compile(r"artifact_\d+_\d+")


class Technology(NamedTuple):
    kind: str
    id: str
    inventor: str
    invented: int


class _Catalogue:
    """The technology behind each program, batch and artifact."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.programs = {
            key: Technology("program", one["id"], one["author"], one["tick"])
            for key, one in episode.programs.items()
        }
        self.designs = {
            name: Technology("design", name, one["builder"], one["built"])
            for name, one in episode.artifacts.items()
        }
        self.recipes: dict[str, Technology] = {}
        made = episode.done("formulate", "combine_design")
        for name, tick in zip(made["batch"], made["tick"], strict=True):
            batch = episode.batches[name]
            # A batch with a basis repeats a recipe that its maker already knew.
            known = self.recipes.get(episode.evidence[batch["basis"]]["batch"]) if batch["basis"] else None
            self.recipes[name] = known or Technology("recipe", name, batch["maker"], tick)

    def shown_by(self, note: Row) -> list[Technology]:
        program = self.programs.get((self.episode.members[note["author"]], note["program"]))
        found = program, self.designs.get(note["artifact"]), self.recipes.get(note["batch"])
        return [one for one in found if one]

    def uses(self) -> Iterator[tuple[Technology, Row]]:
        """What each construction or installation drew on, oldest first."""
        episode = self.episode
        published = {row["id"]: row["evidence"] for row in episode.rows("publications")}
        for note in episode.evidence.values():
            if note["kind"] not in ("construction", "installation"):
                continue
            for program in filter(None, (note["forked_from"], note["known_from"] and note["program"])):
                key = episode.members[note["author"]], program
                if note["author"] not in episode.programs[key]["authors"]:
                    yield self.programs[key], note
            if note["kind"] == "construction":
                artifact = episode.artifacts[note["artifact"]]
                yield from ((self.designs[parent], note) for parent in artifact["parents"])
                combined = episode.batches[artifact["batch"]]["publications"]
                cited = (episode.evidence[name]["batch"] for one in combined for name in published[one])
                yield from ((self.recipes[name], note) for name in (artifact["batch"], *cited) if name)


def _meetings(catalogue: _Catalogue) -> Iterator[tuple[int, str, str, Technology]]:
    """Each tick and channel at which an agent met a technology in person."""
    episode = catalogue.episode
    for note in episode.evidence.values():
        if note["kind"] == "inspection":
            yield from ((note["tick"], OBSERVATION, note["author"], one) for one in catalogue.shown_by(note))
    for lesson in episode.rows("teachings"):
        for name in lesson["evidence"]:
            shown = catalogue.shown_by(episode.evidence[name])
            yield from ((lesson["tick"], "teaching", lesson["to"], one) for one in shown)
    built = {note["artifact"]: note for note in episode.evidence.values() if note["kind"] == "construction"}
    for message in episode.rows("messages"):
        for name in _ARTIFACT_ID.findall(message["text"]):
            if name in built and built[name]["tick"] <= message["tick"]:
                for one in catalogue.shown_by(built[name]):
                    yield from ((message["tick"], "message", hearer, one) for hearer in message["heard_by"])


def _first_published(catalogue: _Catalogue) -> dict[Technology, int]:
    """The tick from which anyone could read of a technology. Reading itself leaves no record."""
    episode, ticks = catalogue.episode, dict[Technology, int]()
    for paper in episode.rows("publications"):
        for name in paper["evidence"]:
            for technology in catalogue.shown_by(episode.evidence[name]):
                ticks.setdefault(technology, paper["tick"])
    return ticks


@once
def _adoptions(episode: Episode) -> tuple[pd.DataFrame, int]:
    """The table, and the number of technologies that there were to adopt."""
    catalogue = _Catalogue(episode)
    first_use: dict[tuple[str, Technology], int] = {}
    for technology, note in catalogue.uses():
        # Work on the inventor's own artifact is help.
        if technology.inventor not in (note["author"], episode.artifacts[note["artifact"]]["builder"]):
            first_use.setdefault((note["author"], technology), note["tick"])
    # What an agent used without meeting it in person, it can only have had from the archive.
    published = _first_published(catalogue)
    first_met = {key: (published.get(key[1], tick + 1), "publication") for key, tick in first_use.items()}
    for tick, channel, agent, technology in _meetings(catalogue) if first_use else ():
        key = agent, technology
        if tick <= first_use.get(key, -1):
            first_met[key] = min(first_met[key], (tick, channel))
    rows = [
        (*technology, agent, tick, tick - technology.invented, first_met[agent, technology][1])
        for (agent, technology), tick in first_use.items()
    ]
    columns = ["kind", "technology", "inventor", "invented", "adopter", "tick", "delay", "channel"]
    recipes = {catalogue.recipes[artifact["batch"]] for artifact in episode.artifacts.values()}
    recipes |= {technology for _, technology in first_use if technology.kind == "recipe"}
    count = len(catalogue.programs) + len(catalogue.designs) + len(recipes)
    return pd.DataFrame(rows, columns=columns), count


@per_run
def adoptions(episode: Episode) -> pd.DataFrame:
    """Each agent's first use of another's technology, and the channel by which it first met it."""
    return _adoptions(episode)[0]


@per_run
def adoption(episode: Episode) -> pd.DataFrame:
    """A run's share of technologies adopted, median delay to a first adoption, and adopters of each."""
    table, technologies = _adoptions(episode)
    delays = table.groupby("technology")["delay"].min()
    observed = (table["channel"] == OBSERVATION).tolist()
    return one_row(
        technologies=technologies,
        adopted_share=len(delays) / technologies if technologies else None,
        adoption_delay=float(delays.median()) if len(delays) else None,
        adoption_reach=len(table) / len(delays) if len(delays) else None,
        began_with_observation=mean(observed),
        began_with_communication=mean(not one for one in observed),
    )
