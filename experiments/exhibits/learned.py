"""Figures 3 and 10: encoders trained on the triangular world."""

from dsreg.experiments.exhibits.claims import with_published
from dsreg.experiments.exhibits.labels import PAIR
from dsreg.experiments.exhibits.plots import Plate, bars, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

NEARLY_IDENTITY = (
    "At the released strength the world is nearly the identity, so raw x, with no encoder, scores as well."
)


def _stronger(study: Study) -> Plate:
    strong, alignment = select(study.rows, panel="strong"), select(study.rows, metric="alignment")
    figure, (latents, span, bound) = panels(3, size=(4, 4.2))
    lines(latents, select(strong, metric="mcc"), "n_latents")
    lines(span, select(strong, metric="dense_r2", method=["lejepa", "raw_x"]), "n_latents")
    curve = alignment["method"].where(alignment["method"] == "theorem1", "encoder_" + alignment["panel"])
    lines(bound, alignment.assign(method=curve), "n_latents")
    latents.set_title("Strength 1: latents")
    span.set_title("Strength 1: span")
    bound.set(title="Alignment", ylabel="E‖h⁺ − h‖² / N")
    shared_legend(figure, 4)
    return Plate(
        figure,
        "Our additions: the triangular world at strength 1, with a deeper encoder, and the alignment of held-out pairs "
        "after whitening, against Theorem 1's bound. Dots are seeds.",
    )


def figure3(study: Study) -> list[Plate | Table]:
    released, regimes = select(study.rows, panel="released"), select(study.rows, panel="regimes", metric="mcc")
    figure, (learned, footprints) = panels(2, size=(4, 2.8), sharey=True)
    lines(learned, with_published(study.name, select(released, metric="mcc", method=PAIR)), "n_latents")
    four = ["diverse", "nested", "minimal", "identical"]
    bars(footprints, ordered(regimes, benchmark=four, method=["lejepa", "exact_l1"]), x="benchmark")
    learned.set(title="(a) Learned encoders", ylim=(0, 1.05))
    footprints.set_title("(b) Footprint regimes, N = 16")
    shared_legend(figure)
    lead = Plate(
        figure,
        "Recovery from learned encoders, and by footprint regime. (a) The triangular world. (b) h = Qz with exact "
        "Jacobians. Dots are seeds.",
        "The published values of (a) come from the authors' repository, since the paper prints none. Our protocol "
        "differs: the encoder is a small one, tuned on other seeds, and the rotation is fitted on 10,000 states, where "
        "theirs has 512. In (b), each mask was checked against Proposition 1's conditions before it was scored.",
    )
    others = ["dsreg_shuffled", "dsreg_auto", "oracle", "raw_x"]
    controls = pivot(
        study,
        ordered(released, metric=["mcc", "dense_r2"], method=[*PAIR, *others]).query(
            "metric == 'mcc' or method == 'lejepa'"
        ),
        ["n_latents"],
        ["metric", "method"],
        "Panel (a) with controls.",
        NEARLY_IDENTITY,
        sd=False,
    )
    caption = "Panel (b) with estimated Jacobians, and with the chain, which is our addition."
    estimated = pivot(study, regimes, ["method"], ["metric", "benchmark"], caption, sd=False)
    return [lead, controls, estimated, _stronger(study)]


def figure10(study: Study) -> list[Plate | Table]:
    metrics = ["dense_r2", "mcc", "few_shot_r2", "sparse_error"]
    figure, axes = panels(4, size=(4, 4.4))
    for ax, metric in zip(axes, metrics, strict=True):
        bars(ax, with_published(study.name, select(study.rows, metric=metric, method=PAIR)))
    shared_legend(figure)
    lead = Plate(
        figure,
        "Sparse access at unchanged dense content, on Figure 3a's encoders at N = 8. A lower sparse error is better; "
        "dots are seeds.",
        "The few-shot readout has eight labels and one coordinate for each factor. Sparse error is the distance from "
        "the goal of the state retrieved after moving one coordinate; the spacing of the stored states keeps it above "
        "zero.",
    )
    rows = ordered(study.rows, metric=metrics)
    return [
        lead,
        pivot(
            study,
            rows,
            ["method"],
            ["metric"],
            "The same scores with the shuffled control, our auto, the oracle and raw x.",
            NEARLY_IDENTITY,
            published=None,
        ),
    ]
