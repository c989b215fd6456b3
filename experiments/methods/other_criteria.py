"""Rivals of ℓ1 that get exactly the neighbourhoods and the starts of the paper's method."""

import torch
from torch import Tensor

from dsreg.core.orthogonal import starting_points, tidy
from dsreg.estimator import DSReg
from dsreg.experiments.stages import Evidence, Solution
from dsreg.inputs.preparation import prepare
from dsreg.jacobians.modes import Factored
from dsreg.jacobians.neighbours import Neighbourhoods
from dsreg.methods.paper import paper_jacobians
from dsreg.solvers.criteria import Grouped, Penalty, gram_factors, power
from dsreg.solvers.l1 import default_starts
from dsreg.solvers.lbfgs import MAX_ITER, lbfgs


def paper_setting(evidence: Evidence) -> tuple[Neighbourhoods, Tensor, Tensor]:
    """What `dsreg_paper` works from: its neighbourhoods, its (s, d, d) starts, and the map from h to their space."""
    model = DSReg(method="paper", random_state=evidence.seed, **evidence.settings)
    if model.n_components not in (None, evidence.h.shape[1]):
        raise ValueError("This method does not cut a wide embedding; unset dsreg.n_components, or leave the method out")
    whitening, _, problem = prepare(model, evidence.h, evidence.x)
    source = paper_jacobians(problem, "factored")
    assert isinstance(source, Factored)
    d = source.shape[2]
    starts = starting_points(d, default_starts(d), problem.generator).to(problem.h)
    return source.neighbourhoods, starts, whitening.matrix.float()


def _minimise(factors: Tensor, penalty: Penalty, starts: Tensor, white: Tensor) -> Solution:
    criterion = Grouped(factors / factors.square().sum(1).mean().sqrt(), penalty)

    def objective(rotations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # Grouped's guess at the curvature holds for rising penalties only.
        values, moments, _ = criterion(rotations)
        return values, moments, torch.ones_like(moments)

    found = lbfgs(objective, starts, 1e-7, MAX_ITER)
    return Solution((tidy(found.rotations[found.values.argmin()]).float() @ white).cpu())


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
    neighbourhoods, starts, white = paper_setting(evidence)
    return _minimise(gram_factors(neighbourhoods.jacobians()), column_support(knee), starts, white)


def joint_diagonalisation(evidence: Evidence) -> Solution:
    """Make each R B_aᵀB_a Rᵀ, at unit trace, nearly diagonal, so that latents move x in orthogonal directions."""
    neighbourhoods, starts, white = paper_setting(evidence)
    factors = gram_factors(neighbourhoods.jacobians().transpose(0, 1))
    factors /= torch.linalg.matrix_norm(factors, keepdim=True).clamp(min=1e-20)
    # A rotation keeps the sum of all squares, so the least off the diagonal is the most on it.
    return _minimise(factors, lambda squares: (-squares.square(), -2 * squares), starts, white)


def neighbourhood_shapes(evidence: Evidence) -> Solution:
    """What ℓ1 becomes, in expectation, when x is noise. It reads only where the neighbours lie in h.

    A row of B_a is then Gaussian with covariance F_aᵀF_a, where F_a is P_a with one more row, its sum, for the
    anchor's own noise. So E|y_j| ∝ ‖F_a R_jᵀ‖, which is large along the directions in which the neighbourhood is flat.
    """
    neighbourhoods, starts, white = paper_setting(evidence)
    factors = neighbourhoods.factors
    return _minimise(torch.cat([factors, factors.sum(1, keepdim=True)], 1), power(1, 1e-6), starts, white)
