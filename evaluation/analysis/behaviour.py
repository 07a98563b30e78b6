"""What each agent did, as numbers that carry no label of its condition."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from swarmworld_env.engine.constants import SIGHT, TOUCH
from swarmworld_env.evaluation.analysis.episode import Episode, once
from swarmworld_env.evaluation.analysis.seeds import one_row
from swarmworld_env.evaluation.analysis.societies import per_run
from swarmworld_env.records.columns import Array

WINDOW = 200
STRIDE = 5
"""Neighbours are counted on every fifth tick."""

_PHYSICAL_WORK = {
    "gathering": ("harvest", "deposit", "withdraw"),
    "fabrication": ("formulate", "combine_design", "process", "test"),
    "construction": ("build", "repair", "dismantle", "install_program", "fork_program"),
    "inspection": ("inspect",),
}
_CULTURAL_WORK = {
    "communication": ("message", "publish", "teach", "trade", "claim_task"),
    "forking": ("fork_program",),
}
PHYSICAL = ("movement", "coverage", "range", *_PHYSICAL_WORK, "contact", "exposure")
FEATURES = (*PHYSICAL, *_CULTURAL_WORK)


class Tracks(NamedTuple):
    """Arrays of [tick, agent]. The last two have every `STRIDE`th tick."""

    x: Array
    y: Array
    present: Array
    contact: Array
    in_sight: Array
    in_touch: Array


@once
def _tracks(episode: Episode) -> Tracks:
    positions = episode.run.grid("positions").values
    x, y = positions["x"].astype(int), positions["y"].astype(int)
    removed = {row["agent"]: row["tick"] for row in episode.rows("removals")}
    present = np.arange(len(x))[:, None] <= np.array([removed.get(one, len(x)) for one in episode.members])
    sampled = x[::STRIDE], y[::STRIDE], present[::STRIDE]
    alone = np.zeros_like(sampled[0])
    counts = neighbours(*sampled, SIGHT, TOUCH) if episode.contract.shared_world else (alone, alone)
    return Tracks(x, y, present, _contact(episode, x, y) & present, *counts)


def neighbours(x: Array, y: Array, present: Array, *radii: int) -> list[Array]:
    """For each radius, the other agents in the square around each agent, as [tick, agent]."""
    apart = np.arange(len(x))[:, None] * (max(radii) + 1) + np.zeros_like(x)  # ticks never meet
    points = np.column_stack([apart[present], x[present], y[present]])
    tree, counts = KDTree(points, balanced_tree=False), [np.zeros_like(x) for _ in radii]
    for radius, count in zip(radii, counts, strict=True):
        count[present] = tree.query_ball_point(points, radius, p=np.inf, return_length=True, workers=-1) - 1
    return counts


def _contact(episode: Episode, x: Array, y: Array) -> Array:
    """Whether a live artifact of the agent's own world is in touch."""
    members, config = np.array(list(episode.members.values())), episode.run.config
    changes = defaultdict(list)
    for artifact in episode.artifacts.values():
        rows, columns = (slice(max(0, artifact[axis] - TOUCH), artifact[axis] + TOUCH + 1) for axis in "yx")
        changes[artifact["built"] + 1].append(((artifact["member"], rows, columns), 1))
        if artifact["ended"] is not None:
            changes[artifact["ended"] + 1].append(((artifact["member"], rows, columns), -1))
    near = np.zeros((members.max() + 1, config["height"], config["width"]), np.int8)
    contact = np.zeros(x.shape, bool)
    for tick in range(len(x)):
        for cells, change in changes.get(tick, ()):
            near[cells] += change
        contact[tick] = near[members, y[tick], x[tick]]
    return contact


@once
def _work(episode: Episode) -> dict[str, tuple[Array, Array]]:
    """The tick and the agent's number of each successful action of a kind."""
    agents = pd.Index(list(episode.members))
    done = {name: episode.done(*verbs) for name, verbs in (_PHYSICAL_WORK | _CULTURAL_WORK).items()}
    return {
        name: (one["tick"].to_numpy(), agents.get_indexer(pd.Index(one["agent"])))
        for name, one in done.items()
    }


def _features(episode: Episode, length: int) -> pd.DataFrame:
    """Over each whole span of `length` ticks, for the agents that stayed to its end."""
    tracks, spans = _tracks(episode), []
    agents = np.array(list(episode.members), object)
    for start in range(0, len(tracks.x) - length, length):
        end = start + length
        x, y = tracks.x[start : end + 1], tracks.y[start : end + 1]
        cells = y * episode.run.config["width"] + x
        seen = tracks.in_sight[start // STRIDE : -(-end // STRIDE)]
        features = {
            "movement": (np.diff(cells, axis=0) != 0).mean(axis=0),
            "coverage": (np.diff(np.sort(cells, axis=0), axis=0) != 0).mean(axis=0),
            "range": np.sqrt(x.var(axis=0) + y.var(axis=0)),
            "contact": tracks.contact[start + 1 : end + 1].mean(axis=0),
            "exposure": seen.mean(axis=0) / max(1, len(agents) - 1),
        }
        for name, (ticks, doers) in _work(episode).items():
            features[name] = (
                np.bincount(doers[(start <= ticks) & (ticks < end)], minlength=len(agents)) / length
            )
        spans.append(pd.DataFrame({"start": start, "agent": agents, **features})[tracks.present[end]])
    columns = ["start", "agent", *FEATURES]
    return pd.concat(spans, ignore_index=True)[columns] if spans else pd.DataFrame(columns=columns)


@per_run
def agent_features(episode: Episode) -> pd.DataFrame:
    """Each agent's behaviour over the whole run."""
    return _features(episode, max(1, episode.run.ticks)).drop(columns="start")


@per_run
def window_features(episode: Episode) -> pd.DataFrame:
    """Each agent's behaviour in each whole, non-overlapping window of 200 ticks."""
    return _features(episode, WINDOW)


@per_run
def contact_and_crowding(episode: Episode) -> pd.DataFrame:
    """The area under the share of agents that touch an artifact, and the mean number of others in touch."""
    tracks = _tracks(episode)
    share = tracks.contact.sum(axis=1) / np.maximum(1, tracks.present.sum(axis=1))
    return one_row(
        artifact_contact_auc=float(np.trapezoid(share)) / (len(share) - 1) if len(share) > 1 else None,
        crowding=float(tracks.in_touch[tracks.present[::STRIDE]].mean()),
    )
