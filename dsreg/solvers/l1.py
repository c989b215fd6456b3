"""The fast minimiser of mean |B Rᵀ|: search widely on a few rows, then sharpen the best on all of them."""

from functools import partial

import torch
from torch import Tensor

from dsreg.jacobians.modes import Evaluation, Materialised, Sampled
from dsreg.jacobians.thinning import thin_blocks
from dsreg.solvers.criteria import FactoredHuber, Huber
from dsreg.solvers.givens import N_ANGLES, N_PARTNERS, both_axes, plane_search, quarter_turn
from dsreg.solvers.lbfgs import Descent, Objective, lbfgs
from dsreg.solvers.stochastic import stochastic_descent

N_STARTS = 6
N_SWEEPS = 4  # of the plane search
ROWS_PER_LATENT = 64  # in a sampled step

# Widths and tolerances are relative to the typical entry of the rows.
# (width, first gain) of the search. A narrow rounding keeps many starts in different valleys, of which one usually has
# no pair turned. Few starts do as well in fewer steps on a wide one, and the best then has its pairs turned back.
MANY_STARTS, FEW_STARTS = (0.25, 1.0), (0.7, 8.0)
SEARCH_TOLERANCE = 3e-4
POLISH = ((0.06, 2e-4), (0.014, 1e-5))  # (width, tolerance)
PATIENCE = 4.0  # after many starts the polish is a small share of the time, and its tolerances are this much tighter


def default_starts(d: int) -> int:
    """Starts are nearly free while a step is mostly overhead. With many latents they end alike, and each costs."""
    return max(1, min(N_STARTS, 128 // d))


def l1_objective(source: Evaluation, width: float, generator: torch.Generator) -> Objective:
    """mean |B Rᵀ|, rounded within `width` of zero. If `source` is sampled, an estimate from a fresh draw."""
    if isinstance(source, Materialised):
        return Huber(source.jacobians.flatten(0, 1), width)
    if isinstance(source, Sampled):
        return Huber(source.draw(ROWS_PER_LATENT * max(source.shape[2], 128), generator), width)
    return FactoredHuber(source.neighbourhoods, width)


def _judge(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    angles = quarter_turn(first)
    turned = both_axes(angles).T @ torch.cat([first.mT, second.mT], 1)
    costs = turned.abs_().sum(2).unflatten(1, (2, -1)).sum(1)
    least, best = costs.min(1)
    far = (best > 1) & (best < N_ANGLES - 1)  # a turn by one step of the grid is left to L-BFGS
    return angles[best], (costs[:, 0] - least) * far


def turn_pairs(rows: Tensor, rotation: Tensor) -> Tensor:
    """Lower Σ|rows Rᵀ| pair by pair, for (n, d) rows: a descent can end with single pairs of latents turned."""
    n, d = rows.shape
    return plane_search(rows[:, None], rotation, _judge, max(1, min(n // 3, 8 * n // d)), N_SWEEPS, N_PARTNERS)[0]


def minimise_l1(source: Evaluation, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
    """The one best rotation from (s, d, d) starts."""
    m, p, d = source.shape
    n_search = min(m * p, max(2048, 48 * d))
    pool = Materialised(source.draw(4 * n_search, generator)[None]) if isinstance(source, Sampled) else source
    rows, typical = thin_blocks(pool.blocks, n_search, generator)
    few = len(starts) < N_STARTS
    width, gain = FEW_STARTS if few else MANY_STARTS
    found = lbfgs(Huber(rows, width), starts, SEARCH_TOLERANCE, max_iter, gain)
    best, n_iter = found.best().rotations[0], found.n_iter
    best = (turn_pairs(rows, best) if few else best)[None]
    if isinstance(source, Sampled):
        found = stochastic_descent(partial(l1_objective, source, POLISH[0][0] * typical, generator), best)
        return found._replace(n_iter=n_iter + found.n_iter)
    for width, tolerance in POLISH:
        enough = tolerance * typical / (1 if few else PATIENCE)
        found = lbfgs(l1_objective(source, width * typical, generator), best, enough, max_iter)
        best, n_iter = found.rotations, n_iter + found.n_iter
    return Descent(best, found.values, n_iter, found.shortfall)
