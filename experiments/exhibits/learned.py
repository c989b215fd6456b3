"""Figures 3 and 10: encoders trained on the triangular world."""

import numpy as np
from matplotlib.axes import Axes

from dsreg.experiments.exhibits.plots import Plate, bars, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study


def _paper_values(ax: Axes, study: Study, method: str, metric: str) -> None:
    sizes = sorted(select(study.rows, panel="released")["n_latents"].unique())
    values = [study.paper(panel="released", method=method, metric=metric, n_latents=size) for size in sizes]
    ax.plot(sizes, np.array(values, dtype=float), "kx", markersize=5, label="As published")


def figure3(study: Study) -> Plate:
    released, strong = (select(study.rows, panel=panel) for panel in ("released", "strong"))
    figure, axes = panels(3, 2, size=(3.9, 2.9))
    near_one = ["dsreg_paper", "dsreg_auto", "oracle", "raw_x"]

    lines(axes[0], select(released, metric="mcc"), "n_latents")
    _paper_values(axes[0], study, "lejepa", "mcc")
    lines(axes[1], select(released, metric="mcc", method=near_one), "n_latents")
    for ax in axes[:2]:
        _paper_values(ax, study, "dsreg_paper", "mcc")
    bars(axes[2], select(study.rows, panel="regimes", metric="mcc"), x="benchmark")
    lines(axes[3], select(strong, metric="mcc"), "n_latents")
    lines(axes[4], select(strong, metric="dense_r2", method=["lejepa", "raw_x"]), "n_latents")
    alignment = select(study.rows, metric="alignment")
    curve = alignment["method"].where(alignment["method"] == "theorem1", "encoder_" + alignment["panel"])
    lines(axes[5], alignment.assign(method=curve), "n_latents")
    axes[5].set_ylabel("E‖h⁺ − h‖² / N")

    titles = ["(a) Learned encoders", "(a) Enlarged", "(b) Footprint regimes, N = 16"]
    titles += ["(c) Strength 1: latents", "(c) Strength 1: span", "(d) Alignment"]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title)
    shared_legend(figure, 6)
    return Plate(
        figure,
        "(a) LeJEPA encoders on the triangular world at the released strength, 0.08, with a small network in place of "
        "the released one. That world is nearly the identity: raw x, with no encoder and no rotation, is the control. "
        "(b) h = Qz, from exact and from estimated Jacobians; each mask was checked against Proposition 1's "
        "conditions before it was scored, and the chain is our addition. (c) The world of (a) at strength 1, our "
        "addition, with a deeper encoder. (d) Alignment on held-out pairs after whitening, against Theorem 1's bound "
        "2(1 − ρ) for each latent. Lines and bars are means and dots are seeds. The encoders' settings were tuned on "
        "seeds that are not shown.",
    )


def figure10(study: Study) -> Plate:
    figure, axes = panels(4, size=(2.3, 2.6))
    for ax, metric in zip(axes, ("dense_r2", "mcc", "few_shot_r2", "sparse_error"), strict=True):
        bars(ax, select(study.rows, metric=metric))
    shared_legend(figure)
    return Plate(
        figure,
        "The encoders of Figure 3a at N = 8, scored on held-out states. The few-shot readout has eight labels and one "
        "coordinate for each factor. Sparse error (lower is better) is the distance from the goal of the state "
        "retrieved after moving one coordinate; the spacing of the stored states keeps it above zero. Bars are means "
        "and dots are seeds.",
    )
