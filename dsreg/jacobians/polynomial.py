"""Jacobians of one polynomial in h, fitted to x by least squares.

Beyond about ten dimensions the nearest neighbours are not near, and this global fit is far less noisy than theirs.
"""

from math import comb

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.products import product

MAX_TERMS = 1800  # a cubic in 20 latents, or a quadratic in 58
_ROWS_USED = 40_000
_BLOCK = 2048


def degree_for(n: int, d: int, max_terms: int = MAX_TERMS) -> int | None:
    """3 or 2: the higher that n rows can determine at a bearable cost. None if neither."""
    return next(
        (degree for degree in (3, 2) if comb(d + degree, degree) <= min(max_terms, n / thresholds.ROWS_PER_TERM)), None
    )


def least_squares(gram: Tensor, moment: Tensor, ridge: Tensor | float = 1e-4) -> Tensor:
    """Coefficients from the normal equations, for one system or a batch. `ridge` is relative to each term's size."""
    gram = gram.to(torch.float64, copy=True)
    gram.diagonal(dim1=-2, dim2=-1).mul_(1 + ridge).add_(1e-6)  # a latent with few values makes its powers collinear
    return torch.cholesky_solve(moment.double(), torch.linalg.cholesky(gram)).float()


def _padded(h: Tensor) -> Tensor:
    """(1 + d, n): ones, then the columns of h."""
    return torch.cat([torch.ones_like(h.T[:1]), h.T])


class Polynomial:
    """All monomials of h up to a degree of at most 3, as products of three entries of (1, h)."""

    def __init__(self, d: int, degree: int, device: torch.device) -> None:
        factors = torch.combinations(torch.arange(d + 1, device=device), 3, with_replacement=True).T
        self.factors = factors[:, (factors > 0).sum(0) <= degree]

    def terms(self, h: Tensor) -> Tensor:
        """(terms, n)"""
        padded = _padded(h)
        i, j, k = (padded.index_select(0, factor) for factor in self.factors)
        return i.mul_(j).mul_(k)

    def gradients(self, h: Tensor) -> Tensor:
        """(m, d, terms)"""
        padded = _padded(h).T
        gradients = h.new_zeros(len(h), padded.shape[1], self.factors.shape[1])
        for turn in range(3):
            i, j, k = self.factors.roll(turn, 0)
            gradients.scatter_add_(1, i.expand(len(h), 1, -1), (padded[:, j] * padded[:, k])[:, None])
        return gradients[:, 1:]

    def pull(self, h: Tensor, weights: Tensor) -> Tensor:
        """(d, n): the gradient at each row of the terms' sum under that row's (terms, n) weights."""
        padded = _padded(h)
        total = torch.zeros_like(padded)
        for turn in range(3):
            i, j, k = self.factors.roll(turn, 0)
            total.index_add_(0, i, padded.index_select(0, j).mul_(padded.index_select(0, k)).mul_(weights))
        return total[1:]

    def fit(self, h: Tensor, x: Tensor) -> Tensor:
        """Coefficients (3, terms, p): from all rows, then from the first half alone and from the second."""
        grams, moments = [], []
        for half in torch.arange(0, len(h), -(-len(h) // _ROWS_USED), device=h.device).tensor_split(2):
            gram = moment = h.new_zeros((), dtype=torch.float64)
            for rows in half.split(_BLOCK):
                terms = self.terms(h[rows])
                gram, moment = gram + product(terms, terms.T), moment + product(terms, x[rows])
            grams.append(gram)
            moments.append(moment)
        # Where h lies on a surface, such as a sphere, many polynomials fit alike. This takes the one of least degree.
        ridge = 1e-3 / 10.0 ** (self.factors == 0).sum(0).double()
        gram, moment = (torch.stack([a + b, a, b]) for a, b in (grams, moments))
        return least_squares(gram, moment, ridge)
