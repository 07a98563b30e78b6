"""The graph of agents and artifacts."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from swarmworld_env.evaluation.analysis import graphs
from swarmworld_env.evaluation.analysis.episode import Episode, once
from swarmworld_env.evaluation.analysis.seeds import mean, one_row
from swarmworld_env.evaluation.analysis.societies import per_run
from swarmworld_env.records.columns import Array

RANDOM_ORDERS = 10
_TENTHS = np.arange(10)


def _events(episode: Episode) -> Iterator[tuple[int, str, str, str]]:
    """The tick, kind and two ends of everything that makes or renews a tie."""
    for message in episode.rows("messages"):
        yield from ((message["tick"], "social", message["author"], one) for one in message["heard_by"])
    for verbs, kind, end in ((("teach", "trade"), "social", "to"), (("repair",), "repair", "artifact")):
        done = episode.done(*verbs)
        yield from zip(done["tick"], [kind] * len(done), done["agent"], done[end], strict=True)
    repairs = episode.done("repair")
    repaired = set(zip(repairs["agent"], repairs["artifact"], strict=True))
    for name, artifact in episode.artifacts.items():
        # A repair's matter is credited too, but it was not there when the artifact was built.
        suppliers = [agent for agent in artifact["matter"] or () if (agent, name) not in repaired]
        for agent in dict.fromkeys([artifact["builder"], *suppliers]):
            yield artifact["built"], "construction", agent, name
        yield from ((artifact["built"], "descent", name, parent) for parent in artifact["parents"])
    for use in episode.rows("installations"):
        yield use["tick"], "program", use["agent"], use["artifact"]
        note = episode.evidence[use["evidence"]]
        for source in filter(None, (use["forked_from"] and note["basis"], use["known_from"])):
            yield use["tick"], "descent", use["artifact"], episode.evidence[source]["artifact"]


class Network(NamedTuple):
    """Nodes are numbered with the agents first. Events and edges are oldest first."""

    names: Array
    agents: int
    events: pd.DataFrame
    edges: Array  # [tie, end], with the lower number first
    formed: Array  # the tick of each tie's first event


@once
def _network(episode: Episode) -> Network:
    names = pd.Index([*episode.members, *episode.artifacts], dtype=object)
    events = pd.DataFrame(_events(episode), columns=["tick", "kind", "a", "b"], dtype=object)
    ends = np.sort([names.get_indexer(pd.Index(events[end])) for end in "ab"], axis=0)
    events = events.assign(a=ends[0], b=ends[1]).astype({"tick": int})[ends[0] != ends[1]]
    events = events.sort_values("tick", kind="stable")
    first = events.drop_duplicates(["a", "b"])
    return Network(
        names.to_numpy(), len(episode.members), events, first[["a", "b"]].to_numpy(), first["tick"].to_numpy()
    )


@once
def _communities(episode: Episode) -> tuple[Array, float | None]:
    """Each node's community, numbered from the largest, or −1 if it has no tie; and the modularity."""
    network = _network(episode)
    graph, labels = nx.Graph(network.edges.tolist()), np.full(len(network.names), -1)
    if not graph:
        return labels, None
    found = sorted(nx.community.louvain_communities(graph, seed=0), key=lambda one: (-len(one), min(one)))
    for number, nodes in enumerate(found):
        labels[list(nodes)] = number
    return labels, nx.community.modularity(graph, found)


@once
def _incidence(episode: Episode) -> sparse.csr_array:
    """[agent, artifact]: who worked on what."""
    names, agents, _, edges, _ = _network(episode)
    work = edges[(edges[:, 0] < agents) & (edges[:, 1] >= agents)]
    shape = agents, len(names) - agents
    return sparse.csr_array((np.ones(len(work), int), (work[:, 0], work[:, 1] - agents)), shape=shape)


@once
def _coordination(episode: Episode) -> pd.DataFrame:
    pairs, names = graphs.significant_overlaps(_incidence(episode)), _network(episode).names
    return pairs.assign(first=names[pairs["first"].to_numpy()], second=names[pairs["second"].to_numpy()])


@per_run
def ties(episode: Episode) -> pd.DataFrame:
    """The graph: each pair of nodes and kind of tie, with its first tick and its number of events."""
    network = _network(episode)
    table = network.events.groupby(["a", "b", "kind"])["tick"].agg(["min", "size"]).reset_index()
    ends = {"source": network.names[table["a"].to_numpy()], "target": network.names[table["b"].to_numpy()]}
    return pd.DataFrame({**ends, "kind": table["kind"], "tick": table["min"], "events": table["size"]})


@per_run
def communities(episode: Episode) -> pd.DataFrame:
    """The Louvain community of each node that has a tie, with its ties within that community and across."""
    network, (labels, _) = _network(episode), _communities(episode)
    inside = labels[network.edges[:, 0]] == labels[network.edges[:, 1]]
    within, across = (
        np.bincount(network.edges[one].ravel(), minlength=len(labels)) for one in (inside, ~inside)
    )
    table = pd.DataFrame({"node": network.names, "community": labels, "within": within, "across": across})
    return table[labels >= 0]


@per_run
def network_growth(episode: Episode) -> pd.DataFrame:
    """The nodes that have a tie, and the ties, at up to 16 evenly spaced ticks."""
    network = _network(episode)
    return pd.DataFrame(
        dict(zip(("tick", "nodes", "ties"), graphs.growth(network.formed, network.edges), strict=True))
    )


@per_run
def coordination(episode: Episode) -> pd.DataFrame:
    """Pairs of agents that worked on the same artifacts. Those `kept` did so beyond chance."""
    return _coordination(episode)


@per_run
def removal_curves(episode: Episode) -> pd.DataFrame:
    """Connectivity as agents are deleted from the graph. This is topology, and not physical recovery."""
    names, agents, _, edges, _ = _network(episode)
    if not len(edges):
        return pd.DataFrame(columns=["removed", "random", "hubs_first"])
    rng, counts = np.random.default_rng(0), _TENTHS * agents // 10
    orders = [rng.permutation(agents) for _ in range(RANDOM_ORDERS)]
    degrees = np.bincount(edges.ravel(), minlength=agents)
    hubs = orders[0][np.argsort(-degrees[orders[0]], kind="stable")]  # equal degrees go in a random order
    *random, targeted = (graphs.largest_component(edges, len(names), one, counts) for one in (*orders, hubs))
    return pd.DataFrame({"removed": _TENTHS / 10, "random": np.mean(random, axis=0), "hubs_first": targeted})


@per_run
def network_structure(episode: Episode) -> pd.DataFrame:
    """A run's communities, nestedness, growth exponent, reuse of ties and coordinated pairs."""
    network, (labels, modularity) = _network(episode), _communities(episode)
    inside = labels[network.edges[:, 0]] == labels[network.edges[:, 1]]
    occasions = len(network.events.drop_duplicates(["a", "b", "tick"]))
    return one_row(
        nodes=int((labels >= 0).sum()),
        ties=len(inside),
        communities=int(labels.max()) + 1,
        modularity=modularity,
        ties_within=int(inside.sum()),
        ties_across=int((~inside).sum()),
        share_across=mean((~inside).tolist()),
        nodf=graphs.nodf(_incidence(episode)),
        alpha=graphs.scaling_exponent(*graphs.growth(network.formed, network.edges)[1:]),
        tie_reuse=1 - len(inside) / occasions if occasions else None,
        overlapping_pairs=len(_coordination(episode)),
        coordinated_pairs=int(_coordination(episode)["kept"].sum()),
    )
