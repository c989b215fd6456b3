"""Rivals of ℓ1 that get exactly the neighbourhoods and the starts of the paper's method."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from dsreg.experiments.methods.estimated import solved_by
from dsreg.experiments.stages import Evidence, Solution
from dsreg.jacobians.neighbours import Neighbourhoods
from dsreg.solvers.criteria import Grouped, Penalty, Terms, gram_factors, logarithm, power
from dsreg.solvers.lbfgs import Descent, lbfgs


def _rival(evidence: Evidence, factors_of: Callable[[Neighbourhoods], Tensor], penalty: Penalty) -> Solution:
    def solve(source: Any, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
        factors = factors_of(source.neighbourhoods)
        criterion = Grouped(factors / factors.square().sum(1).mean().sqrt(), penalty)

        def objective(rotations: Tensor) -> Terms:
            # Grouped's guess at the curvature holds for rising penalties only.
            values, moments, _ = criterion(rotations)
            return values, moments, torch.ones_like(moments)

        return lbfgs(objective, starts, 1e-7, max_iter).best()

    return solved_by(evidence, solve, "factored")


def column_support(knee: float) -> Penalty:
    """The minimax concave penalty on √v_rj, with each column j at unit RMS: 0 at zero, and 1 from `knee` up."""

    def penalty(squares: Tensor) -> tuple[Tensor, Tensor]:
        scale = squares.mean(1, keepdim=True)
        share = squares / scale
        size = (share + 1e-4).sqrt()
        gap = (1 - size / knee).relu()
        slope = gap / (knee * size)
        return 1 - gap**2, (slope - (slope * share).mean(1, keepdim=True)) / scale

    return penalty


def sparse_ica(evidence: Evidence, knee: float) -> Solution:
    """Column-support sparse ICA, after Ng et al. (2023): count the observed coordinates that each latent ever moves."""
    return _rival(evidence, lambda near: gram_factors(near.jacobians()), column_support(knee))


def _by_anchor(near: Neighbourhoods) -> Tensor:
    """(m, q, d) factors of each B_aᵀB_a, at unit trace."""
    factors = gram_factors(near.jacobians().transpose(0, 1))
    return factors / torch.linalg.matrix_norm(factors, keepdim=True).clamp(min=1e-20)


def joint_diagonalisation(evidence: Evidence) -> Solution:
    """Make each R B_aᵀB_a Rᵀ, at unit trace, nearly diagonal, so that latents move x in orthogonal directions."""
    # A rotation keeps the sum of all squares, so the least off the diagonal is the most on it.
    return _rival(evidence, _by_anchor, lambda squares: (-squares.square(), -2 * squares))


def ima(evidence: Evidence) -> Solution:
    """The contrast of independent mechanism analysis (Gresele et al. 2021), Σ_j log‖B_a R_jᵀ‖ − ½ log det B_aᵀB_a.

    It is zero where the columns of the rotated Jacobian are orthogonal. No rotation changes its second term.
    """
    return _rival(evidence, _by_anchor, logarithm(1e-6))


def neighbourhood_shapes(evidence: Evidence) -> Solution:
    """What ℓ1 becomes, in expectation, when x is noise. It reads only where the neighbours lie in h.

    A row of B_a is then Gaussian with covariance F_aᵀF_a, where F_a is P_a with one more row, its sum, for the
    anchor's own noise. So E|y_j| ∝ ‖F_a R_jᵀ‖, which is large along the directions in which the neighbourhood is flat.
    """
    return _rival(
        evidence, lambda near: torch.cat([near.factors, near.factors.sum(1, keepdim=True)], 1), power(1, 1e-6)
    )
