"""Figures 11 and 12: the theorems' assumptions, measured."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, pivot


def _grid(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The mean over seeds of the metrics `name[τ,ε]`, by ε (lines, largest first) and τ (columns)."""
    cells = rows["metric"].str.extract(rf"^{name}\[(?P<threshold>.+),(?P<error>.+)\]$").astype(float)
    return cells.assign(value=rows["value"]).pivot_table("value", "error", "threshold").iloc[::-1]


def _success_map(ax: Axes, rows: pd.DataFrame, method: str) -> None:
    success, guaranteed = _grid(select(rows, method=method), "success"), _grid(rows, "guaranteed").to_numpy()
    sns.heatmap(
        success,
        vmin=0,
        vmax=1,
        cmap="Blues",
        annot=True,
        fmt=".2g",
        cbar=False,
        linewidths=0.5,
        xticklabels=True,
        yticklabels=True,
        ax=ax,
    )
    for chosen, style in ((guaranteed == 1, "-"), ((guaranteed > 0) & (guaranteed < 1), ":")):
        y, x = chosen.nonzero()
        ax.scatter(x + 0.5, y + 0.5, s=140, facecolors="none", edgecolors="#e69f00", linestyles=style, linewidths=1.1)
    sigma, rho_star = (select(rows, metric=name)["value"].mean() for name in ("sigma", "rho_star"))
    title = f"N = {rows['n_latents'].iloc[0]}: σ = {sigma:.2f}, ρ* ≤ {rho_star:.3f}"
    ax.set(title=title, xlabel="Threshold τ", ylabel="Row error ε")
    ax.tick_params(axis="y", rotation=0)
    ax.tick_params(axis="x", rotation=45)
    ax.label_outer()


def _success_maps(rows: pd.DataFrame, method: str) -> Figure:
    sizes = rows.groupby("n_latents")
    figure, axes = panels(len(sizes), size=(3 / len(sizes), 0.95))
    for ax, (_, here) in zip(axes, sizes, strict=True):
        _success_map(ax, here, method)
    return figure


def figure11(study: Study) -> list[Plate]:
    rows, methods = select(study.rows, panel="nonlinear"), ["exact_count", "exact_l1"]
    cells = select(rows, metric="guaranteed_cells").set_index(["n_latents", "seed"])["value"]
    shares = select(rows, metric="guaranteed_success").set_index(["method", "n_latents", "seed"])["value"]
    count, l1 = ((shares[method] * cells).sum() if len(shares) else 0 for method in methods)
    control = select(study.rows, panel="linear", metric="no_cancellation")["value"]
    lead = Plate(
        _success_maps(rows, "exact_count"),
        "Theorem 3's guarantee, on diverse footprints. A cell is the share of seeds on which the thresholded count "
        "ends within δ = 0.4 of a signed permutation. Circles mark τ + ε < σρ* on every seed, and dotted ones on some.",
        "The count is defined for τ > ε only. ρ* is an upper bound found by search, which can only enlarge the "
        f"guaranteed region. Of {cells.sum():.0f} guaranteed fits, the count succeeds in {count:.0f} and ℓ1 in "
        f"{l1:.0f}. With linear rows the no-cancellation check trips in {(control == 0).sum()} of {len(control)} runs.",
    )
    notes = "ℓ1 has no threshold. If it succeeds in every cell, the grid does not test the guarantee for it."
    return [lead, Plate(_success_maps(rows, "exact_l1"), "The same for ℓ1.", notes)]


def _nonlinearity(rows: pd.DataFrame) -> Figure:
    sizes, margins = rows.groupby("n_latents"), select(rows, metric="sigma")
    figure, axes = panels(len(sizes), size=(3 / len(sizes), 1), sharey=True)
    for ax, (size, here) in zip(axes, sizes, strict=True):
        lines(ax, select(here, metric="mcc", method=["exact_l1", "dsreg_paper"]), "gamma", style="benchmark")
        ax.axhline(0.9, color="0.7", linewidth=0.7, zorder=0)
        ax.set(title=f"N = {size}", xlabel="Share of nonlinearity γ")
        margin = ax.twinx()
        sigma = select(here, metric="sigma").groupby("gamma")["value"].mean()
        margin.plot(sigma.index, sigma, "k:", linewidth=0.9, label="Margin σ (right)")
        margin.set_ylim(0, margins["value"].max() + 1e-3)
        margin.tick_params(labelright=ax is axes[-1])
        margin.spines["right"].set_visible(True)
    shared_legend(figure)
    return figure


def figure12(study: Study) -> list[Plate | Table]:
    """Release 0.1.0 ran only the masks with private rows, and its folders lead with those."""
    has_private_rows = study.rows["benchmark"].isin(["diverse", "nested"])
    main, private = study.rows[~has_private_rows], study.rows[has_private_rows]
    plates = []
    if len(main):
        caption = "Recovery as rows go from linear to nonlinear. h = Qz; DSReg estimates its Jacobians; dots are seeds."
        notes = (
            "At γ = 0 the no-cancellation assumption fails and σ = 0, so the theorem is silent. The paper does not "
            "give its masks. In ours no latent has a row of its own; we chose them after seeing the next figure. The "
            "grey line is the paper's level of 0.9."
        )
        plates.append(Plate(_nonlinearity(main), caption, notes))
    if len(private):
        caption = "Recovery by nonlinearity on Figure 7's masks, which give each latent a row of its own."
        notes = "Such a row identifies its latent even when all rows are linear."
        plates.append(Plate(_nonlinearity(private), caption, notes))
    scores = select(main if len(main) else private, metric="mcc")
    scores = select(scores, n_latents=select(scores, method="dsreg_auto")["n_latents"].max())
    caption = f"MCC by γ at N = {label(scores['n_latents'].max())}, with our auto."
    return [*plates, pivot(study, scores, ["benchmark", "method"], ["gamma"], caption, sd=False, published=None)]
