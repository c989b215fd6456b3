"""Table 3 and Figures 5, 13 and 14: encoders trained on the visual factors and the object scenes."""

import pandas as pd

from dsreg.experiments.exhibits.claims import with_published
from dsreg.experiments.exhibits.environments import STILL
from dsreg.experiments.exhibits.labels import CONTROLS, PAIR, label
from dsreg.experiments.exhibits.plots import Plate, bars, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison, ordered, pivot

OWN_WORLDS = "The paper leaves both renderers and the sparse error open, so its values compare in direction only."
NOT_GAUSSIAN = (
    "A learned embedding is not exactly Gaussian, so methods that never read the frames can gain too; what the frames "
    "add is the gap to FastICA and to the shuffled control."
)
_STATIC = ["mcc", "few_shot_r2", "sparse_error"]
_DYNAMIC = ["control_error", "rollout_r2", "surprise_auroc"]


def table3(study: Study) -> list[Table]:
    lead = pivot(
        study,
        ordered(study.rows, metric=["dense_r2", *_STATIC], method=PAIR).query(
            "metric != 'dense_r2' or method == 'lejepa'"
        ),
        ["benchmark"],
        ["metric", "method"],
        "Encoders trained on pixels, at N = 8. The rotation is fitted on one split and scored on another.",
        f"{OWN_WORLDS} No rotation changes dense R².",
        digits={"dense_r2": 3, "mcc": 3, "few_shot_r2": 3, "sparse_error": 2},
        sd=False,
        published="below",
    )
    rows = ordered(study.rows, method=["lejepa", "pca", "varimax", *CONTROLS])
    return [
        lead,
        comparison(
            study,
            _STATIC,
            "Baselines and controls on the same encoders.",
            rows=rows,
            notes=NOT_GAUSSIAN,
            published=None,
        ),
    ]


def figure5(study: Study) -> list[Plate | Table]:
    rows = select(study.rows, metric="mcc")
    learned, wide = select(rows, panel="a"), select(rows, panel=["b", "c"])
    figure, (baselines, widths) = panels(2, size=(4, 3), sharey=True, width_ratios=[3, 2])
    methods = ["lejepa", "pca", "varimax", "fastica", "dsreg_paper", "oracle"]
    bars(baselines, ordered(learned, method=methods), x="benchmark")
    lines(
        widths,
        ordered(wide, panel=["b"], method=["lejepa", "oracle", "dsreg_paper"]),
        "width",
        log=True,
        style="benchmark",
    )
    baselines.set(title="(a) Rotations of learned embeddings", ylim=(0, 1.03))
    widths.set_title("(b) Wider embeddings")
    shared_legend(figure, 4)
    caption = "Rotation baselines and wider embeddings, on encoders trained from pixels. N = 8; dots are seeds."
    notes = (
        "In (b), DSReg first keeps the 8 directions that move the frames most, and its line covers the oracle's. "
        "LeJEPA is scored on its best 8 coordinates. The paper does not say which world (b) shows."
    )
    sigmoid = ordered(rows, panel=["earlier"], method=["lejepa", "pca", "varimax", *CONTROLS])
    if sigmoid.empty:  # as in a folder of release 0.1.0, all of whose panels have the sigmoid
        plates = [Plate(figure, caption, notes)]
    else:
        notes += (
            " Intensities and positions are linear in the latents, so that the embedding is Gaussian, as the paper "
            "assumes; we chose that after seeing the next figure."
        )
        earlier, (ax,) = panels(1, size=(8, 2.4))
        bars(ax, sigmoid, x="benchmark")
        shared_legend(earlier, 4)
        on_table3 = "Panel (a) on Table 3's worlds, which draw each latent through a sigmoid."
        plates = [Plate(figure, caption, notes), Plate(earlier, on_table3, NOT_GAUSSIAN)]
    second = pivot(study, learned, ["method"], ["metric", "benchmark"], "Panel (a) with controls.")
    third = pivot(
        study,
        wide.assign(world=wide["benchmark"].where(wide["panel"] == "b", "scenes, brief")),
        ["method"],
        ["world", "width"],
        "MCC of panel (b) by width, with controls, and with briefly trained encoders of the object scenes.",
        "The brief encoders have Table 3's recipe. Their spare outputs learn smooth curves of position, which move a "
        "small object's pixels as much as position does, and the paper's cut fails. After seeing that, we trained the "
        "wide encoders of (b) for 6,000 steps with Muon, made every fit frame an anchor, and gave auto its own cut.",
        sd=False,
    )
    return [*plates, second, third]


def figure13(study: Study) -> list[Plate | Table]:
    pair = select(study.rows, method=PAIR)
    figure, axes = panels(3, 2, size=(4, 3))
    for ax, metric in zip(axes, _STATIC + _DYNAMIC, strict=True):
        shown = with_published("table3" if metric in _STATIC else study.name, select(pair, metric=metric))
        shown["world"] = shown["benchmark"].str.replace("_", "\n")
        bars(ax, shown, x="world", from_zero=metric != "surprise_auroc")
    shared_legend(figure)
    lead = Plate(
        figure,
        "Recovery and sparse use from pixels. Lower is better for the two errors; dots are seeds.",
        "Above: Table 3. Below: the capped dynamics model on actuated episodes, seen only through the encoder; "
        f"violations are rendered and encoded again. The paper gives one value for both worlds there. {OWN_WORLDS}",
    )
    rows = ordered(study.rows, method=["nothing_moves", "lejepa", *CONTROLS])
    caption = "The dynamics probes from pixels, with controls."
    return [
        lead,
        comparison(study, _DYNAMIC, caption, rows=rows, notes=STILL, published=None, reference="lejepa", sd=False),
    ]


def _distribution(row: pd.Series) -> str:
    parts = [f"tail\n× {row['imbalance']:g}"] * (row["imbalance"] != 1)
    return "\n".join(parts + [f"corr.\n{row['correlation']:g}"] * (row["correlation"] != 0)) or "even"


def figure14(study: Study) -> list[Plate | Table]:
    rows = ordered(study.rows, metric=["mcc", "dense_r2"], method=["lejepa", *CONTROLS])
    rows["training"] = rows.apply(_distribution, axis=1)
    worlds = rows["benchmark"].unique()
    figure, axes = panels(len(worlds), 2, size=(8 / len(worlds), 2), sharey=True)
    for above, below, world in zip(axes[: len(worlds)], axes[len(worlds) :], worlds, strict=True):
        bars(above, select(rows, benchmark=world, metric="mcc", method=PAIR), x="training")
        bars(below, select(rows, benchmark=world, metric="dense_r2", method=PAIR), x="training")
        above.set(title=label(world), ylim=(0, 1.03))
    shared_legend(figure)
    lead = Plate(
        figure,
        "Long-tailed and correlated training data, scored on balanced data. Dots are seeds.",
        "The encoder, the whitening and the rotation are all fitted on the unbalanced data, whose form the paper "
        "leaves open. Tail: for four of the eight factors, the top of the range is that many times rarer than the "
        "bottom. Corr.: the factors co-vary in pairs. The visual factors' encoder is trained with Muon, which we "
        "chose after AdamW alone lost factors under correlation.",
    )
    scores = select(rows, metric="mcc").assign(training=rows["training"].str.replace("\n", " "))
    notes = "Whitening removes the factors' correlation, which lowers the oracle too, since it can only rotate."
    return [
        lead,
        pivot(
            study,
            scores,
            ["benchmark", "method"],
            ["metric", "training"],
            "Recovery from unbalanced data, with controls.",
            notes,
            sd=False,
        ),
    ]
