"""Panels that show each seed, and the figure that holds them, at the width of a paper's text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from dsreg.experiments.exhibits.labels import COLOURS, label

WIDTH = 5.5  # inches
STYLE: dict[Any, Any] = sns.axes_style("ticks") | sns.plotting_context("paper", font_scale=0.8)
STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.7, "axes.titlelocation": "left"}
STYLE |= {f"{axis}tick.major.{key}": size for axis in "xy" for key, size in (("size", 2.5), ("width", 0.7), ("pad", 2))}
STYLE |= {"font.sans-serif": ["DejaVu Sans"], "pdf.fonttype": 42}  # embedded as TrueType, since venues refuse Type 3
_SPARE_COLOURS = ("#8c564b", "#9467bd", "#17becf", "#bcbd22", "#1a1a1a", "#f4a6a6")
_PUBLISHED = "Published"


@dataclass(frozen=True)
class Plate:
    figure: Figure
    caption: str  # a sentence or two, as in a paper
    notes: str = ""  # for the exhibit's page alone

    def write(self, stem: Path, caption: str) -> str:
        """Write STEM.png and STEM.pdf, and return Markdown that shows the first."""
        self.figure.savefig(f"{stem}.png", dpi=170)
        self.figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})  # equal rows, equal bytes
        return f"![{label(stem.name)}]({quote(stem.name)}.png)"


def panels(
    n_columns: int, n_rows: int = 1, size: tuple[float, float] = (3.3, 2.8), **options: Any
) -> tuple[Figure, list[Axes]]:
    """A grid of panels of the shape `size`, scaled to `WIDTH`, as a flat list. `options` go to `Figure.subplots`."""
    figure = Figure(figsize=(WIDTH, WIDTH / n_columns * size[1] / size[0] * n_rows + 0.3), layout="constrained")
    return figure, list(figure.subplots(n_rows, n_columns, squeeze=False, **options).flat)


def palette(names: Iterable[Any]) -> dict[str, str]:
    """Colours by label."""
    spare = cycle(_SPARE_COLOURS)
    return {label(name): COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def _metric(rows: pd.DataFrame) -> str:
    metrics = rows["metric"].unique()
    return label(metrics[0]) if len(metrics) == 1 else ""


def bars(ax: Axes, rows: pd.DataFrame, x: str = "method", hue: str = "method", from_zero: bool = True) -> None:
    """Means as bars, seeds as dots and any column `paper` as crosses, for rows of one metric (or with x="metric").

    Without `from_zero` the axis fits the values, and the means are dashes, since a cut bar misleads.
    """
    if rows.empty:
        return
    colours = palette(rows[hue])
    groups = [rows] if x == hue else [group for _, group in rows.groupby(x, sort=False, dropna=False)]
    width = 0.8 / max(group[hue].nunique() for group in groups)
    for middle, group in enumerate(groups):
        names = group[hue].map(label)
        present = [name for name in colours if (names == name).any()]
        for slot, name in enumerate(present):
            part, at = group[names == name], middle + width * (slot - (len(present) - 1) / 2)
            values, colour = part["value"].to_numpy(), colours[name]
            if from_zero:
                ax.bar(at, values.mean(), 0.92 * width, color=colour, linewidth=0, label=name)
            else:
                ax.hlines(values.mean(), at - 0.46 * width, at + 0.46 * width, colour, linewidth=2.5, label=name)
            spread = width * np.linspace(-0.3, 0.3, len(values) + 2)[1:-1]
            ax.scatter(at + spread, values, s=2.5, color="black", alpha=0.55, linewidth=0, zorder=3)
            if "paper" in part and pd.notna(paper := part["paper"].iloc[0]):
                ax.plot(at, paper, "X", mfc="white", mec="black", mew=0.7, ms=6, zorder=4, label=_PUBLISHED)
    ticks = [] if x == hue else [label(group[x].iloc[0]) for group in groups]
    ax.set_xticks(range(len(ticks)), ticks)
    ax.set(ylabel=_metric(rows), xlim=(-0.55, len(groups) - 0.45))


def lines(
    ax: Axes, rows: pd.DataFrame, x: str, hue: str = "method", log: bool = False, style: str | None = None
) -> None:
    """Means as lines, seeds as dots and any column `paper` as crosses, against x. `style` sets the dashes."""
    if rows.empty:
        return
    data, colours = rows.assign(**{hue: rows[hue].map(label)}), palette(rows[hue])
    if style:
        named = rows[style].map(label)
        data = data.assign(**{style: f"{label(style)}: " + named if rows[style].dtype.kind in "if" else named})
    common: dict[str, Any] = {"data": data, "x": x, "y": "value", "hue": hue, "palette": colours, "ax": ax}
    sns.lineplot(**common, errorbar=None, marker="o", markersize=3, markeredgewidth=0, style=style)
    sns.scatterplot(**common, s=4, alpha=0.35, linewidth=0, legend=False)
    if "paper" in data and data["paper"].notna().any():
        for name, part in data.dropna(subset="paper").drop_duplicates([hue, x]).sort_values(x).groupby(hue):
            ax.plot(part[x], part["paper"], ":x", color=colours[str(name)], mew=0.8, ms=6, lw=0.7)
        ax.plot([], [], ":x", color="black", mew=0.8, ms=6, lw=0.7, label=_PUBLISHED)
    ax.set(xlabel=label(x), ylabel=_metric(rows))
    if log:
        ax.set_xscale("log")
        ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    ticks = sorted(rows[x].unique())
    if len(ticks) <= 8:
        ax.set_xticks(ticks, [EngFormatter(places=0, sep="")(tick) if tick >= 5000 else f"{tick:g}" for tick in ticks])


def shared_legend(figure: Figure, n_columns: int = 5) -> None:
    """Move the panels' legends into one under the figure, and hide the panels that are empty."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if not ax.has_data():
            ax.set_axis_off()
        for handle, name in zip(*ax.get_legend_handles_labels(), strict=True):
            if not (name.isidentifier() and name.islower()):  # seaborn heads each group with its column's name
                entries.setdefault(name, handle)
        if legend := ax.get_legend():
            legend.remove()
    names = sorted(entries, key=lambda name: name == _PUBLISHED)
    options: dict[str, Any] = {"ncols": n_columns, "frameon": False, "columnspacing": 1.2, "handletextpad": 0.5}
    figure.legend([entries[name] for name in names], names, loc="outside lower center", **options)
