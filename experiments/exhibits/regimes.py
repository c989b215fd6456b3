"""Table 5 and Figures 7 to 9: the rotation alone, on h = Qz."""

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

_CRITERIA = {
    "exact_l1": "ℓ1",
    "exact_sqrt": "root",
    "exact_log": "log",
    "exact_count": "count",
    "exact_l1_count": "ℓ1, then\ncount",
}


def table5(study: Study) -> list[Table]:
    methods = ["lejepa", "random", "pca", "varimax", "fastica", "exact_l1", "oracle"]
    lead = pivot(
        study,
        ordered(select(study.rows, benchmark="diverse"), metric=["mcc", "dense_r2", "l1_objective"], method=methods),
        ["method"],
        ["metric"],
        "Rotations that see only h, against DSReg on exact Jacobians. Diverse footprints, h = Qz, N = 8.",
        "The paper does not state its world, so its values compare in direction only.",
        digits=2,
    )
    caption = "The same on the chain, a harder world of ours, and with estimated Jacobians."
    rows = ordered(study.rows, metric=["mcc", "l1_objective"])
    return [lead, pivot(study, rows, ["method"], ["metric", "benchmark"], caption, published=None)]


def figure7(study: Study) -> list[Plate]:
    scores = select(study.rows, metric="mcc")
    figure, axes = panels(4, size=(4, 4.6), sharey=True)
    for ax, regime in zip(axes, ["diverse", "nested", "minimal", "identical"], strict=True):
        lines(ax, select(scores, benchmark=regime, method=["lejepa", "exact_l1"]), "n_latents", log=True)
        ax.set(title=label(regime), ylim=(0, 1.03))
    shared_legend(figure)
    lead = Plate(
        figure,
        "Footprint regimes from N = 8 to 128. h = Qz, with exact Jacobians at 128 anchors; dots are seeds.",
        "Each mask was checked against Proposition 1's conditions before it was scored.",
    )
    figure, (minimal, chain, spans) = panels(3, size=(4, 3.8))
    rotated = scores[scores["method"] != "lejepa"]
    lines(minimal, select(rotated, benchmark="minimal"), "n_latents", log=True)
    lines(chain, select(rotated, benchmark="chain"), "n_latents", log=True)
    lines(spans, select(study.rows, metric="pair_cca"), "n_latents", log=True)
    for ax, title in zip(figure.axes, ["Minimal", "Chain (ours)", "Identical: the pairs' spans"], strict=True):
        ax.set_title(title)
    shared_legend(figure, 4)
    second = Plate(
        figure,
        "Counts in the two regimes where ℓ1 was seen to fall short, and the spans of identical pairs.",
        "Pair CCA is the smaller canonical correlation between a pair of latents and its matched coordinates.",
    )
    return [lead, second]


def figure8(study: Study) -> list[Plate | Table]:
    scores = select(study.rows, metric="mcc")
    figure, (criteria, anchors) = panels(2, size=(4, 2.8), sharey=True, width_ratios=[3, 2])
    papers = ordered(select(scores, panel="criteria"), method=list(_CRITERIA))
    bars(criteria, papers.assign(criterion=papers["method"].map(_CRITERIA)), "criterion", "benchmark", from_zero=False)
    lines(anchors, select(scores, panel="anchors"), "anchors", hue="benchmark", log=True)
    criteria.set_title("Criteria, at 128 anchors")
    anchors.set_title("Anchors, for ℓ1")
    shared_legend(figure)
    lead = Plate(
        figure,
        "The criterion and the number of anchors. h = Qz at N = 16, with exact Jacobians; dots are seeds.",
        "All criteria share six starts, and the hard count's threshold is 0.05.",
    )
    caption = "The criteria, with our log count."
    return [lead, pivot(study, select(scores, panel="criteria"), ["method"], ["metric", "benchmark"], caption)]


def figure9(study: Study) -> Plate:
    regimes = study.rows["benchmark"].unique()
    figure, axes = panels(len(regimes), size=(8 / len(regimes), 2.6), sharey=True)
    for ax, regime in zip(axes, regimes, strict=True):
        lines(ax, select(study.rows, benchmark=regime, metric="mcc"), "noise")
        ax.set(title=label(regime), xlabel="Noise on each Jacobian entry (sd)")
    shared_legend(figure)
    return Plate(figure, "Gaussian noise on exact Jacobians. h = Qz at N = 16, with 128 anchors; dots are seeds.")
