"""Tables 2 and 4 and Figures 15 to 17: 3DShapes."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from dsreg.benchmarks.pixels.shapes3d import Shapes3D
from dsreg.experiments.exhibits.grids import (
    SHUFFLED,
    VAES,
    entries,
    per_factor,
    picture,
    reconstructions,
    training_note,
    with_controls,
)
from dsreg.experiments.exhibits.labels import COLOURS, PAIR, label
from dsreg.experiments.exhibits.plots import WIDTH, Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

FACTORS = list(Shapes3D.factors)
_PAPERS_METHODS = ["lejepa", *VAES, "dsreg_paper"]


def table2(study: Study) -> list[Table]:
    rows = select(study.rows, metric="mcc")
    lead = pivot(
        study,
        ordered(rows, method=["lejepa", "joint", "joint_refit", "dsreg_paper"]),
        ["method"],
        ["metric"],
        "When the rotation is fitted, on 3DShapes. Each seed has one encoder trajectory.",
        "The joint head takes Adam steps beside training, on Jacobians renewed at each checkpoint, and never feeds "
        "back into the encoder. The refit continues from it on the final encoder.",
        names={"lejepa": "LeJEPA (no rotation)", "dsreg_paper": "After training"},
    )
    return [lead, with_controls(study, rows, ["metric"])]


def table4(study: Study) -> list[Table]:
    rows = ordered(study.rows, metric=["mcc", "dci", "mig", "sap", "informativeness", "dense_r2"])
    names = {"informativeness": "Info. R²"}
    lead = pivot(
        study,
        ordered(rows, method=_PAPERS_METHODS),
        ["method"],
        ["metric"],
        "Disentanglement scores on 3DShapes, against two VAEs.",
        f"{training_note(study.rows)} The paper's VAEs have β = 4.",
        published="below",
        names=names,
    )
    return [lead, with_controls(study, rows, ["metric"], sd=False, names=names)]


def figure15(study: Study) -> list[Plate | Table]:
    rows = per_factor(study.rows, FACTORS)
    figure, (ax,) = panels(1, size=(4, 1.2))
    bars(ax, ordered(rows, method=_PAPERS_METHODS), x="factor")
    ax.set(ylabel="|r| with its match", ylim=(0, 1.03))
    shared_legend(figure)
    lead = Plate(figure, f"Recovery of each factor of 3DShapes. Dots are the {rows['seed'].nunique()} seeds.")
    return [lead, with_controls(study, rows, ["metric", "factor"], sd=False), *reconstructions(study)]


def _first_run(study: Study) -> pd.DataFrame:
    """The stored pictures are this run's."""
    return select(study.rows, seed=study.rows["seed"].iloc[0])


def _pair_or_all(rows: pd.DataFrame) -> list[str]:
    methods = list(rows["method"].unique())
    return PAIR if set(PAIR) <= set(methods) else methods


def figure16(study: Study) -> list[Plate | Table]:
    responses = entries(_first_run(study), "response", "factor", "level", "slot")
    methods = _pair_or_all(responses)
    figure = Figure(figsize=(WIDTH, 0.56 * len(FACTORS)), layout="constrained")
    grid = figure.subplots(len(FACTORS), 1 + len(methods), width_ratios=[2.6] + [1] * len(methods))
    for factor, (frames, *axes) in enumerate(grid):
        picture(frames, study, f"sweep_{factor}", label(FACTORS[factor]))
        for ax, method in zip(axes, methods, strict=True):
            curves = select(responses, method=method, factor=factor).pivot_table("value", "level", "slot")
            ax.plot(curves.drop(columns=factor), color="0.75", linewidth=0.8)
            ax.plot(curves[factor], color=COLOURS.get(method, "black"), linewidth=1.8)
            ax.sharey(axes[0])
            ax.tick_params(bottom=False, labelbottom=False, labelleft=ax is axes[0])
            if factor == 0:
                ax.set_title(label(method), loc="center")
    lead = Plate(
        figure,
        "Each coordinate's response as one factor of 3DShapes moves. The thick curve is the coordinate matched to that "
        "factor.",
        f"One run (seed {responses['seed'].iloc[0]}). Responses are in standard deviations about their mean over the "
        "sweep, and a row shares one scale. Selectivity is the share of a sweep's variance on its own coordinate.",
    )
    return [lead, with_controls(study, ordered(study.rows, metric=["mcc", "selectivity"]), ["metric"])]


def _heat_maps(rows: pd.DataFrame, methods: list[str]) -> Figure:
    figure, axes = panels(2, (len(methods) + 1) // 2, size=(4, 2.6), sharey=True)
    for ax, method in zip(axes, methods, strict=False):
        matrix = select(rows, method=method).pivot_table("value", "factor", "slot").to_numpy()
        names = [label(name) for name in FACTORS]
        sns.heatmap(matrix, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".2f", cbar=False, yticklabels=names, ax=ax)
        ax.set(title=f"{label(method)}: MCC {matrix.diagonal().mean():.3f}", xticks=[])
    for ax in axes[len(methods) :]:
        ax.set_axis_off()
    return figure


def figure17(study: Study) -> list[Plate]:
    rows = entries(_first_run(study), "correlation", "factor", "slot")
    first = _pair_or_all(rows)
    lead = Plate(
        _heat_maps(rows, first),
        "Correlations of the factors of 3DShapes with the coordinates. Each method's columns are in the order of its "
        "best match.",
        "Absolute values on held-out frames, for the run of Figure 16.",
    )
    others = [method for method in rows["method"].unique() if method not in first]
    return (
        [
            lead,
            Plate(
                _heat_maps(rows, others),
                "The same with two controls that read no frame, our auto and the oracle.",
                SHUFFLED,
            ),
        ]
        if others
        else [lead]
    )
