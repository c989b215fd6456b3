"""Figure 18: dSprites."""

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import mannwhitneyu

from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.experiments.exhibits.grids import SHUFFLED, VAES, WIDE, per_factor, reconstructions, training_note
from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study

GROUPS = {
    "LeJEPA, width 5": ["dsprites_lejepa"],
    "Wide encoder (ours)": ["dsprites_wide"],
    "VAEs": [f"dsprites_{vae}" for vae in VAES],
}


def _tests(mcc: pd.DataFrame) -> str:
    ours = select(mcc, encoder="dsprites_lejepa", method="dsreg_paper")["value"]
    rivals = {vae: select(mcc, method=vae)["value"] for vae in VAES}
    tests = [
        f"{label(vae)} p = {mannwhitneyu(ours, theirs, alternative='greater').pvalue:.2g}"
        for vae, theirs in rivals.items()
        if len(ours) and len(theirs)
    ]
    return f"One-sided Mann–Whitney tests of DSReg (paper) on LeJEPA against each VAE: {', '.join(tests) or 'not run'}."


def figure18(study: Study) -> Plate:
    rows = study.rows
    figure = Figure(figsize=(11, 8), layout="constrained")
    halves = figure.add_gridspec(2, height_ratios=[2, 1])
    charts, frames = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    grid = charts.subplots(2, len(GROUPS), sharey=True)
    for (above, below), (title, encoders) in zip(grid.T, GROUPS.items(), strict=True):
        shown = select(rows, encoder=encoders)
        bars(above, select(shown, metric="mcc"))
        bars(below, per_factor(shown, list(DSprites.factors)), x="factor")
        r2 = select(shown, metric="dense_r2")["value"].mean()
        above.set(title=f"{title}: dense R² {r2:.2f}", ylim=(0, 1.03))
        below.set_ylabel("|r| with its match")
    reconstructions(list(frames.subplots(3)), study)
    shared_legend(figure)
    return Plate(
        figure,
        "Orientation is cut to a quarter turn. Above: MCC, then each factor's part. Bars are means and dots are "
        f"the {rows['seed'].nunique()} seeds. No rotation recovers a factor that the encoder has not learnt, and the "
        f"oracle shows which it has. {WIDE} {_tests(select(rows, metric='mcc'))} Below: held-out frames and their "
        f"reconstructions, for the first seed. {training_note(rows)} {SHUFFLED}",
    )
