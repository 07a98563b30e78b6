"""The report's section on behaviour."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.preprocessing import scale

from swarmworld_env.evaluation.analysis import phenotyping
from swarmworld_env.evaluation.analysis.behaviour import FEATURES, PHYSICAL, WINDOW, contact_and_crowding
from swarmworld_env.evaluation.analysis.clustering import WEAKEST_SILHOUETTE
from swarmworld_env.evaluation.analysis.report.blocks import Chart, Section, Table, compared, effects, means
from swarmworld_env.evaluation.analysis.report.charts import Charts, heat_map, panels
from swarmworld_env.evaluation.analysis.report.outcome_section import SEED_DOTS
from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH, by_seed
from swarmworld_env.evaluation.analysis.societies import RUN, Societies

_MEASURES = {
    "artifact_centred": "artifact-centred fraction,\nall features",
    "artifact_centred_physical": "artifact-centred fraction,\nphysical features",
    "artifact_contact_auc": "artifact-contact AUC",
    "crowding": "crowding (others in touch)",
}
_MOST_DOTS = 1500


def _phenotypes(charts: Charts, table: pd.DataFrame, features: tuple[str, ...]) -> Figure | None:
    if table.empty:
        return None
    figure, (cloud, profile) = panels(2, height=3.4, width_ratios=(1, 1.25))
    points = scale(np.sqrt(table[list(features)].to_numpy(float)))
    dots = table.iloc[np.random.default_rng(0).permutation(len(table))[:_MOST_DOTS]]
    for look, own in charts.arms(dots):
        cloud.plot(own["movement"], own["contact"], ls="", alpha=0.45, markeredgewidth=0, **look.dots(3.5))
    for number, own in table.groupby("phenotype"):
        ring = {"boxstyle": "circle", "facecolor": "white"}
        cloud.text(
            own["movement"].mean(), own["contact"].mean(), str(number), ha="center", va="center", bbox=ring
        )
    cloud.set(xlabel="share of ticks spent moving", ylabel="share of ticks in touch with an artifact")
    profiles = pd.DataFrame(points, columns=features).groupby(table["phenotype"]).mean()
    shares = table["phenotype"].value_counts(normalize=True)
    heat_map(profile, profiles.rename(index=lambda one: f"{one} ({shares[one]:.0%})").T, -2, 2, "RdGy_r")
    profile.set(xlabel="phenotype (share of agents)", ylabel="feature", title="mean, in standard deviations")
    return charts.legend(figure, table)


def _transitions(moves: pd.DataFrame) -> Figure | None:
    if moves.empty:
        return None
    seeds, kinds = by_seed(moves, ["share"], ["before", "after"]), sorted(set(moves["after"]))
    groups = list(seeds.groupby("condition", sort=False))
    figure, axes = panels(len(groups), height=2.2)
    for panel, (condition, own) in zip(axes, groups, strict=True):
        shares = own.pivot_table("share", "before", "after").reindex(index=kinds, columns=kinds)
        heat_map(panel, shares, 0, 1)
        panel.set(title=str(condition), xlabel="phenotype in the next window", ylabel="phenotype in a window")
    return figure


def _verdict(fit: "pd.Series[str]") -> str:
    if fit["verdict"] == NOT_ENOUGH:
        return ""
    numbers = f"silhouette {fit['silhouette']:.2f}, p = {fit['p']:.2f}"
    if fit["verdict"] == "real clusters":
        return f"The data show {fit['clusters']} real clusters ({numbers})."
    return f"The data show no real clusters ({numbers}): these phenotypes only cut a continuum into parts."


def section(societies: Societies, charts: Charts) -> Section:
    every, physical = (phenotyping.phenotypes(societies, physical=one) for one in (False, True))
    quality, moves = phenotyping.cluster_quality(societies), phenotyping.transitions(societies)
    contact, centred = contact_and_crowding(societies), phenotyping.artifact_centred_fraction(societies)
    summary = contact.merge(centred, how="left", on=RUN)
    differences = compared(summary, _MEASURES, societies.shared)
    of_all, of_physical, of_windows = (_verdict(fit) for _, fit in quality.iterrows())
    fitted = ", ".join(societies.shared or societies.conditions)
    paragraphs = [
        "Agents are clustered by what they did, with no label of their condition, in one joint fit over: "
        f"{fitted}. Communication and forking differ between treatments by construction, so the fit is "
        "repeated without them."
    ]
    weak = "no real clusters" in set(quality.query("unit == 'agent'")["verdict"])
    caution = " Without real clusters, the fraction says only which side of an arbitrary cut agents fall."
    about = f"A dot is an agent (at most {_MOST_DOTS:,} are drawn), and a ring is a phenotype's mean."
    blocks: list[Chart | Table] = [
        Table(
            "Are there clusters?",
            f"They are real if the silhouette is at least {WEAKEST_SILHOUETTE} and p is 0.05, its least "
            "value. p sets the silhouette against single clouds and against shuffled features.",
            quality,
            unfolded=True,
        ),
        Chart(
            "phenotypes",
            "Phenotypes, from all features",
            f"{of_all} {about}",
            _phenotypes(charts, every, FEATURES),
        ),
        Chart(
            "phenotypes_physical",
            "Phenotypes, from physical features only",
            f"{of_physical} {about}",
            _phenotypes(charts, physical, PHYSICAL),
        ),
        Chart(
            "behaviour",
            "Life around artifacts",
            "An agent is artifact-centred if its phenotype has more artifact contact than the other agents, "
            f"by {phenotyping.CENTRED_MARGIN} standard deviations or more."
            f"{caution if weak else ''} {SEED_DOTS}",
            charts.strips(summary, _MEASURES, columns=4),
        ),
        means("Mean behaviour", summary, list(_MEASURES)),
        effects("Differences in behaviour between shared worlds", differences),
        Chart(
            "transitions",
            f"Transitions between {WINDOW}-tick windows",
            "The share of each row that goes to each column, averaged over seeds and populations. Windows "
            "have a fit of their own, on physical features; phenotype 1 has the most artifact contact. "
            f"{of_windows}",
            _transitions(moves),
        ),
    ]
    files = {
        "cluster_quality": quality,
        "phenotypes": every,
        "phenotypes_physical": physical,
        "artifact_centred_fraction": centred,
        "contact_and_crowding": contact,
        "transitions": moves,
        "behaviour_differences": differences,
    }
    return Section("Behaviour", paragraphs, blocks, files)
