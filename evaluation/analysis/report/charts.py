"""The forms of chart that the sections share. A condition has one colour and one marker in all of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from swarmworld_env.engine.contract import CONTRACTS
from swarmworld_env.evaluation.analysis.seeds import NOT_ENOUGH, by_seed

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "legend.frameon": False,
    "savefig.dpi": 130,
    "svg.fonttype": "none",
    "svg.hashsalt": "swarmworld",  # ids are otherwise random
    "text.parse_math": False,  # a dollar sign in an agent's text is a dollar sign
}
WIDTH = 10.5
# The palette of Okabe and Ito, then Tol's, which both hold up under colour blindness.
_COLOURS = "#0072B2 #009E73 #E69F00 #CC79A7 #D55E00 #56B4E9 #000000 #332288 #999933 #882255".split()  # noqa: SIM905
_MARKERS = "os^DvP<"
_LONGEST_LABEL = 48
Labels = Mapping[str, str]
"""The label of each column to draw."""


class Look(NamedTuple):
    label: str
    colour: str
    marker: str
    hollow: bool

    def dots(self, size: float = 4) -> dict[str, Any]:
        face = "white" if self.hollow else self.colour
        return {"color": self.colour, "marker": self.marker, "markersize": size, "markerfacecolor": face}

    @property
    def dashes(self) -> str:
        return "--" if self.hollow else "-"


def panels(count: int, columns: int = 3, height: float = 2.5, **shared: Any) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((WIDTH if columns > 1 else WIDTH * 0.7, height * rows + 0.5), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def short_label(name: str) -> str:
    """A name that an agent or a scenario gave. Control characters have no place in SVG."""
    name = "".join(char if char.isprintable() else " " for char in name).strip() or "unnamed"
    return name[:_LONGEST_LABEL] + "…" * (len(name) > _LONGEST_LABEL)


def lacking(axes: Axes) -> None:
    axes.text(0.5, 0.5, NOT_ENOUGH, ha="center", va="center", color="0.35", transform=axes.transAxes)
    axes.set_yticks([])


def legend(figure: Figure, handles: Sequence[Any]) -> Figure:
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles) if len(handles) < 6 else 3)
    return figure


class Charts:
    """Draws tables that have a `condition` and perhaps a `control`. Too little data gives None."""

    def __init__(self, conditions: Sequence[str]) -> None:
        names = dict.fromkeys([*CONTRACTS, *conditions])
        self._looks = dict(zip(names, zip(cycle(_COLOURS), cycle(_MARKERS)), strict=False))

    def look(self, condition: Any, control: Any = "shared") -> Look:
        label = condition if control == "shared" else f"{condition}, {control}"
        return Look(label, *self._looks[condition], hollow=control == "pooled")

    def arms(self, table: pd.DataFrame) -> Iterator[tuple[Look, pd.DataFrame]]:
        groups, order = table.groupby(["condition", *_control(table)], sort=False), list(self._looks)
        for key, own in sorted(groups, key=lambda group: order.index(str(group[0][0]))):
            yield self.look(*key), own

    def legend(self, figure: Figure, table: pd.DataFrame, joined: bool = False) -> Figure:
        looks = [look for look, _ in self.arms(table)]
        return legend(
            figure,
            [
                Line2D([], [], ls=one.dashes if joined else "", label=one.label, **one.dots(5))
                for one in looks
            ],
        )

    def dodged(self, axes: Axes, table: pd.DataFrame) -> Iterator[tuple[Look, float, float, pd.DataFrame]]:
        """Lays populations along x. Yields the look, place, width and rows of each arm at each."""
        populations, arms = sorted(set(table["population"])), list(self.arms(table))
        width = 0.8 / len(arms)
        axes.set_xticks(range(len(populations)), map(str, populations))
        axes.set(xlabel="population", xlim=(-0.5, len(populations) - 0.5))
        for place, (look, own) in enumerate(arms):
            for population, rows in own.groupby("population"):
                yield look, populations.index(population) - 0.4 + (place + 0.5) * width, width, rows

    def strips(self, table: pd.DataFrame, labels: Labels, columns: int = 3) -> Figure | None:
        """A panel for each measure, with a dot for each seed and a bar at their mean."""
        seeds = by_seed(table, list(labels), _control(table))
        if not seeds[list(labels)].notna().any(axis=None):
            return None
        figure, axes = panels(len(labels), columns)
        for panel, (measure, label) in zip(axes, labels.items(), strict=True):
            for look, x, width, rows in self.dodged(panel, seeds):
                if len(values := rows[measure].dropna().to_numpy(float)):
                    spread = np.linspace(-0.35, 0.35, len(values) + 2)[1:-1] * min(width, 0.3)
                    panel.plot(x + spread, values, ls="", alpha=0.8, clip_on=False, **look.dots())
                    bar = np.array([-0.48, 0.48]) * min(width, 0.3)
                    panel.plot(x + bar, [values.mean()] * 2, color=look.colour, solid_capstyle="butt")
            panel.set_ylabel(label)
            if seeds[measure].isna().all():
                lacking(panel)
            elif seeds[measure].min() >= 0:
                panel.set_ylim(0, 1.08 * seeds[measure].max() or 1)
        return self.legend(figure, seeds)

    def curves(
        self, table: pd.DataFrame, x: str, x_label: str, labels: Labels, dots: bool = False
    ) -> Figure | None:
        """A panel for each measure and population, with a line for each seed and one for their mean."""
        if table[x].nunique() < 2:
            return None
        seeds, count = by_seed(table, list(labels), [*_control(table), x]), table["population"].nunique()
        figure, axes = panels(
            count * len(labels), count if count > 1 else 3, sharey="row" if count > 1 else False
        )
        places = iter(axes)
        for measure, label in labels.items():
            for population, own in seeds.groupby("population"):
                panel = next(places)
                for look, rows in self.arms(own):
                    wide = rows.pivot(index=x, columns="seed", values=measure).astype(float)
                    line: dict[str, Any] = {"ls": look.dashes, "color": look.colour}
                    panel.plot(wide.index, wide.to_numpy(), lw=0.6, alpha=0.35, **line)
                    panel.plot(wide.index, wide.mean(axis=1), lw=1.8, **line | (look.dots() if dots else {}))
                panel.set(xlabel=x_label, ylabel=label, title=f"N = {population}")
        for panel in axes:
            panel.set_ylim(bottom=0)
        return self.legend(figure, seeds, joined=True)


def _control(table: pd.DataFrame) -> list[str]:
    return ["control"] if "control" in table else []


def heat_map(axes: Axes, values: pd.DataFrame, low: float, high: float, colours: str = "Greys") -> None:
    """Each cell shows its number too. One without a value stays blank."""
    grid = values.astype(float).to_numpy()
    axes.pcolormesh(np.ma.masked_invalid(grid), cmap=colours, vmin=low, vmax=high, edgecolors="white")
    for (row, column), value in np.ndenumerate(grid):
        if np.isfinite(value):
            ink = "white" if abs(value) > 0.6 * high else "black"
            axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", color=ink, size=8)
    axes.set_xticks(np.arange(grid.shape[1]) + 0.5, map(str, values.columns))
    axes.set_yticks(np.arange(grid.shape[0]) + 0.5, map(str, values.index))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def examples(table: pd.DataFrame, most: int = 4) -> list[tuple[str, str, pd.DataFrame]]:
    """Each condition's name, a title, and the rows of its first run at the least population."""
    found = []
    for condition, own in list(table.groupby("condition", sort=False))[:most]:
        (population, seed, _), rows = next(iter(own.groupby(["population", "seed", "trial"])))
        found.append((str(condition), f"{condition}, N = {population}, seed {seed}", rows))
    return found
