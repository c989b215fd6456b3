"""Panels that show each seed, and the figure that holds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dsreg.experiments.exhibits.labels import COLOURS, label

STYLE = sns.axes_style("ticks") | sns.plotting_context("paper") | {"axes.spines.top": False, "axes.spines.right": False}
_SPARE_COLOURS = ("#8c564b", "#9467bd", "#17becf", "#bcbd22", "#1a1a1a", "#f4a6a6")


@dataclass(frozen=True)
class Plate:
    """A figure with its caption."""

    figure: Figure
    caption: str

    def write(self, stem: Path, caption: str) -> str:
        self.figure.savefig(stem.with_suffix(".png"), dpi=130)
        self.figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})  # equal rows, equal bytes
        stem.with_suffix(".md").write_text(f"![{label(stem.name)}]({stem.name}.png)\n\n{caption}\n", encoding="utf-8")
        return f"{stem.with_suffix('.png')}\n\n{caption}\n"


def panels(
    n_columns: int, n_rows: int = 1, size: tuple[float, float] = (3.3, 2.8), **options: Any
) -> tuple[Figure, list[Axes]]:
    """A grid of panels of the given size in inches, as a flat list. `options` go to `Figure.subplots`."""
    figure = Figure(figsize=(size[0] * n_columns, size[1] * n_rows + 0.4), layout="constrained")
    return figure, list(figure.subplots(n_rows, n_columns, squeeze=False, **options).flat)


def palette(names: Iterable[Any]) -> dict[str, str]:
    """Colours by label."""
    spare = cycle(_SPARE_COLOURS)
    return {label(name): COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def _common(ax: Axes, rows: pd.DataFrame, x: str, hue: str) -> dict[str, Any]:
    metrics = rows["metric"].unique()
    ax.set(xlabel=label(x), ylabel=label(metrics[0]) if len(metrics) == 1 else " ")
    data = rows.assign(**{hue: rows[hue].map(label)})
    return {"data": data, "x": x, "y": "value", "hue": hue, "palette": palette(rows[hue]), "ax": ax}


def bars(ax: Axes, rows: pd.DataFrame, x: str = "method", hue: str = "method") -> None:
    """Means as bars and seeds as dots, for rows of one metric (or with x="metric")."""
    if rows.empty:
        return
    common = _common(ax, rows, x, hue)
    common["dodge"] = x != hue
    common["data"] = common["data"].assign(**{x: rows[x].map(label)})
    sns.barplot(**common, errorbar=None, saturation=1, legend=True)
    dots = dict.fromkeys(common["palette"], "black")
    sns.stripplot(**common | {"palette": dots}, size=2, jitter=False, alpha=0.55, legend=False)
    ax.xaxis.label.set_visible(False)
    if x == hue:
        ax.set_xticks([])


def lines(
    ax: Axes, rows: pd.DataFrame, x: str, hue: str = "method", log: bool = False, style: str | None = None
) -> None:
    """Means as lines and seeds as dots against the numeric column x. The column `style` sets the dashes."""
    if rows.empty:
        return
    common = _common(ax, rows, x, hue)
    if style:
        common["data"] = common["data"].assign(**{style: f"{label(style)}: " + rows[style].map(label)})
    sns.lineplot(**common, errorbar=None, marker="o", markersize=4, style=style)
    sns.scatterplot(**common, s=7, alpha=0.35, linewidth=0, legend=False)
    if log:
        ax.set_xscale("log")
        ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    ticks = sorted(rows[x].unique())
    if len(ticks) <= 8:
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])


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
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=n_columns, frameon=False)
