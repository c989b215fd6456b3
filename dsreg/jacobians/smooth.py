"""Jacobians of one global model of x: the richest of three that the rows can determine."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import cross, product
from dsreg.jacobians.moments import Moments
from dsreg.jacobians.polynomial import Polynomial

_ANCHORS = 256


@dataclass(frozen=True)
class Estimate:
    """Column r of x has a (q, d) factor F_r, such that F_rᵀF_r is the mean of ∇x_r ∇x_rᵀ."""

    factors: Tensor  # (3, p, q, d): from all rows, and from each half; they correspond entry by entry
    weights: Tensor  # (p, q, 1): even out the noise of a factor's rows
    slopes: Tensor  # (p, d) the mean Jacobian
    residuals: Tensor  # (probe rows, p)
    n_terms: int  # fitted for each column of x

    @property
    def weighted(self) -> Tensor:
        return self.factors * self.weights

    @property
    def jacobians(self) -> Tensor:
        """(q, p, d): stand-ins for the Jacobians at q anchors, with the same mean squares."""
        return self.factors[0].transpose(0, 1) * self.factors.shape[2] ** 0.5

    def held_out(self, n: int) -> Tensor:
        """(2, m, p): the residuals in each half, scaled up for what a fit on n rows has learnt by heart."""
        return self.residuals.unflatten(0, (2, -1)) * (n / max(1, n - self.n_terms)) ** 0.5

    def strongest(self, axes: Tensor, count: int) -> Tensor:
        """(p, count): the latents that move each column most."""
        return product(self.factors[0] * self.weights, axes.T).square_().sum(1).topk(min(len(axes), count)).indices


def by_polynomial(h: Tensor, x: Tensor, degree: int, probe_rows: Tensor) -> tuple[Estimate, Moments | None]:
    """A quadratic is blind to odd curves, and would see zeros where there are none: it comes with what it left."""
    model = Polynomial(h.shape[1], degree, h.device)
    coefficients = model.fit(h, x)
    anchors = h[:: -(-len(h) // _ANCHORS)]  # not drawn, so that footprints and the order of latents ignore the seed
    jacobians = (model.gradients(anchors) @ coefficients[:, None]).permute(0, 3, 1, 2)  # (3, p, m, d)

    def left(rows: Tensor | slice) -> Tensor:
        return x[rows] - model.terms(h[rows]).T @ coefficients[0]

    n_terms, factors = coefficients.shape[1], jacobians / len(anchors) ** 0.5
    estimate = Estimate(factors, torch.ones_like(factors[0, ..., :1]), jacobians[0].mean(1), left(probe_rows), n_terms)
    if degree == 3:
        return estimate, None
    residuals = torch.cat([left(rows) for rows in spans(len(h), n_terms)])
    return estimate, Moments(h, residuals, cross(h, residuals) / len(h))


def linear(moments: Moments) -> Estimate:
    factors = moments.slopes[:, None].expand(3, -1, -1, -1)
    return Estimate(factors, torch.ones_like(factors[0, ..., :1]), moments.slopes, moments.x[:0], factors.shape[-1])


def with_curves(moments: Moments, readers: Tensor, candidates: Tensor, probe_rows: Tensor, stride: int = 1) -> Estimate:
    """A linear map, and a curve in each column's (p, c) candidate latents."""
    halves, weights, residuals = moments.factors(readers, candidates, probe_rows, stride)
    factors = torch.cat([halves.mean(0, keepdim=True), halves])
    return Estimate(factors, weights[..., None], moments.slopes, residuals, len(readers) + 2 * candidates.shape[1])


def completed(quadratic: Estimate, curves: Estimate) -> Estimate:
    """The quadratic with the curves that it left. It left no slope, which is their first row."""
    return replace(
        quadratic,
        factors=torch.cat([quadratic.factors, curves.factors[:, :, 1:]], 2),
        weights=torch.cat([quadratic.weights, curves.weights[:, 1:]], 1),
        residuals=curves.residuals,
    )
