"""Figures 11 and 12: the theorems' assumptions, measured."""

from itertools import product

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, lines, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study


def _grid(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The mean over seeds of the metrics `name[τ,ε]`, by ε (lines, largest first) and τ (columns)."""
    cells = rows["metric"].str.extract(rf"^{name}\[(?P<threshold>.+),(?P<error>.+)\]$").astype(float)
    return cells.assign(value=rows["value"]).pivot_table("value", "error", "threshold").iloc[::-1]


def _success_map(ax: Axes, rows: pd.DataFrame, method: str) -> None:
    success, guaranteed = _grid(select(rows, method=method), "success"), _grid(rows, "guaranteed").to_numpy()
    sns.heatmap(success, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".2g", cbar=False, linewidths=0.5, ax=ax)
    for chosen, style in ((guaranteed == 1, "-"), ((guaranteed > 0) & (guaranteed < 1), ":")):
        y, x = chosen.nonzero()
        ax.scatter(x + 0.5, y + 0.5, s=330, facecolors="none", edgecolors="#e69f00", linestyles=style, linewidths=1.6)
    ax.set(xlabel="Threshold τ", ylabel="Row error ε")
    ax.tick_params(axis="y", rotation=0)


def figure11(study: Study) -> Plate:
    rows = select(study.rows, panel="nonlinear")
    sizes, methods = sorted(rows["n_latents"].unique()), ["exact_count", "exact_l1"]
    figure, axes = panels(len(sizes), len(methods), size=(3.5, 2.7))
    for ax, (method, size) in zip(axes, product(methods, sizes), strict=True):
        here = select(rows, n_latents=size)
        _success_map(ax, here, method)
        sigma, rho_star = (select(here, metric=name)["value"].mean() for name in ("sigma", "rho_star"))
        ax.set_title(f"{label(method).removesuffix(', exact J')}: N = {size}, σ = {sigma:.2f}, ρ* ≤ {rho_star:.3f}")

    cells = select(rows, metric="guaranteed_cells").set_index(["n_latents", "seed"])["value"]
    shares = select(rows, metric="guaranteed_success").set_index(["method", "n_latents", "seed"])["value"]
    count, l1 = ((shares[method] * cells).sum() if len(shares) else 0 for method in methods)
    control = select(study.rows, panel="linear", metric="no_cancellation")["value"]
    return Plate(
        figure,
        "Theorem 3 on the diverse world with h = Qz. A cell shows the share of seeds whose rotation ends within "
        "δ = 0.4 of a signed permutation; ℓ1 has no threshold, and the count is defined for τ > ε only. Circles "
        "mark cells that the theorem guarantees (τ + ε < σρ*) on every seed, and dotted ones on some. ρ* is an upper "
        f"bound found by search, which can only enlarge that region. Of {cells.sum():.0f} guaranteed fits, the count "
        f"succeeds in {count:.0f} and ℓ1 in {l1:.0f}. With linear rows the no-cancellation check trips in "
        f"{(control == 0).sum()} of {len(control)} runs.",
    )


def figure12(study: Study) -> Plate:
    regimes, sizes = study.rows["benchmark"].unique(), sorted(study.rows["n_latents"].unique())
    figure, axes = panels(len(sizes), len(regimes), size=(3.6, 2.6), sharey=True)
    largest = select(study.rows, metric="sigma").groupby(["benchmark", "n_latents", "gamma"])["value"].mean().max()
    for ax, (regime, size) in zip(axes, product(regimes, sizes), strict=True):
        rows = select(study.rows, benchmark=regime, n_latents=size)
        lines(ax, select(rows, metric="mcc"), "gamma")
        ax.set(title=f"{label(regime)}, N = {size}", xlabel="Share of nonlinearity γ")
        margin = ax.twinx()
        sigma = select(rows, metric="sigma").groupby("gamma")["value"].mean()
        margin.plot(sigma.index, sigma, "k:", label="Margin σ (right axis)")
        margin.set(ylim=(0, 1.05 * largest + 1e-3), ylabel="σ" if size == sizes[-1] else None)
        margin.spines["right"].set_visible(True)
    shared_legend(figure)
    return Plate(
        figure,
        "Rows that are (1 − γ) linear and γ nonlinear, on h = Qz. At γ = 0 the no-cancellation assumption fails and "
        "σ = 0, so the theorem is silent; these masks give each local latent a row of its own, which can identify it "
        "even so. DSReg (paper) and DSReg auto estimate their Jacobians. The axis does not start at zero. Means over "
        "seeds, with each seed as a dot.",
    )
