"""Moving all the picks at once, towards the smoothest subspace from which a polynomial predicts h and x.

A recording has few independent rows, so the smoothest directions lean towards curves by chance. Prediction does not
depend on how often each state was visited, and sets them right. Where no polynomial predicts well, its error hardly
changes in proportion, and smoothness decides.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from dsreg.core.orthogonal import complete, tidy
from dsreg.core.products import product
from dsreg.core.thresholds import NEGLIGIBLE
from dsreg.jacobians.polynomial import Polynomial, degree_for, least_squares
from dsreg.solvers.criteria import Terms
from dsreg.solvers.lbfgs import lbfgs
from dsreg.subspace.candidates import Candidates
from dsreg.subspace.prediction import MAX_TERMS

_ROWS = 6000
_TOLERANCE, _MAX_STEPS = 1e-4, 30


@dataclass(frozen=True)
class Cost:
    """An `Objective` on a rotation's first `count` rows: the polynomial's log error, plus their log roughness."""

    values: Tensor  # (m, c)
    target: Tensor
    roughness: Tensor  # (c,)
    model: Polynomial
    count: int

    def __call__(self, rotations: Tensor) -> Terms:
        kept = rotations[0, : self.count]
        y = self.values @ kept.T
        terms = self.model.terms(y)
        coefficients = least_squares(product(terms, terms.T), product(terms, self.target))
        errors = product(terms.T, coefficients).sub_(self.target)
        error = errors.square().sum() + NEGLIGIBLE * len(y)  # the last of a small error is the polynomial's own
        # The coefficients are at their best, so their own change adds nothing to the gradient.
        gradient = self.model.pull(y, product(coefficients, errors.T)) @ self.values * (2 / error)
        weight, rough = 1 / self.count, kept * self.roughness
        gradient += 2 * weight * torch.linalg.solve(rough @ kept.T, rough)
        moments = torch.zeros_like(rotations)
        moments[0, : self.count] = gradient @ rotations[0].T
        own = rotations.square() @ self.roughness
        ratios = own[:, :, None] / own[:, None]
        return (error.log() + weight * (rough @ kept.T).logdet())[None], moments, (ratios + ratios.mT) / self.count


def polish(candidates: Candidates, target: Tensor, picks: Tensor) -> Tensor:
    """(k, c) orthonormal rows in float64 that take the place of `picks`."""
    count, rows = len(picks), slice(None, None, -(-len(target) // _ROWS))
    values = candidates.values[rows].contiguous()
    if (degree := degree_for(len(values), count, MAX_TERMS)) is None:
        return picks
    model = Polynomial(count, degree, values.device)
    cost = Cost(values, target[rows].contiguous(), candidates.roughness.float(), model, count)
    return tidy(lbfgs(cost, complete(picks)[None].float(), _TOLERANCE, _MAX_STEPS).rotations[0])[:count]
