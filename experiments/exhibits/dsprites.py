"""Figure 18: dSprites."""

import pandas as pd
from scipy.stats import mannwhitneyu

from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.experiments.exhibits.claims import with_published
from dsreg.experiments.exhibits.grids import SHUFFLED, VAES, WIDE, per_factor, reconstructions
from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot


def _tests(mcc: pd.DataFrame) -> str:
    ours = select(mcc, method="dsreg_paper")["value"]
    rivals = {vae: select(mcc, method=vae)["value"] for vae in VAES}
    tests = [
        f"{label(vae)} p = {mannwhitneyu(ours, theirs, alternative='greater').pvalue:.2g}"
        for vae, theirs in rivals.items()
        if len(ours) and len(theirs)
    ]
    return f"One-sided Mann–Whitney tests of DSReg's MCC against each VAE's: {', '.join(tests) or 'not run'}."


def figure18(study: Study) -> list[Plate | Table]:
    rows = study.rows
    papers = ordered(rows[rows["encoder"] != "dsprites_wide"], method=["lejepa", *VAES, "dsreg_paper"])
    figure, axes = panels(2, size=(4, 2.4), sharey=True)
    for ax, metric in zip(axes, ["mcc", "dense_r2"], strict=True):
        bars(ax, with_published(study.name, select(papers, metric=metric)))
    shared_legend(figure)
    lead = Plate(
        figure,
        f"dSprites, with orientation cut to a quarter turn. Dots are the {rows['seed'].nunique()} seeds.",
        f"{_tests(select(papers, metric='mcc'))} The paper's are below 0.0001. The published MCC is from its Table 7.",
    )
    factors = pd.concat([select(rows, metric="mcc").assign(factor="mcc"), per_factor(rows, list(DSprites.factors))])
    controls = pivot(
        study,
        factors.assign(encoder=factors["encoder"].mask(factors["method"].isin(VAES), "VAEs")),
        ["encoder", "method"],
        ["factor"],
        "MCC and each factor's |correlation| with its match, with controls and with our wide encoder.",
        f"No rotation recovers a factor that the encoder has not learnt; the oracle shows which it has. "
        f"{WIDE} {SHUFFLED}",
        digits=2,
        sd=False,
        published=None,
        names={"dsprites_wide": "Wide (ours)"},
    )
    return [lead, controls, *reconstructions(study)]
