"""Low-rank Jacobians from Hermite moments, where a full polynomial would have too many terms.

Each observed coordinate is modelled as linear in h, plus a cubic curve g in each of its few strongest latents y = u·h.
For a Gaussian h, Stein's lemma gives the part of the Jacobian along a test function φ without any neighbours:
E[φ ∇x] = E[φ g′] u + E[φ e h], where e is the model's residual. With φ = 1 and each φ = g′/‖g′‖ these are the rows of
a factor of G_r, so memory grows as p·d, and the work is a few matrix products of the size of the data.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from dsreg.core.arrays import BLOCK_ELEMENTS, CACHE_ELEMENTS, spans
from dsreg.core.products import cross, product
from dsreg.jacobians.neighbours import gather

_COLUMNS = 128  # of x, for each matrix product


def _take_curve(residual: Tensor, y: Tensor) -> Tensor:
    """Remove each row's best a·He₂(y) + b·He₃(y) from `residual` and turn `y` into φ, both in place. Returns ‖g′‖."""
    second = y.square().sub_(1)
    third = (second - 2).mul_(y)
    a, b = (
        torch.linalg.vecdot(residual, term) / torch.linalg.vector_norm(term, dim=1).square().clamp(min=1)
        for term in (second, third)
    )
    residual.addcmul_(second, a[:, None], value=-1).addcmul_(third, b[:, None], value=-1)
    size = (4 * a**2 + 18 * b**2).sqrt().clamp(min=1e-12)
    y.mul_((2 * a / size)[:, None]).addcmul_(second, (3 * b / size)[:, None])
    return size


def _test(tested: Tensor, latents: Tensor, candidates: Tensor) -> Tensor:
    """Given the linear residuals in tested[:, 0], leave e there and each φ·e after it. Returns each ‖g′‖."""
    step = max(1, CACHE_ELEMENTS // tested.shape[2])
    sizes = []
    for part, chosen in zip(tested.split(step), candidates.split(step), strict=True):
        part[:, 1:] = gather(latents, chosen)
        sizes.append(torch.stack([_take_curve(part[:, 0], y) for y in part[:, 1:].unbind(1)], 1))
        part[:, 1:] *= part[:, :1]
    return torch.cat(sizes)


class Factors(NamedTuple):
    halves: Tensor  # (2, p, 1 + c, d)
    weights: Tensor  # (p, 1 + c): give each row of a factor no more noise than its first
    residuals: Tensor  # (probe rows, p): e


class Moments:
    """Of centred h (n, d) and x (n, p), for the first half of the rows and for the second.

    `covariances` (d, p) are those between h and x.
    """

    def __init__(self, h: Tensor, x: Tensor, covariances: Tensor) -> None:
        self.h, self.x = h, x
        self.covariance = cross(h, h) / len(h)
        self.covariance.diagonal().add_(1e-6)  # half of the rows may not span h
        self.precision = torch.linalg.inv(self.covariance)
        self.slopes = product(covariances.T, self.precision)  # (p, d)

    def factors(self, rotation: Tensor, candidates: Tensor, probe_rows: Tensor, stride: int = 1) -> Factors:
        """From every `stride`-th row, with curves in each column's (p, c) candidate latents."""
        h, x = self.h[::stride], self.x[::stride]
        (n, d), (p, c) = h.shape, candidates.shape
        axes = rotation / (product(rotation, self.covariance) * rotation).sum(1, keepdim=True).sqrt()
        latents = product(axes, h.T)
        moments, sizes, noise = h.new_empty(2, p, 1 + c, d), h.new_empty(p, c), h.new_empty(p, 1 + c)
        residuals = h.new_empty(len(probe_rows), p)
        buffer = h.new_empty(min(p, _COLUMNS), 1 + c, n)  # e, then each φ·e
        for columns in spans(p, BLOCK_ELEMENTS // _COLUMNS):
            tested = buffer[: columns.stop - columns.start]
            for rows in spans(n, 8 * _COLUMNS):
                tested[:, 0, rows] = (x[rows, columns] - product(h[rows], self.slopes[columns].T)).T
            sizes[columns] = _test(tested, latents, candidates[columns])
            noise[columns] = torch.linalg.vector_norm(tested, dim=2).clamp(min=1e-12)
            residuals[:, columns] = tested[:, 0, probe_rows].T
            for half, (left, right) in enumerate(zip(tested.tensor_split(2, 2), h.tensor_split(2), strict=True)):
                moments[half, columns] = cross(left.flatten(0, 1).T, right).view(-1, 1 + c, d) / len(right)
        del latents  # as large as h
        halves = product(moments, self.precision)
        halves[:, :, 0] += self.slopes
        halves[:, :, 1:] += sizes[..., None] * axes[candidates]
        return Factors(halves, (noise[:, :1] / noise).clamp(max=1), residuals)
