"""Table 7, the choice of the VAEs' β, and what the reports on 3DShapes and dSprites share."""

from dataclasses import replace

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import imread

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison

VAES = ["beta_vae", "beta_tcvae"]
SHUFFLED = (
    "Gains on a factor grid need not come from footprints. A frame's neighbours share its level of each coarse factor, "
    "so the neighbourhood is flat along the factors' axes, the regression amplifies anything along them, and ℓ1 finds "
    "them even with x shuffled (Table 7 isolates this). FastICA gains for a like reason: levels are not Gaussian."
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


def reconstructions(axes: list[Axes], study: Study) -> None:
    """Held-out frames and both VAEs' reconstructions of them, on three axes."""
    for ax, name in zip(axes, ["frames", *VAES], strict=True):
        if study.picture(name).exists():
            picture(ax, study, name, label(name))


def picture(ax: Axes, study: Study, name: str, title: str) -> None:
    ax.imshow(imread(study.picture(name)))
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.set_ylabel(title, rotation=0, ha="right", va="center")


def table7(study: Study) -> Table:
    return comparison(
        study,
        ["mcc"],
        "Other criteria on the neighbourhoods, Jacobians and starts of DSReg (paper). The paper leaves its "
        "column-support criterion open; ours is a minimax concave penalty on each pixel's RMS derivative, with its "
        "knee chosen by MCC on other seeds. Joint diagonalisation works on the matrices BᵀB. Neighbourhood shapes is "
        "what ℓ1 becomes when x is noise: it reads no frame. A frame's neighbours share its level of each coarse "
        "factor, so their spread in h is flat along the factors' axes, which is why the shuffled control can "
        f"succeed. {WIDE}",
        by=["benchmark", "encoder"],
        reference="dsreg_paper",
    )


def vae_tuning(study: Study) -> Table:
    table = comparison(
        study,
        ["mcc", "dense_r2"],
        "Each VAE takes the β with the highest mean MCC on these seeds, which no other experiment uses. This is "
        "selection by labels, in the baseline's favour. To save time, the grid is coarser than the paper's 1, 2, 4, 8, "
        "16 and the runs are shorter than the reported ones. At β = 1 the two VAEs are one model.",
        by=["benchmark", "beta"],
        reference=None,
    )
    means = select(table.numbers, metric="mcc")
    best = means["mean"] == means.groupby(["benchmark", "method"])["mean"].transform("max")
    return replace(table, shown=table.shown.assign(Best=best.map({True: "yes", False: ""}).to_numpy()))
