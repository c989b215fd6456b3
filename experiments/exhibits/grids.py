"""Table 7, the choice of the VAEs' β, and what the reports on 3DShapes and dSprites share."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import imread

from dsreg.experiments.exhibits.labels import CONTROLS, label
from dsreg.experiments.exhibits.plots import Plate, panels
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

VAES = ["beta_vae", "beta_tcvae"]
SHUFFLED = (
    "Gains on a factor grid need not come from footprints. A frame's neighbours share its level of each coarse factor, "
    "so the neighbourhood is flat along the factors' axes, the regression amplifies anything along them, and ℓ1 finds "
    "them even with x shuffled. FastICA gains for a like reason: levels are not Gaussian."
)
WIDE = (
    "The wide encoder is ours and is not LeJEPA. Its choice of directions already separates most factors, so a "
    "rotation earns only its gap to the unrotated row."
)


def entries(rows: pd.DataFrame, name: str, *axes: str) -> pd.DataFrame:
    """The rows of an array metric such as `correlation[2,3]`, with its indices as the columns `axes`."""
    rows = rows[rows["metric"].str.startswith(f"{name}[")]
    indices = rows["metric"].str.extract(r"\[" + ",".join(rf"(?P<{axis}>\d+)" for axis in axes)).astype(int)
    return rows.assign(metric=name).join(indices)


def per_factor(rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Each factor's |correlation| with its match, with the factor's name in the column `factor`."""
    matched = entries(rows, "correlation", "factor", "slot").query("factor == slot")
    return matched.assign(factor=[names[factor] for factor in matched["factor"]])


def training_note(rows: pd.DataFrame) -> str:
    """Each encoder's cost, and for the VAEs their β and how well they reconstruct."""
    trained = select(rows, method="encoder").pivot_table("value", "encoder", "metric", sort=False)
    parts = [f"{label(name)} {seconds:.0f}" for name, seconds in trained["train_seconds"].items()]
    note = f"Mean CPU seconds to train: {', '.join(parts)}."
    if "beta" in trained:
        vaes = trained.dropna(subset="beta").iterrows()
        fits = "; ".join(f"{label(name)} β = {vae['beta']:g}, pixel R² {vae['pixel_r2']:.2f}" for name, vae in vaes)
        note += (
            " The VAEs share the trunk, have 10 coordinates and see independent frames. Labels chose each β on other "
            f"seeds of the stand-in, from 1, 4 and 16 (the paper's sweep also has 2 and 8): {fits}. VAEs are "
            "usually trained for far longer, so this compares at equal cost, and not at convergence."
        )
    return note


def reconstructions(study: Study) -> list[Plate]:
    """Held-out frames and both VAEs' reconstructions of them, if the study has any."""
    names = [name for name in ["frames", *VAES] if study.picture(name).exists()]
    if not names:
        return []
    figure, axes = panels(1, len(names), size=(12, 0.8))
    for ax, name in zip(axes, names, strict=True):
        picture(ax, study, name, label(name))
    return [Plate(figure, "Held-out frames and their reconstructions, for the first seed.", training_note(study.rows))]


def picture(ax: Axes, study: Study, name: str, title: str) -> None:
    ax.imshow(imread(study.picture(name)), interpolation="none")
    ax.set(xticks=[], yticks=[], frame_on=False, anchor="W")
    ax.set_ylabel(title, rotation=0, ha="right", va="center")


def with_controls(study: Study, rows: pd.DataFrame, columns: list[str], **options: Any) -> Table:
    """The rotations of the LeJEPA encoder, among them those that read no frame."""
    rows = ordered(rows, method=["lejepa", *CONTROLS])
    caption = "Rotations of the LeJEPA encoder, with two controls that read no frame."
    return pivot(study, rows, ["method"], columns, caption, SHUFFLED, published=None, **options)


def table7(study: Study) -> list[Table]:
    rows = select(study.rows, metric="mcc")
    lead = pivot(
        study,
        ordered(rows[rows["encoder"] != "dsprites_wide"], method=["sparse_ica", "dsreg_paper"]),
        ["method"],
        ["metric", "encoder"],
        "Another criterion on the same Jacobians and starts.",
        "The paper leaves its column-support criterion open. Ours is a minimax concave penalty on each pixel's RMS "
        "derivative, with its knee chosen by MCC on other seeds.",
        digits=2,
        names={f"{world}_lejepa": label(world) for world in rows["benchmark"]},
    )
    controls = pivot(
        study,
        rows.assign(world=rows["benchmark"].where(rows["encoder"] != "dsprites_wide", "dsprites_wide")),
        ["method"],
        ["metric", "world"],
        "Further criteria, and controls that read no frame.",
        "Joint diagonalisation works on the matrices BᵀB. Neighbourhood shapes is what ℓ1 becomes when x is noise. "
        f"{SHUFFLED} {WIDE}",
        published=None,
    )
    return [lead, controls]


def vae_tuning(study: Study) -> Table:
    rows = select(study.rows, metric="mcc")
    means = rows.groupby(["benchmark", "method", "beta"], sort=False)["value"].mean()
    best = means.groupby(["benchmark", "method"], sort=False).idxmax()
    chosen = "; ".join(f"{label(world)} {label(vae)} β = {beta:g}" for world, vae, beta in best)
    return pivot(
        study,
        rows,
        ["benchmark", "beta"],
        ["metric", "method"],
        "The choice of each VAE's β, on seeds that no other experiment uses.",
        f"Each takes the β with the highest MCC: {chosen}. This is selection by labels, in the baseline's favour. The "
        "grid is coarser than the paper's 1, 2, 4, 8, 16, and the runs are shorter than the reported ones. At β = 1 "
        "the two VAEs are one model.",
    )
