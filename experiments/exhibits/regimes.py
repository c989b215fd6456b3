"""Table 5 and Figures 7 to 9: the rotation alone, on h = Qz."""

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison

_SEEDS = "Means over seeds, with each seed as a dot."


def table5(study: Study) -> Table:
    return comparison(
        study,
        ["mcc", "dense_r2", "l1_objective"],
        "Rotations of h = Qz at N = 8. PCA, Varimax and FastICA see only h. The paper's DSReg row is ℓ1 on exact "
        "Jacobians; DSReg (paper) and DSReg auto estimate them. The paper does not state its world, so its values "
        "stand beside an easy and a hard one of ours, and the objective's scale is not comparable.",
        reference=None,
    )


def figure7(study: Study) -> Plate:
    regimes = study.rows["benchmark"].unique()
    figure, axes = panels(3, len(regimes) // 3 + 1)
    for ax, regime in zip(axes, regimes, strict=False):
        lines(ax, select(study.rows, benchmark=regime, metric="mcc"), "n_latents", log=True)
        ax.set(title=label(regime), ylim=(0, 1.03))
    spans = axes[len(regimes)]
    lines(spans, select(study.rows, metric="pair_cca"), "n_latents", log=True)
    spans.set(title="Identical: the pairs' spans", ylim=(0, 1.03))
    shared_legend(figure)
    return Plate(
        figure,
        "Footprint regimes on h = Qz, from exact Jacobians at 128 anchors. Each mask was checked against "
        "Proposition 1's conditions before it was scored. Pair CCA is the smaller canonical correlation between a "
        "pair of latents and its matched coordinates. The chain and the log count are our additions; the log count "
        f"is shown on the chain because ℓ1 was seen to fall short there. {_SEEDS}",
    )


def figure8(study: Study) -> Plate:
    scores = select(study.rows, metric="mcc")
    figure, (criteria, anchors) = panels(2, size=(4.2, 2.8), sharey=True)
    bars(criteria, select(scores, panel="criteria"), x="benchmark")
    lines(anchors, select(scores, panel="anchors"), "anchors", hue="benchmark", log=True)
    criteria.set(title="Criteria, 128 anchors", ylim=(min(0.9, scores["value"].min() - 0.01), 1.005))
    anchors.set_title("Anchors, ℓ1")
    shared_legend(figure, 4)
    return Plate(
        figure,
        "The optimiser's choices on h = Qz at N = 16, from exact Jacobians. All criteria share six starts, and the "
        f"hard count's threshold is 0.05. The log count is our addition. The axis does not start at zero. {_SEEDS}",
    )


def figure9(study: Study) -> Plate:
    regimes = study.rows["benchmark"].unique()
    figure, axes = panels(len(regimes), sharey=True)
    for ax, regime in zip(axes, regimes, strict=True):
        lines(ax, select(study.rows, benchmark=regime, metric="mcc"), "noise")
        ax.set(title=label(regime), xlabel="Noise on each Jacobian entry (sd)")
    shared_legend(figure)
    return Plate(
        figure,
        f"Gaussian noise on exact Jacobians at 128 anchors, on h = Qz at N = 16. LeJEPA does not use them. {_SEEDS}",
    )
