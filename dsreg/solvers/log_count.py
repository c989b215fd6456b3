"""The minimiser of the smooth support count Σ log(ε + R_j G_r R_jᵀ)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from dsreg.solvers.criteria import Grouped, logarithm
from dsreg.solvers.givens import givens_search
from dsreg.solvers.lbfgs import Descent, lbfgs

FLOORS = (1.0, 0.1, 0.01, 1e-3, 1e-4)
TOLERANCE = 1e-4
MAX_ROUNDS = 8


def unit_rows(factors: Tensor) -> Tensor:
    """Scale each G_r to a mean diagonal of 1. A count has no units, so every observed coordinate weighs the same."""
    norms = torch.linalg.vector_norm(factors, dim=(1, 2))
    moves = norms > 0
    return factors[moves] * (factors.shape[2] ** 0.5 / norms[moves, None, None])


def minimise_log_count(
    factors: Tensor,
    starts: Tensor,
    max_iter: int,
    floors: Sequence[float] = FLOORS,
    tolerance: float = TOLERANCE,
    max_rounds: int = MAX_ROUNDS,
) -> Descent:
    """The best rotation from (s, d, d) starts for (p, q, d) factors, as ε falls through `floors`.

    At each ε, L-BFGS alternates with the Givens search until that finds no pair to turn.
    """
    factors, rotations, n_iter = unit_rows(factors), starts, 0
    for floor in floors:
        penalty = logarithm(floor)
        for round_ in range(max_rounds + 1):
            found = lbfgs(Grouped(factors, penalty), rotations, tolerance, max_iter)
            rotations, n_iter = found.rotations, n_iter + found.n_iter
            if round_ == max_rounds:
                break
            turned, counts = zip(*(givens_search(factors, rotation, floor) for rotation in rotations), strict=True)
            if not any(counts):
                break
            rotations = torch.stack(turned)
    return found.best()._replace(n_iter=n_iter)
