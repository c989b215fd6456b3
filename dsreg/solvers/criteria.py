"""Smooth measures of how dense rotated Jacobians are, with hand-written gradients.

Each is an `Objective` of solvers/lbfgs.py. Y = rows Rᵀ throughout, and values are means over the entries of Y.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

import torch
from torch import Tensor

from dsreg.core.arrays import CACHE_ELEMENTS
from dsreg.core.products import cross, product
from dsreg.jacobians.neighbours import Neighbourhoods

Terms = tuple[Tensor, Tensor, Tensor]
Penalty = Callable[[Tensor], tuple[Tensor, Tensor]]  # squares v ↦ (φ(v), φ′(v)), for a concave φ


def _pair_sums(moments: Tensor) -> Tensor:
    diagonal = moments.diagonal(dim1=1, dim2=2)
    # A latent that moves nothing would have no curvature.
    diagonal = diagonal.add(diagonal.sum(1, keepdim=True), alpha=1e-3 / moments.shape[1])
    return diagonal.unsqueeze(2) + diagonal.unsqueeze(1)


def _huber_terms(pull: Tensor, squares: Tensor, rotations: Tensor, width: float, n_entries: int) -> Terms:
    """Huber's |y| from ψᵀrows and Σψ², where ψ = clip(Y, ±width). Its other term, Σψy, is the moments' trace."""
    moments = product(pull.view_as(rotations), rotations.mT).div_(width * n_entries)
    value = moments.diagonal(dim1=1, dim2=2).sum(1).sub_(squares, alpha=0.5 / (width * n_entries))
    return value, moments, _pair_sums(moments)


@dataclass(frozen=True)
class Huber:
    """|y|, rounded within `width` of zero: two matrix products and two passes, for all starts together."""

    rows: Tensor  # (n, d)
    width: float

    def __call__(self, rotations: Tensor) -> Terms:
        s, d, _ = rotations.shape
        stacked = rotations.reshape(s * d, d)
        pull, squares = torch.zeros_like(stacked), rotations.new_zeros(s)
        for rows in self.rows.split(max(1024, CACHE_ELEMENTS // (s * d))):
            clipped = product(stacked, rows.T).clamp_(-self.width, self.width)
            pull += product(clipped, rows)
            squares += clipped.square_().view(s, -1).sum(1)
        return _huber_terms(pull, squares, rotations, self.width, self.rows.numel())


@dataclass(frozen=True)
class FactoredHuber:
    """The same, with Y formed as ΔXᵀ(P Rᵀ) for a few anchors at a time."""

    neighbourhoods: Neighbourhoods
    width: float

    def __call__(self, rotations: Tensor) -> Terms:
        s, d, _ = rotations.shape
        stacked = rotations.reshape(s * d, d)
        pull, squares = torch.zeros_like(stacked), rotations.new_zeros(s)
        for differences, factors in self.neighbourhoods.blocks():
            clipped = product(differences.mT, product(factors, stacked.T)).clamp_(-self.width, self.width)
            pull += cross(product(differences, clipped), factors)
            squares += clipped.square_().view(-1, s, d).sum((0, 2))
        return _huber_terms(pull, squares, rotations, self.width, prod(self.neighbourhoods.shape))


def logarithm(floor: float) -> Penalty:
    """log(floor + v): the smooth count of the v that are not zero."""

    def penalty(squares: Tensor) -> tuple[Tensor, Tensor]:
        shifted = squares + floor
        return shifted.log(), shifted.reciprocal_()

    return penalty


def power(exponent: float, floor: float) -> Penalty:
    """(floor + v)^(exponent / 2): a rounded ℓ_exponent."""

    def penalty(squares: Tensor) -> tuple[Tensor, Tensor]:
        shifted = squares + floor
        value = shifted ** (exponent / 2)
        return value, value / shifted * (exponent / 2)

    return penalty


@dataclass(frozen=True)
class Grouped:
    """mean φ(v_rj), where v_rj = R_j G_r R_jᵀ and G_r = F_rᵀF_r.

    With the Jacobian rows of one observed coordinate as a group, v_rj > 0 says that latent j moves coordinate r.
    With groups of one row it is an entrywise penalty.
    """

    factors: Tensor  # (p, q, d)
    penalty: Penalty

    def __call__(self, rotations: Tensor) -> Terms:
        (p, q, d), s = self.factors.shape, len(rotations)
        y = product(self.factors.flatten(0, 1), rotations.mT).view(s, p, q, d)
        squares = y.square().sum(2)
        value, slope = self.penalty(squares)
        moments = product((y * slope[:, :, None]).flatten(1, 2).mT, y.flatten(1, 2)) * (2 / (p * d))
        # Turning the plane (i, j) trades v_i for v_j, which costs what the difference of their slopes says.
        trade = product(slope.mT, squares) * (2 / (p * d))
        own = _pair_sums(trade)
        return value.mean((1, 2)), moments, (trade + trade.mT - own).maximum(0.1 * own)


def gram_factors(jacobians: Tensor) -> Tensor:
    """(p, q, d) factors with F_rᵀF_r = mean_a b_ar b_arᵀ, at the numerical rank, from (m, p, d) Jacobians."""
    by_row = jacobians.transpose(0, 1) / len(jacobians) ** 0.5
    values, vectors = torch.linalg.eigh(by_row.mT @ by_row)
    rank = max(1, int((values > 1e-6 * values[:, -1:]).sum(1).max()))
    return (vectors * values.clamp(min=0).sqrt()[:, None]).mT[:, -rank:].contiguous()
