"""Table 3 and Figures 5, 13 and 14: encoders trained on the visual factors and the object scenes."""

from dataclasses import replace

import pandas as pd

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison, wins

PROTOCOL = "LeJEPA encoders trained on pixels, N = 8. Rotations are fitted on one split and scored on another."
NOT_GAUSSIAN = (
    "A learned embedding is not exactly Gaussian, so methods that never read the frames can gain too; what the frames "
    "add is the gap to FastICA and to the shuffled control."
)


def _means(rows: pd.DataFrame, by: str | list[str], **where: str) -> pd.Series:
    return select(rows, **where).groupby(by, sort=False)["value"].mean()


def _listed(values: pd.Series, digits: int) -> str:
    return ", ".join(f"{label(name).lower()} {value:.{digits}f}" for name, value in values.items())


def table3(study: Study) -> Table:
    seconds = _listed(_means(study.rows, "benchmark", metric="train_seconds"), 1)
    table = comparison(
        study,
        ["dense_r2", "mcc", "few_shot_r2", "sparse_error"],
        f"{PROTOCOL} The paper leaves both renderers and the sparse error open, so ours are not theirs. {NOT_GAUSSIAN} "
        f"CPU seconds to train: {seconds}.",
    )
    # No invertible map changes dense R², so nothing can win on it.
    return replace(table, shown=table.shown.drop(columns=f"{label('dense_r2')}: wins", errors="ignore"))


def figure5(study: Study) -> Plate:
    rows = select(study.rows, metric="mcc")
    learned, wide = select(rows, panel="a"), select(rows, panel=["b", "c"])
    cuts = [shown for _, shown in wide.groupby(["panel", "benchmark"], sort=False)]
    figure, axes = panels(2, (2 + len(cuts)) // 2, size=(5.0, 2.7), sharey=True)
    bars(axes[0], learned, x="benchmark")
    axes[0].set(title="(a) Rotations of learned embeddings", ylim=(0, 1.03))
    gaps = []
    for ax, shown in zip(axes[1:], cuts, strict=False):
        panel, world = shown[["panel", "benchmark"]].iloc[0]
        bars(ax, shown.assign(width="width " + shown["width"].astype(str)), x="width")
        ax.set_title(f"({panel}) {label(world)}, {'briefly trained, ' * (panel == 'c')}cut to 8")
        ours = _means(shown, "width", method="dsreg_paper")
        within, whole = (_means(shown, "width", method=name) - ours for name in ("cut_oracle", "oracle"))
        listed = ", ".join(f"{whole[width]:.4f} ({within[width]:.4f})" for width in ours.index)
        gaps.append(f"({panel}) {label(world).lower()} {listed}")
    shared_legend(figure)
    return Plate(
        figure,
        f"{PROTOCOL} Bars are means and dots are seeds: {learned['seed'].nunique()} in (a) and "
        f"{wide['seed'].nunique()} in (b) and (c). {NOT_GAUSSIAN} In (b) and (c) DSReg first keeps the 8 directions "
        "that move the frames most; LeJEPA and FastICA are scored on their best 8 coordinates. At each width, DSReg "
        f"(paper) is this far below the oracle (and below the oracle within its cut): {'; '.join(gaps)}. The paper "
        "does not say which world its panel (b) shows. On the object scenes its result depends on the encoder. With "
        "Table 3's recipe, in (c), the spare outputs learn smooth curves of position, which move a small object's "
        "pixels as much as position does. In (b) the wide encoders train for 6,000 steps with Muon, and every fit "
        "frame is an anchor. We chose both after seeing (c), as we did auto's cuts against curves. The shuffled "
        "control does well on those encoders too, so their match owes little to the frames.",
    )


def figure13(study: Study) -> Plate:
    rows = study.rows
    probes = ["control_error", "rollout_r2", "surprise_auroc"]
    figure, axes = panels(3, 2, size=(3.8, 2.6))
    for ax, metric in zip(axes, ["mcc", "few_shot_r2", "sparse_error", *probes], strict=True):
        shown = select(rows, metric=metric)
        bars(ax, shown, x="benchmark")
        if metric == "surprise_auroc" and len(shown):
            ax.set_ylim(shown["value"].min() - 0.005, 1)
    shared_legend(figure)
    return Plate(
        figure,
        f"{PROTOCOL} Above: Table 3. Below: the capped dynamics model on actuated episodes, seen only through the "
        "encoder; violations are rendered and encoded again. Lower is better for the two errors. Bars are means and "
        f'dots are the {rows["seed"].nunique()} seeds. "Nothing moves" predicts no change, and in control runs a '
        "random plan. The AUROC axis does not start at zero. Seeds on which DSReg (paper) beats LeJEPA in control, "
        f"rollout and surprise: {wins(rows, 'benchmark', probes)}.",
    )


def _distribution(imbalance: float, correlation: float) -> str:
    parts = [f"long tail\n× {imbalance:g}"] * (imbalance != 1) + [f"correlated\n{correlation:g}"] * (correlation != 0)
    return "\n".join(parts) or "balanced"


def figure14(study: Study) -> Plate:
    rows = select(study.rows, method=["lejepa", "fastica", "dsreg_shuffled", "dsreg_paper", "dsreg_auto", "oracle"])
    rows = rows.assign(training=list(map(_distribution, rows["imbalance"], rows["correlation"], strict=True)))
    worlds = rows["benchmark"].unique()
    figure, axes = panels(2, len(worlds), size=(5.0, 2.6), sharey=True, width_ratios=[3, 2])
    for left, right, world in zip(axes[::2], axes[1::2], worlds, strict=True):
        bars(left, select(rows, benchmark=world, metric="mcc"), x="training")
        bars(right, select(rows, benchmark=world, metric="dense_r2", method=["lejepa", "dsreg_paper"]), x="training")
        left.set(title=f"{label(world)}: MCC", ylabel="", ylim=(0, 1.03))
        right.set(title=f"{label(world)}: dense R²", ylabel="")
    shared_legend(figure, 6)
    return Plate(
        figure,
        "The encoder, the whitening and the rotation are fitted on unbalanced data, and scored on balanced data. Long "
        "tail: for four of the eight factors, the top of the range is that many times rarer than the bottom. "
        "Correlated: the factors co-vary in pairs; whitening removes the correlation, which lowers the oracle too. "
        "The visual factors' encoder is trained with Muon here, which we chose after AdamW alone lost factors under "
        "correlation. "
        f"The paper leaves both distributions open. Bars are means and dots are the {rows['seed'].nunique()} seeds.",
    )
