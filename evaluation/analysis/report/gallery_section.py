"""The report's gallery of distinct technologies."""

import pandas as pd
from matplotlib.figure import Figure

from swarmworld_env.evaluation.analysis import showcase
from swarmworld_env.evaluation.analysis.report.blocks import Chart, Section
from swarmworld_env.evaluation.analysis.report.charts import Charts, panels, short_label
from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH
from swarmworld_env.evaluation.analysis.societies import Societies


def _ranking(charts: Charts, found: pd.DataFrame) -> Figure | None:
    if found.empty:
        return None
    figure, (axes,) = panels(1, height=0.6 + 0.25 * len(found))
    figure.set_figwidth(10.5)
    for look, own in charts.arms(found):
        axes.hlines(own.index, 0, own["performance"], color=look.colour)
        axes.plot(own["performance"], own.index, ls="", **look.dots(6))
    axes.set_yticks(
        found.index, [f"{rank}. {short_label(name)}" for rank, name in enumerate(found["name"], 1)]
    )
    axes.set(xlabel="peak performance", xlim=0, ylim=(len(found) - 0.5, -0.5))
    figure.supylabel("name given", size="medium")  # a long name would push an axis's label off the SVG
    return charts.legend(figure, found)


def section(societies: Societies, charts: Charts, size: int, embed: showcase.Embedding) -> Section:
    paragraphs = [
        "The best artifacts of all runs, going down the ranking by peak performance. One is skipped if its "
        f"description repeats another, if its cluster already has {showcase.CLUSTER_CAP}, or if its cosine "
        f"similarity to one already chosen is above {showcase.MAX_SIMILARITY}. Claims are the builder's own "
        "words, which nothing has checked."
    ]
    try:
        found = showcase.gallery(societies, size, embed=embed)
    except showcase.TooFewTechnologiesError as error:
        found = error.found
        paragraphs.append(
            f"{NOT_ENOUGH.capitalize()} to fill the gallery: found {len(found)} of the {size} asked for."
        )
    chart = Chart(
        "gallery",
        "Distinct technologies",
        "Each is one artifact, at the best of its states, which are stored every 16 ticks.",
        _ranking(charts, found),
    )
    cards = [card | {"colour": charts.look(card["condition"]).colour} for card in found.to_dict("records")]
    files = {"gallery": found, "technologies": showcase.technologies(societies)}
    return Section("Gallery", paragraphs, [chart], files, cards)
