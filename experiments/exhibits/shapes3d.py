"""Tables 2 and 4 and Figures 15 to 17: 3DShapes."""

import seaborn as sns
from matplotlib.figure import Figure

from dsreg.benchmarks.pixels.shapes3d import Shapes3D
from dsreg.experiments.exhibits.grids import SHUFFLED, entries, per_factor, picture, reconstructions, training_note
from dsreg.experiments.exhibits.labels import COLOURS, label
from dsreg.experiments.exhibits.plots import Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison

FACTORS = list(Shapes3D.factors)


def table2(study: Study) -> Table:
    return comparison(
        study,
        ["mcc"],
        "When the rotation is fitted, on one encoder trajectory for each seed. The joint head takes Adam steps beside "
        "training, on Jacobians renewed at each checkpoint, and never feeds back into the encoder; the refit continues "
        f"from it on the final encoder. The rows below it are fitted after training. {SHUFFLED}",
    )


def table4(study: Study) -> Table:
    return comparison(
        study,
        ["mcc", "dci", "mig", "sap", "informativeness", "dense_r2"],
        "Rotations of one LeJEPA encoder, and two VAEs, whose reconstructions are in Figure 15. "
        f"{training_note(study.rows)} The paper's VAEs have β = 4. {SHUFFLED}",
        reference=None,
    )


def figure15(study: Study) -> Plate:
    figure = Figure(figsize=(10, 6), layout="constrained")
    axes = list(figure.subplots(4, height_ratios=[3.6, 1, 1, 1]))
    bars(axes[0], per_factor(study.rows, FACTORS), x="factor")
    axes[0].set(ylabel="|r| with the matched coordinate", ylim=(0, 1.03))
    reconstructions(axes[1:], study)
    shared_legend(figure, 4)
    return Plate(
        figure,
        f"Recovery of each factor. Bars are means and dots are the {study.rows['seed'].nunique()} seeds. Below: "
        f"held-out frames and their reconstructions, for the first seed. {training_note(study.rows)} {SHUFFLED}",
    )


def figure16(study: Study) -> Plate:
    seed = study.rows["seed"].iloc[0]  # the pictures are the first run's
    responses = entries(select(study.rows, seed=seed), "response", "factor", "level", "slot")
    methods = responses["method"].unique()
    figure = Figure(figsize=(4.8 + 1.35 * len(methods), 1.1 * len(FACTORS)), layout="constrained")
    grid = figure.subplots(len(FACTORS), 1 + len(methods), width_ratios=[3.4] + [1] * len(methods))
    for factor, (frames, *axes) in enumerate(grid):
        picture(frames, study, f"sweep_{factor}", label(FACTORS[factor]))
        for ax, method in zip(axes, methods, strict=True):
            curves = select(responses, method=method, factor=factor).pivot(
                index="level", columns="slot", values="value"
            )
            ax.plot(curves.drop(columns=factor), color="0.75", linewidth=1)
            ax.plot(curves[factor], color=COLOURS.get(method, "black"), linewidth=2.2)
            ax.sharey(axes[0])
            ax.tick_params(bottom=False, labelbottom=False, labelleft=ax is axes[0])
            if factor == 0:
                ax.set_title(label(method))
    return Plate(
        figure,
        f"Each row moves one factor through its levels, of which some are shown, and holds the rest (seed {seed}). "
        "The thick curve is the coordinate matched to that factor, and the thin ones are the rest, in standard "
        f"deviations about their mean over the sweep. A row shares one scale. {SHUFFLED}",
    )


def figure17(study: Study) -> Plate:
    seed = study.rows["seed"].iloc[0]
    rows = entries(select(study.rows, seed=seed), "correlation", "factor", "slot")
    methods = rows["method"].unique()
    figure, axes = panels(3, -(-len(methods) // 3), size=(3.1, 2.7), sharey=True)
    for ax, method in zip(axes, methods, strict=False):
        matrix = select(rows, method=method).pivot(index="factor", columns="slot", values="value").to_numpy()
        names = [label(name) for name in FACTORS]
        sns.heatmap(matrix, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".2f", cbar=False, yticklabels=names, ax=ax)
        ax.set(title=f"{label(method)}: MCC {matrix.diagonal().mean():.3f}", xticks=[])
    for ax in axes[len(methods) :]:
        ax.set_axis_off()
    return Plate(
        figure,
        f"Held-out |correlation| of each factor (rows) with each coordinate (columns), for the run of Figure 16 (seed "
        f"{seed}). Each method's columns are in the order of its own best match. {SHUFFLED}",
    )
