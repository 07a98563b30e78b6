"""The report's section on networks."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from swarmworld_env.evaluation.analysis import networks
from swarmworld_env.evaluation.analysis.report.blocks import Chart, Section, Table, compared, effects, means
from swarmworld_env.evaluation.analysis.report.charts import Charts, Look, examples, panels
from swarmworld_env.evaluation.analysis.report.outcome_section import SEED_DOTS, SEED_LINES
from swarmworld_env.evaluation.analysis.societies import RUN, Societies

_MEASURES = {
    "communities": "Louvain communities",
    "modularity": "modularity",
    "share_across": "share of ties across communities",
    "nodf": "nestedness (NODF, 0–100)",
    "alpha": "α in ties ∝ nodes^α",
    "tie_reuse": "share of events on earlier ties",
    "ties": "ties",
    "overlapping_pairs": "pairs that share an artifact",
    "coordinated_pairs": "pairs that do so beyond chance",
}
_COMPARED = {name: _MEASURES[name] for name in ("modularity", "nodf", "alpha", "tie_reuse")}
_MOST_NODES = 450
_ARTIFACT = Look("artifact", "0.25", ".", hollow=False).dots(3.5)


def _graphs(charts: Charts, ties: pd.DataFrame) -> Figure | None:
    if ties.empty:
        return None
    runs = examples(ties)
    figure, axes = panels(len(runs), 2, height=3.8)
    for panel, (condition, title, rows) in zip(axes, runs, strict=True):
        whole = nx.Graph(list(zip(rows["source"], rows["target"], strict=True)))
        kept = dict.fromkeys(sorted(whole, key=whole.degree, reverse=True)[:_MOST_NODES])
        graph = nx.Graph([edge for edge in whole.edges if edge[0] in kept and edge[1] in kept])
        at = nx.spring_layout(graph, seed=0)
        lines = [(at[one], at[other]) for one, other in graph.edges]
        panel.add_collection(LineCollection(lines, colors="0.5", linewidths=0.3, alpha=0.5))
        for kind, dots in {"artifact": _ARTIFACT, "agent": charts.look(condition).dots(5)}.items():
            points = np.reshape([at[name] for name in graph if name.startswith(kind)], (-1, 2))
            panel.plot(*points.T, ls="", **dots)
        panel.set(title=title, xlabel="layout x", ylabel="layout y", xticks=[], yticks=[])
    return figure


def _growth(charts: Charts, growth: pd.DataFrame) -> Figure | None:
    if growth["nodes"].nunique() < 3:
        return None
    groups = list(growth.groupby("population"))
    figure, axes = panels(len(groups))
    for panel, (population, own) in zip(axes, groups, strict=True):
        for look, rows in charts.arms(own):
            for _, run in rows.groupby(RUN):
                panel.loglog(run["nodes"], run["ties"], color=look.colour, lw=0.9, alpha=0.8)
        for axis in (panel.xaxis, panel.yaxis):  # the usual labels of powers are mathematical markup
            axis.set(
                major_locator=LogLocator(subs=(1, 3)),
                major_formatter="{x:g}",
                minor_formatter=NullFormatter(),
            )
        panel.set(xlabel="nodes", ylabel="ties", title=f"N = {population}")
    return charts.legend(figure, growth, joined=True)


def section(societies: Societies, charts: Charts) -> Section:
    structure, ties = networks.network_structure(societies), networks.ties(societies)
    growth, removal = networks.network_growth(societies), networks.removal_curves(societies)
    differences = compared(structure, _COMPARED, societies.shared)
    paragraphs = [
        "Nodes are agents and artifacts. Ties come from social, construction, program, repair and descent "
        "events, and have no weight or direction. Social ties exist only where the treatment permits them, "
        "and an isolated search has a separate graph for each member."
    ]
    blocks: list[Chart | Table] = [
        Chart(
            "graphs",
            "The agent–artifact graph",
            "The first run of each condition. Coloured marks are agents, and grey dots are artifacts. "
            f"Places come from a spring layout, not from the map. At most the {_MOST_NODES} best-connected "
            "nodes are drawn.",
            _graphs(charts, ties),
        ),
        Chart(
            "network_structure",
            "Structure",
            "A pair of agents is beyond chance if its shared artifacts pass a hypergeometric test, given "
            "both degrees, at a false discovery rate of 5%. Living near each other, or tending the same "
            f"popular artifacts, is enough for that. {SEED_DOTS}",
            charts.strips(structure, _MEASURES) if len(ties) else None,
        ),
        means("Mean structure", structure, [*_MEASURES, "ties_within", "ties_across"]),
        effects("Differences in structure between shared worlds", differences),
        Chart(
            "network_growth",
            "Growth of ties",
            "A line is a run, and α is its slope on these logarithmic axes. α can pass 1 with no "
            "interaction, since an agent is counted once however much it builds.",
            _growth(charts, growth),
        ),
        Chart(
            "removal",
            "Connectivity as agents are removed: topology, not physical recovery",
            "The largest component's share of the nodes left, when agents are deleted from the finished "
            f"graph. Nothing is simulated, so this does not say how a society would cope. {SEED_LINES}",
            charts.curves(
                removal,
                "removed",
                "share of agents removed",
                {
                    "random": "largest component,\nrandom order",
                    "hubs_first": "largest component,\nhubs first",
                },
            ),
        ),
    ]
    files = {
        "network_structure": structure,
        "ties": ties,
        "communities": networks.communities(societies),
        "network_growth": growth,
        "coordination": networks.coordination(societies),
        "removal_curves": removal,
        "network_differences": differences,
    }
    return Section("Networks", paragraphs, blocks, files)
