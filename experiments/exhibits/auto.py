"""method="auto" against the paper's method, across worlds and sample sizes."""

import pandas as pd

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.trust import tally
from dsreg.experiments.probes.flags import RIGHT_ABOVE, WRONG_BELOW


def _flags(rows: pd.DataFrame) -> str:
    auto = select(rows, method="dsreg_auto")
    twins = auto["benchmark"] == "identical"
    total = tally(auto[~twins])
    exact = select(auto[twins], metric="groups_exact").groupby("samples_fit")["value"]
    pairs = ", ".join(f"{runs.sum():.0f} of {len(runs)} runs at {n}" for n, runs in exact)
    return (
        f"Identical pairs aside, {total['wrong']} of auto's {total['resolved']} resolved latents correlate below "
        f"{WRONG_BELOW} with every factor, and it flags {total['doubted']} of the {total['right']} above "
        f"{RIGHT_ABOVE}. It reports exactly the identical pairs in {pairs} samples."
    )


def figure(study: Study) -> Plate:
    recovery = select(study.rows, metric="mcc", method=["dsreg_paper", "dsreg_auto", "dsreg_successors", "oracle"])
    worlds = recovery.groupby(["benchmark", "panel"], sort=False, dropna=False)
    plate, axes = panels(4, -(-len(worlds) // 4), size=(2.6, 2.5))
    for ax, (_, rows) in zip(axes, worlds, strict=False):
        benchmark, panel = rows[["benchmark", "panel"]].iloc[0]
        lines(ax, rows, "samples_fit", log=True, style="n_latents" if rows["n_latents"].nunique() > 1 else None)
        ax.set_title(label(benchmark) + ("" if pd.isna(panel) else ", h_next"), loc="left")
    shared_legend(plate, n_columns=4)
    return Plate(
        plate,
        "Held-out MCC of auto and of the paper's method, across worlds and sample sizes.",
        "Seeds are dots, and each panel has its own scale. Analytic worlds have h = Qz (triangular at strength 1), and "
        "pixel worlds their trained encoders (for dSprites our wide one). With h_next, the two latents of each "
        "identical pair have ρ = 0.95 and 0.8. " + _flags(study.rows),
    )
