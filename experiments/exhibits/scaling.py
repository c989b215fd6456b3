"""Table 1 and Figure 6: recovery and cost as the problem grows."""

from dataclasses import replace

import pandas as pd

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison

MODES = ["materialised", "factored", "sampled"]
PAPER_WIDTHS = (128, 256, 512, 1024, 2048, 4096, 8192)
# (title, the sweep's panel, metric, x, the column shown by line style)
_PANELS = (
    ("a. Width", None, "mcc", "n_latents", None),
    ("b. Neighbourhood", "neighbours", "mcc", "neighbours_per_latent", "n_latents"),
    ("c. Anchors", "anchors", "mcc", "n_anchors", None),
    ("d. Step against width", None, "step_ms", "n_latents", None),
    ("e. Step against samples", "samples", "step_ms", "samples_fit", None),
    ("f. Step against columns", "columns", "step_ms", "columns", None),
    ("g. Footprint family", "families", "mcc", "n_latents", "benchmark"),
    ("h. Samples", "samples", "mcc", "samples_fit", None),
    ("i. Columns", "columns", "mcc", "columns", None),
)


def _protocol(rows: pd.DataFrame) -> str:
    modes = select(rows, method=MODES).groupby("n_latents")["n_anchors"].first()
    anchors = ", ".join(f"{m:g} at d = {d}" for d, m in modes.items())
    seeds = ", ".join(f"{count} at d = {d}" for d, count in rows.groupby("n_latents")["seed"].nunique().items())
    return (
        "Banded world, h = Qz, p = 2d. The three modes are the paper's method with k = 1.5d on our solver. "
        f"Anchors (the paper has 256): {anchors}. Seeds: {seeds}. A step is one value and gradient, on one worker."
    )


def table1(study: Study) -> Table:
    rows = study.rows
    caption = (
        f"{_protocol(rows)} Peak memory is that of the tensors made for the Jacobians and one step, beyond the data."
    )
    table = comparison(study, ["mcc", "step_ms", "peak_gb"], caption, by=["n_latents"], reference=None)
    ran = set(zip(rows["n_latents"], rows["method"], strict=True))
    absent = [
        {label("n_latents"): str(d), "Method": ", ".join(map(label, missing)), "MCC": "not run"}
        for d in PAPER_WIDTHS
        if (missing := [mode for mode in MODES if (d, mode) not in ran])
    ]
    return replace(table, shown=pd.concat([table.shown, pd.DataFrame(absent)]).fillna(""))


def figure6(study: Study) -> Plate:
    rows = study.rows.assign(columns=2 * study.rows["n_latents"] * study.rows["repeats"])
    widths = rows[rows["panel"].isna()]
    figure, axes = panels(3, 3)
    for ax, (title, panel, metric, x, style) in zip(axes, _PANELS, strict=True):
        chosen = select(select(rows, panel=panel) if panel else widths, metric=metric)
        lines(ax, chosen, x, log=panel != "neighbours", style=style)
        ax.set_title(title, loc="left")
    axes[3].set_yscale("log")
    for ax in axes[4:6]:
        ax.set_ylim(bottom=0)
    shared_legend(figure, n_columns=5)
    sizes = rows.dropna(subset="panel").groupby("panel", sort=False)["n_latents"].unique()
    others = "; ".join(f"{panel} at d = {', '.join(map(str, d))}" for panel, d in sizes.items())
    return Plate(figure, f"Panels a and d: {_protocol(widths)} The other sweeps: {others}. Dots are seeds.")
