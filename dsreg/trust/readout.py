"""How well each latent can be read from its own footprint.

If a latent is a factor with correlation r, and otherwise noise, drift or a part of a lost factor, then that remainder
is left in every column that the factor moves. No blend of those columns then has a mean squared slope along the
latent above r²/(1 − r²) times its residual variance. So the best blend gives a lower bound on r.
"""

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.arrays import spans
from dsreg.core.products import product
from dsreg.trust.effects import Effects

_COLUMNS = 128


def _best_blends(effects: Effects, residuals: Tensor) -> Tensor:
    """(d, p): for each latent, the blend of its footprint with the most slope for its (m, p) residuals."""
    (d, _, q), m = effects.first.shape, len(residuals)
    footprints = effects.signal * (effects.signal > effects.faint)
    width = max(1, min(_COLUMNS, m // thresholds.ROWS_PER_TERM, int(footprints.count_nonzero(1).max())))
    by_column, blends = residuals.T.contiguous(), torch.zeros_like(footprints)
    for span in spans(d, 2 * width * (m + q)):
        strength, columns = footprints[span].topk(width)
        latents, used = torch.arange(d, device=columns.device)[span, None], strength[..., None] > 0
        slopes, left = effects.first[latents, columns] * used, by_column[columns] * used
        covariance = (left @ left.mT / m).double()
        covariance.diagonal(dim1=1, dim2=2).mul_(1 + 1e-4).add_(1e-6)  # columns may be copies
        scaled = torch.linalg.solve(covariance, slopes.double()).float()
        blends[latents, columns] = (scaled @ torch.linalg.eigh(slopes.mT @ scaled).eigenvectors[..., -1:])[..., 0]
    return blends


def _unknown(first: Tensor, second: Tensor) -> Tensor:
    """1 − r² along each of k directions, from two estimates of the (k, q, blends) slopes in units of the residual."""
    if first.shape[1] > first.shape[2]:  # the smaller of two matrices with the same eigenvalues
        first, second = first.mT, second.mT
    ratios = torch.linalg.eigvalsh(first @ second.mT + second @ first.mT)[:, -1] / 2
    return 1 / (1 + ratios.clamp(min=0))


def readout(effects: Effects, residuals: Tensor) -> Tensor:
    """(d,) bounds, from (2, m, p) residuals in the two halves. The first picks each blend, and the second tests it."""
    blends = _best_blends(effects, residuals[0])
    left = product(residuals[1], blends.T)
    (m, d), size = left.shape, left.square().mean(0).sqrt().clamp(min=1e-12)
    first, second = (product(half.mT, blends.T / size) for half in (effects.first, effects.second))
    own = 1 / (1 + (first * second).diagonal(dim1=0, dim2=2).sum(0).clamp(min=0))
    if m < thresholds.ROWS_PER_TERM * d:
        return (1 - own).sqrt()
    # A blend can cancel a remainder that several latents share, but then all blends are blind in its direction.
    correlation = (left / size).T @ (left / size) / m
    root = torch.linalg.cholesky(correlation + 1e-4 * torch.eye(d, device=left.device)).inverse().T
    first, second = first @ root, second @ root
    directions = torch.linalg.eigh((first + second).flatten(1) @ (first + second).flatten(1).T).eigenvectors
    shared = directions.square() @ _unknown(*(torch.tensordot(directions.T, half, 1) for half in (first, second)))
    return (1 - own.maximum(shared)).clamp(min=0).sqrt()
