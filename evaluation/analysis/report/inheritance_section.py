"""The report's section on inheritance."""

import networkx as nx
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from swarmworld_env.evaluation.analysis import descent, diffusion
from swarmworld_env.evaluation.analysis.report.blocks import Chart, Section, Table, compared, effects, means
from swarmworld_env.evaluation.analysis.report.charts import Charts, Look, examples, panels
from swarmworld_env.evaluation.analysis.report.outcome_section import SEED_DOTS
from swarmworld_env.evaluation.analysis.societies import RUN, Societies
from swarmworld_env.evaluation.analysis.texts import CHANNELS, text_crossing

_DESCENT = {
    "max_depth": "deepest lineage (forks)",
    "mean_depth": "mean lineage depth (forks)",
    "cross_agent_forks": "cross-agent forks",
    "cross_agent_fork_share": "share of forks across agents",
    "several_contributors": "share of artifacts with\nseveral contributors",
    "causal_closure": "causal closure",
}
_ADOPTION = {
    "adopted_share": "share of technologies adopted",
    "adoption_delay": "median delay (ticks)",
    "adoption_reach": "adopters of each adopted",
    "began_with_observation": "share begun by observation",
}
_COMPARED = {
    name: (_DESCENT | _ADOPTION)[name]
    for name in ("max_depth", "several_contributors", "adopted_share", "adoption_delay")
}
_FAMILIES = 5


def _family_trees(axes: Axes, programs: pd.DataFrame, look: Look) -> None:
    roots = programs["root"].value_counts(sort=False).nlargest(_FAMILIES).index
    shown = programs[programs["root"].isin(roots)].drop_duplicates("program").set_index("program")
    forks = shown[shown["parent"] != ""]
    tree = nx.DiGraph([*(("", root) for root in roots), *zip(forks["parent"], forks.index, strict=True)])
    heights: dict[str, float] = {}
    leaves = 0
    for name in nx.dfs_postorder_nodes(tree, ""):
        below = [heights[child] for child in tree[name]]
        leaves += not below
        heights[name] = sum(below) / len(below) if below else leaves
    at = {name: (tick, heights[name]) for name, tick in zip(shown.index, shown["tick"], strict=True)}
    elbows = [
        [at[old], (at[old][0], at[new][1]), at[new]]
        for new, old in zip(forks.index, forks["parent"], strict=True)
    ]
    axes.add_collection(LineCollection(elbows, colors="0.65", linewidths=0.7))
    for crossed, own in shown.groupby("cross_agent"):
        dots = look._replace(hollow=not crossed).dots()
        axes.plot(own["tick"], [heights[name] for name in own.index], ls="", **dots)
    axes.set(xlabel="tick of first installation", ylabel="branches", yticks=[])
    axes.invert_yaxis()


def _lineages(charts: Charts, programs: pd.DataFrame) -> Figure | None:
    forked = programs.loc[programs["parent"] != "", RUN].drop_duplicates()
    if forked.empty:
        return None
    runs = examples(programs.merge(forked, on=RUN))
    figure, axes = panels(len(runs), 2, height=3.6)
    for panel, (condition, title, rows) in zip(axes, runs, strict=True):
        _family_trees(panel, rows, charts.look(condition))
        panel.set_title(title)
    return figure


def section(societies: Societies, charts: Charts) -> Section:
    descended, adopted = descent.inheritance(societies), diffusion.adoption(societies)
    programs, texts = descent.lineages(societies), text_crossing(societies)
    differences = compared(descended.merge(adopted, on=RUN), _COMPARED, societies.shared)
    crossed = texts.set_index([*RUN, "channel"])["characters"].unstack(sort=False).reset_index()
    blocks: list[Chart | Table] = [
        Chart(
            "lineages",
            "Program lineages",
            f"The {_FAMILIES} largest families in the first run that has a fork, for each condition. A "
            "filled mark is a fork of another agent's program; a hollow one is a root, or a fork of the "
            "agent's own.",
            _lineages(charts, programs),
        ),
        Chart(
            "inheritance",
            "Descent and contribution",
            "Contributors gave matter or labour. Causal closure is the share of the ends of an artifact's "
            f"evidence chain that are recorded observations or tests. {SEED_DOTS}",
            charts.strips(descended, _DESCENT),
        ),
        means("Mean descent and contribution", descended, list(_DESCENT)),
        Chart(
            "adoption",
            "Adoption",
            "Use of another agent's program, recipe or design. Work on the inventor's own artifact does "
            "not count. What did not begin with observation began with a lesson, a message or a "
            f"publication. {SEED_DOTS}",
            charts.strips(adopted, _ADOPTION, columns=4),
        ),
        means("Mean adoption", adopted, [*_ADOPTION, "began_with_communication"]),
        effects("Differences in inheritance between shared worlds", differences),
        Chart(
            "text_crossing",
            "Authored text that crossed between agents",
            "Each text counts once, if it was heard, inspected, taught or posted for another agent. "
            f"{SEED_DOTS}",
            charts.strips(crossed, {name: f"characters in {name}" for name in CHANNELS}, columns=4),
        ),
        means("Mean characters that crossed", crossed, CHANNELS),
    ]
    files = {
        "lineages": programs,
        "inheritance": descended,
        "provenance": descent.provenance(societies),
        "adoption": adopted,
        "adoptions": diffusion.adoptions(societies),
        "text_crossing": texts,
        "inheritance_differences": differences,
    }
    return Section("Inheritance", [], blocks, files)
