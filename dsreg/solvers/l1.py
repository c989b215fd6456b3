"""The fast minimiser of mean |B Rᵀ|: search widely on a few rows, then sharpen the best on all of them."""

from functools import partial

import torch
from torch import Tensor

from dsreg.jacobians.modes import Evaluation, Sampled
from dsreg.jacobians.thinning import thin_blocks
from dsreg.solvers.criteria import Huber
from dsreg.solvers.l1_turns import N_TURNS, turn_pairs
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.stochastic import stochastic_descent

N_STARTS = 6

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


def minimise_l1(source: Evaluation, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
    """The one best rotation from (s, d, d) starts."""
    m, p, d = source.shape
    n_search = min(m * p, max(2048, 48 * d))
    rows, typical = thin_blocks(source.pool(4 * n_search, generator), n_search, generator)
    few = len(starts) < N_STARTS
    width, gain = FEW_STARTS if few else MANY_STARTS
    found = lbfgs(Huber(rows, width), starts, SEARCH_TOLERANCE, max_iter, gain)
    n_iter = found.n_iter
    best = turn_pairs(rows, found.rotations[found.values.argmin()], N_TURNS if few else 0)[None]
    if isinstance(source, Sampled):
        found = stochastic_descent(partial(source.objective, POLISH[0][0] * typical, generator), best)
        return found._replace(n_iter=n_iter + found.n_iter)
    for width, tolerance in POLISH:
        enough = tolerance * typical / (1 if few else PATIENCE)
        found = lbfgs(source.objective(width * typical, generator), best, enough, max_iter)
        best, n_iter = found.rotations, n_iter + found.n_iter
    return Descent(best, found.values, n_iter, found.shortfall)
