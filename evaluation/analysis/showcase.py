"""A gallery of technologies that perform well and differ from each other (the paper's Algorithm 2)."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.analysis.clustering import k_means
from swarmworld_env.evaluation.analysis.episode import Episode
from swarmworld_env.evaluation.analysis.societies import Source, per_run
from swarmworld_env.evaluation.study.scores import SERVICES
from swarmworld_env.records.designs import DESIGN_TEXTS

SIZE, CLUSTER_CAP, MAX_SIMILARITY = 12, 2, 0.8
DESCRIBED_BY = (
    *("name", "architecture", "claimed_function", "inspirations", "materials", "fabrication"),
    *("output_form", "design_principles", "controller"),
)
Embedding = Callable[[list[str]], Any]
"""From texts to a matrix with a row for each: dense or sparse."""


class TooFewTechnologiesError(InputError):
    """The gallery cannot be filled. `found` holds those that were chosen."""

    def __init__(self, found: pd.DataFrame, size: int) -> None:
        super().__init__(
            f"found {len(found)} distinct technologies of the {size} asked for; "
            "ask for fewer, or raise max_similarity or cluster_cap"
        )
        self.found = found


def _operations(lines: Iterable[str]) -> str:
    """A controller's operations, sensors and actuators, without its registers and constants."""
    operands = {"sense": 2, "actuate": 1}
    named = (
        f"{op} {words[operands[op]]}" if (op := words[0]) in operands else op
        for words in map(str.split, lines)
    )
    return ", ".join(dict.fromkeys(named))


@per_run
def technologies(episode: Episode) -> pd.DataFrame:
    """Each artifact at its best recorded tick: its builder's claims, how it was made, what it supplied."""
    states, measured = episode.run.columns("artifact_states"), ["tick", "performance", *SERVICES]
    best = pd.Series(states["performance"]).groupby(states["artifact"]).idxmax() if states else pd.Series()
    peaks = (
        zip(*(states[name][best.to_numpy(int)].tolist() for name in measured), strict=True) if states else ()
    )
    peak_of = {
        name: dict(zip(measured, peak, strict=True)) for name, peak in zip(best.index, peaks, strict=True)
    }
    running = {
        use["artifact"]: use["program"]
        for use in episode.rows("installations")
        if use["artifact"] in peak_of and use["tick"] < peak_of[use["artifact"]]["tick"]
    }
    rows = []
    for name, peak in peak_of.items():
        artifact = episode.artifacts[name]
        program = episode.programs.get((artifact["member"], running.get(name, "")), {})
        made = {
            "materials": ", ".join(part["resource"] for part in artifact["inputs"]),
            "fabrication": ", ".join(step["operation"] for step in artifact["steps"]),
            "output_form": artifact["output_form"] or "",
            "design_principles": "; ".join(artifact["design_principles"] or ()),
            "controller": _operations(program.get("lines", ())),
        }
        rows.append(
            {**artifact, **made, **peak, "artifact": name, "validated": artifact["invented"] is not None}
        )
    texts = dict.fromkeys((*DESIGN_TEXTS, *DESCRIBED_BY))
    return pd.DataFrame(rows, columns=["artifact", "builder", *texts, *measured, "validated"])


def tf_idf(texts: list[str]) -> Any:
    """The default embedding: it needs no model, and sees shared words but not shared meaning."""
    return TfidfVectorizer(sublinear_tf=True).fit_transform(texts)


def _embedded(texts: list[str], embed: Embedding) -> Any:
    vectors = embed(texts)
    vectors = (
        sparse.csr_matrix(vectors, dtype=float) if sparse.issparse(vectors) else np.asarray(vectors, float)
    )
    if vectors.ndim != 2 or vectors.shape[0] != len(texts) or not np.isfinite(vectors.sum()):
        raise InputError(
            f"embed should return a row of finite numbers for each of the {len(texts)} texts; "
            f"got the shape {vectors.shape}"
        )
    return normalize(vectors)


def choose_distinct(
    vectors: Any, clusters: Sequence[int], size: int, cap: int, limit: float
) -> dict[int, float]:
    """Go down ranked unit vectors. Gives each chosen row's greatest similarity to those before it."""
    chosen: dict[int, float] = {}
    nearest, taken = np.full(len(clusters), -1.0), Counter[int]()
    for row, cluster in enumerate(clusters):
        if len(chosen) < size and taken[cluster] < cap and nearest[row] <= limit:
            chosen[row] = float(nearest[row]) if chosen else 0.0
            taken[cluster] += 1
            vector = vectors[row].toarray().ravel() if sparse.issparse(vectors) else vectors[row]
            nearest = np.maximum(nearest, np.minimum(1, vectors @ vector))
    return chosen


def gallery(
    source: Source,
    size: int = SIZE,
    *,
    cluster_cap: int = CLUSTER_CAP,
    max_similarity: float = MAX_SIMILARITY,
    clusters: int | None = None,
    embed: Embedding = tf_idf,
) -> pd.DataFrame:
    """The best `size` technologies that differ, or `TooFewTechnologiesError`.

    The paper's K, M and τ are `size`, `cluster_cap` and `max_similarity`. The descriptions fall into
    `clusters` k-means clusters, by default `size`.
    """
    clusters = size if clusters is None else clusters
    for name, count in {"size": size, "cluster_cap": cluster_cap, "clusters": clusters}.items():
        if not isinstance(count, int | np.integer) or count < 1:
            raise InputError(f"{name} should be a whole number of at least 1, got {echo(count)}")
    if not -1 <= max_similarity <= 1:
        raise InputError(f"max_similarity is a cosine, from -1 to 1; got {echo(max_similarity)}")
    ranked = technologies(source).sort_values("performance", ascending=False, kind="stable")
    texts = [". ".join(filter(None, parts)) for parts in ranked[list(DESCRIBED_BY)].to_numpy().tolist()]
    ranked = ranked.assign(description=texts).drop_duplicates("description")
    labels, chosen = np.zeros(0, int), {}
    if len(ranked):
        vectors = _embedded(ranked["description"].tolist(), embed)
        # Different texts may share a vector, which leaves fewer clusters than were asked for.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            labels = k_means(vectors, min(clusters, len(ranked)))
        chosen = choose_distinct(vectors, labels.tolist(), size, cluster_cap, max_similarity)
    found = ranked.assign(cluster=labels).iloc[list(chosen)].assign(similarity=list(chosen.values()))
    if len(found) < size:
        raise TooFewTechnologiesError(found.reset_index(drop=True), size)
    return found.reset_index(drop=True)
