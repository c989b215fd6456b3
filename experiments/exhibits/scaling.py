"""Table 1 and Figure 6: recovery and cost as the problem grows."""

from itertools import product

import pandas as pd

from dsreg.experiments.exhibits.claims import with_published
from dsreg.experiments.exhibits.plots import Plate, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

MODES = ["materialised", "factored", "sampled"]
DIGITS = {"mcc": 3, "step_ms": 1, "peak_gb": 2}
PUBLISHED_WIDTHS = (128, 256, 512, 1024, 2048)
# (title, the sweep's panel, metric, x, the column shown by line style)
_OTHER_AXES = (
    ("Samples", "samples", "mcc", "samples_fit", None),
    ("Columns of x", "columns", "mcc", "columns", None),
    ("Footprint family", "families", "mcc", "n_latents", "benchmark"),
    ("Cost of samples", "samples", "step_ms", "samples_fit", None),
    ("Cost of columns", "columns", "step_ms", "columns", None),
)


def _modes(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the three modes, with an empty one for each published cell that was not run."""
    keys = ["n_latents", "method", "metric"]
    published = pd.DataFrame(product(PUBLISHED_WIDTHS, MODES, DIGITS), columns=keys)
    merged = select(rows, method=MODES, metric=list(DIGITS))[[*keys, "seed", "value"]].merge(published, how="outer")
    return ordered(merged.assign(benchmark=rows["benchmark"].iloc[0]), metric=list(DIGITS), method=MODES)


def _protocol(rows: pd.DataFrame) -> str:
    anchors = " or ".join(f"{m:g}" for m in select(rows, method=MODES)["n_anchors"].unique())
    return (
        f"The banded world has h = Qz and p = 2d. Each fit has {anchors} anchors, k = 1.5d and one start. A step is "
        "one value and gradient."
    )


def table1(study: Study) -> list[Table]:
    rows = study.rows
    lead = pivot(
        study,
        _modes(rows),
        ["n_latents"],
        ["metric", "method"],
        "The three ways to evaluate the objective, as the width grows. The published costs are a GPU's, and a dash "
        "marks what was not run.",
        f"{_protocol(rows)} Peak memory is that of the tensors made for the Jacobians and one step, beyond the data.",
        digits=DIGITS,
        sd=False,
        published="below",
        names={"materialised": "Mat.", "factored": "Fact.", "sampled": "Samp."},
    )
    scores = ordered(rows, metric=["mcc"], method=["lejepa", *MODES, "dsreg_auto"])
    caption = "Recovery by width, with no rotation and with our auto."
    return [lead, pivot(study, scores, ["n_latents"], ["metric", "method"], caption, published=None)]


def figure6(study: Study) -> list[Plate | Table]:
    rows = study.rows.assign(columns=2 * study.rows["n_latents"] * study.rows["repeats"])
    widths = rows[rows["panel"].isna()]
    modes = with_published("table1", _modes(widths))
    figure, (width, neighbours, anchors, cost) = panels(2, 2, size=(4, 2.5))
    lines(width, select(modes, metric="mcc"), "n_latents", log=True)
    lines(neighbours, select(rows, panel="neighbours", metric="mcc"), "neighbours_per_latent", style="n_latents")
    lines(anchors, select(rows, panel="anchors", metric="mcc"), "n_anchors", log=True)
    lines(cost, select(modes, metric="step_ms"), "n_latents", log=True)
    cost.set_yscale("log")
    for ax, title in zip(figure.axes, ["(a) Width", "(b) Neighbours", "(c) Anchors", "(d) Cost"], strict=True):
        ax.set_title(title)
    shared_legend(figure, 6)
    sizes = rows.dropna(subset="panel").groupby("panel", sort=False)["n_latents"].unique()
    others = "; ".join(f"{panel} at d = {' and '.join(map(str, d))}" for panel, d in sizes.items())
    lead = Plate(
        figure,
        "Recovery and cost as the problem grows. The published costs are a GPU's; dots are seeds.",
        f"Panels (a) and (d) are Table 1's runs; in (a) the factored line covers the materialised one. "
        f"{_protocol(widths)} The other sweeps: {others}.",
    )

    figure, axes = panels(3, 2, size=(4, 3.4))
    for ax, (title, panel, metric, x, style) in zip(axes, _OTHER_AXES, strict=False):
        lines(ax, select(rows, panel=panel, metric=metric), x, log=True, style=style)
        ax.set(title=title, ylim=(0 if metric == "step_ms" else None, None))
    lines(
        axes[-1], select(widths, metric="mcc", method=["lejepa", "materialised", "dsreg_auto"]), "n_latents", log=True
    )
    axes[-1].set_title("Width, with auto")
    shared_legend(figure, 4)
    second = Plate(figure, "The axes that the paper reports in its text, and our auto. Dots are seeds.")
    shortcuts = pivot(
        study,
        select(rows, panel="shortcuts", metric="mcc"),
        ["method"],
        ["metric"],
        "The shortcuts that the paper discusses, and the IMA contrast, on the banded world at d = 32.",
        "Projection and subsampling both halve the columns of x, once. The sampled mode draws new ones at each step. "
        "The sketch and the IMA contrast get the neighbourhoods and the starts of the paper's method.",
        published=None,
    )
    return [lead, second, shortcuts]
