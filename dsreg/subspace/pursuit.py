"""The subspace of h from which one polynomial best predicts all directions that move x.

A JEPA's spare outputs learn curves of its factors, which move x as much as the factors do. But a curve follows from its
factor, and the factor does not follow from the curve, so a subspace predicts best when it holds the factors.
Where h has no curves, this is the paper's cut.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from dsreg.core.orthogonal import tidy
from dsreg.core.products import product
from dsreg.inputs.problem import Problem
from dsreg.jacobians.polynomial import Polynomial, degree_for, least_squares
from dsreg.solvers.criteria import Terms
from dsreg.solvers.lbfgs import lbfgs

MAX_TERMS = 600  # a cubic in 13 latents, or a quadratic in 33
_ROWS, _ROWS_PER_DIRECTION = 4096, 32
_TARGETS = 256
_TOLERANCE, _MAX_STEPS = 1e-6, 60


@dataclass(frozen=True)
class Misfit:
    """An `Objective`: the mean squared error of the best polynomial in a rotation's first `count` directions."""

    h: Tensor
    target: Tensor
    model: Polynomial
    count: int

    def __call__(self, rotations: Tensor) -> Terms:
        y = product(self.h, rotations[0].T)
        kept = y[:, : self.count]
        terms = self.model.terms(kept)
        coefficients = least_squares(product(terms, terms.T), product(terms, self.target))
        errors = product(terms.T, coefficients).sub_(self.target)
        # The coefficients are at their best, so their own change adds nothing to the gradient.
        pull = self.model.pull(kept, product(coefficients, errors.T))
        moments = torch.zeros_like(rotations)
        moments[0, : self.count] = product(pull, y) * (2 / errors.numel())
        return errors.square_().mean()[None], moments, torch.full_like(rotations, 1 / self.count)


def pursue(problem: Problem, sizes: Tensor, axes: Tensor, count: int) -> Tensor | None:
    """(count, d) orthonormal rows in float64, or None if no polynomial in so many latents is affordable.

    `axes` is a (d, d) basis of h, in falling order of `sizes`, their effects on x.
    """
    n, d = problem.h.shape
    rows = torch.randperm(n, generator=problem.generator)[: max(_ROWS, _ROWS_PER_DIRECTION * d)].to(axes.device)
    degree = degree_for(len(rows), count, MAX_TERMS)
    if degree is None:
        return None
    h = problem.h[rows]
    target = product(h, (axes.T * sizes)[:, :_TARGETS].float())
    misfit = Misfit(h, target / target.square().mean().sqrt(), Polynomial(count, degree, h.device), count)
    return tidy(lbfgs(misfit, axes[None].float(), _TOLERANCE, _MAX_STEPS).rotations[0])[:count]
