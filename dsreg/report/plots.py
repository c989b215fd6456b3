"""The report's plots, for notebooks. Each returns a Matplotlib figure, and none touches pyplot or needs a display."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dsreg.core.arrays import Array
from dsreg.estimator import DSReg
from dsreg.report.charts import COLOURS, GREY
from dsreg.report.exhibits import Pictures, Readings, Sweep, exhibit, latents_of
from dsreg.report.gaussianity import measure_gaussianity

_WIDTH = 10.0  # inches


class Plot(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def plot_latents(
    model: DSReg, h: Array, x: Array, latents: Sequence[int] | None = None, *, columns: Sequence[str] | None = None
) -> Figure:
    """A row for each latent: its footprint, and the frames or readings from its lowest value to its highest.

    h is (n, d) and x the (n, ...) observations behind it. `columns` names those of a 2-D x.
    """
    z = latents_of(model, h)
    latents = range(z.shape[1]) if latents is None else latents
    shown = exhibit(model, z, x, latents, columns)
    # Axes are placed by hand, since a layout engine would take most of the time with many latents.
    height = 1.45 if isinstance(shown, Pictures) else 1.8
    figure = Plot(figsize=(_WIDTH, height * len(latents)))
    for position, latent in enumerate(latents):
        bottom, share = 1 - (position + 1) / len(latents), 1 / len(latents)
        figure.text(0.004, bottom + 0.6 * share, f"Latent {latent}", rotation=90, va="center", weight="bold")
        if isinstance(shown, Pictures):
            left = figure.add_axes((0.03, bottom + 0.26 * share, 0.1, 0.7 * share))
            right = figure.add_axes((0.145, bottom + 0.26 * share, 0.85, 0.7 * share))
            _draw_footprint(left, shown.after[latent], shown.sweeps[latent])
            _draw_sweep(right, shown.sweeps[latent])
        else:
            left = figure.add_axes((0.21, bottom + 0.25 * share, 0.3, 0.7 * share))
            right = figure.add_axes((0.6, bottom + 0.25 * share, 0.38, 0.7 * share))
            _draw_readings(left, right, shown, latent)
    return figure


def _draw_footprint(axes: Axes, footprint: np.ndarray, sweep: Sweep) -> None:
    height, width = sweep.frames.shape[1:3]
    axes.imshow(footprint, cmap="magma", vmin=0, extent=(0, width, height, 0), interpolation="none")
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_xlabel("footprint", size=8)


def _draw_sweep(axes: Axes, sweep: Sweep) -> None:
    gap = max(1, sweep.frames.shape[2] // 24)
    frames = np.pad(sweep.frames, [(0, 0), (0, 0), (0, gap), (0, 0)], constant_values=255)
    axes.imshow(np.hstack(list(frames)), interpolation="none")
    labels = [f"{value:+z.1f}\nrow {row}" for value, row in zip(sweep.values, sweep.rows, strict=True)]
    axes.set_xticks((np.arange(len(frames)) + 0.5) * frames.shape[2] - (gap + 1) / 2, labels)
    axes.set(yticks=[], frame_on=False, anchor="W")
    axes.tick_params(length=0, labelsize=8)


def _draw_readings(bars: Axes, curves: Axes, shown: Readings, latent: int) -> None:
    strongest = shown.strongest(latent, len(COLOURS))
    bars.barh(range(len(strongest)), shown.after[latent, strongest], color=COLOURS, height=0.7)
    bars.set_yticks(range(len(strongest)), [_short(shown.columns[j]) for j in strongest], parse_math=False)
    bars.set(ylim=(len(COLOURS) - 0.5, -0.5), xlim=(0, 1.05 * shown.after.max() or 1))
    bars.set_xlabel("footprint: change of the column, in its standard deviations", size=8)

    curves.set_prop_cycle(color=COLOURS)
    curves.plot(*shown.curves(latent, strongest), marker=".")
    curves.set_xlabel("value of the latent", size=8)
    curves.set_ylabel("mean reading\n(standardised)", size=8)
    _tidy(bars, curves)


def plot_dependencies(model: DSReg, h: Array, x: Array, *, columns: Sequence[str] | None = None) -> Figure:
    """How strongly each coordinate moves each part of x, before the rotation and after it."""
    shown = exhibit(model, latents_of(model, h), x, [], columns)
    before, after, names = shown.matrices()
    figure = Plot(figsize=(_WIDTH, np.clip(1.8 + 0.25 * len(after), 3, 7) + bool(names)), layout="constrained")
    panels = figure.subplots(2, sharex=True)
    for axes, matrix, title, rows in zip(
        panels, (before, after), ("Before the rotation", "After"), ("coordinate", "latent"), strict=True
    ):
        image = axes.imshow(matrix, cmap="magma", vmin=0, vmax=after.max(), aspect="auto", interpolation="none")
        axes.set_title(title, loc="left", size=10)
        axes.set_ylabel(rows, size=9)
        axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.tick_params(labelsize=8, length=0)
    if names:
        panels[1].set_xticks(
            range(len(names)), [*map(_short, names)], parse_math=False, rotation=45, ha="right", rotation_mode="anchor"
        )
    else:
        panels[1].set_xticks([])
    parts = "columns" if isinstance(shown, Readings) else "cells of the image that move"
    panels[1].set_xlabel(f"{parts}, grouped by the latent that moves them most", size=9)
    figure.colorbar(image, ax=panels, pad=0.015, aspect=30).ax.tick_params(labelsize=8)
    return figure


def plot_gaussianity(model: DSReg, h: Array) -> Figure:
    """Each latent's quantiles against a Gaussian's, and its distance from one."""
    measured = measure_gaussianity(latents_of(model, h))
    figure = Plot(figsize=(_WIDTH, 2.8), layout="constrained")
    curves, bars = figure.subplots(1, 2, width_ratios=[1, 2])
    curves.plot(measured.expected, measured.quantiles, color=COLOURS[0], linewidth=1, alpha=0.6)
    curves.axline((0, 0), slope=1, color="black", linestyle="--", linewidth=1)
    curves.set_xlabel("Gaussian quantile", size=9)
    curves.set_ylabel("quantile of each latent", size=9)
    bars.bar(range(len(measured.distances)), measured.distances, color=COLOURS[0], width=0.7)
    bars.axhline(measured.largest, color=COLOURS[1], linewidth=1, label="largest, with random directions")
    bars.axhline(measured.chance, color="black", linestyle="--", linewidth=1, label="the same for a Gaussian sample")
    bars.set_ylim(0, max(0.1, 1.3 * measured.largest, 1.3 * measured.chance))
    bars.set_xlabel("latent", size=9)
    bars.set_ylabel("distance from a Gaussian", size=9)
    bars.xaxis.set_major_locator(MaxNLocator(16, integer=True, min_n_ticks=1))
    bars.legend(fontsize=8, frameon=False, ncols=2, loc="upper right")
    _tidy(curves, bars)
    return figure


def _tidy(*panels: Axes) -> None:
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["bottom", "left"]].set_color(GREY)
        axes.tick_params(labelsize=8, color=GREY)


def _short(name: str, most: int = 28) -> str:
    """A name on one line, without the control characters that SVG forbids. Names often differ only at one end."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
