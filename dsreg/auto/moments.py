"""Low-rank Jacobians from Hermite moments, where a full cubic would have too many terms.

Each observed coordinate is modelled as linear in h, plus a cubic curve g in each of its few strongest latents y = u·h.
For a Gaussian h, Stein's lemma gives the part of the Jacobian along a test function φ without any neighbours:
E[φ ∇x] = E[φ g′] u + E[φ e h], where e is the model's residual. With φ = 1 and each φ = g′/‖g′‖ these are the rows of
a factor of G_r, so memory grows as p·d, and the work is a few matrix products of the size of the data.
"""

import torch
from torch import Tensor

from dsreg.arrays import spans

_COLUMNS = 128  # of x, for each matrix product
_CACHE_ELEMENTS = 2**17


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


class Moments:
    """Of centred h (n, d) and x (n, p), for the first half of the rows and for the second."""

    def __init__(self, h: Tensor, x: Tensor) -> None:
        self.h, self.x = h, x
        self.covariance = h.T @ h / len(h)
        self.covariance.diagonal().add_(1e-6)  # half of the rows may not span h
        self.precision = torch.linalg.inv(self.covariance)
        self.slopes = x.T @ h @ self.precision / len(h)  # (p, d)

    def factors(self, rotation: Tensor, candidates: Tensor, probe_rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each half's factors, (2, p, 1 + c, d), for (p, c) candidate latents.

        Also the (p, 1 + c) weights that give each row of a factor the noise of its first, and e at `probe_rows`.
        """
        (n, d), (p, c) = self.h.shape, candidates.shape
        spread = (rotation @ self.covariance * rotation).sum(1).sqrt()
        axes = rotation / spread[:, None]
        latents = axes @ self.h.T
        moments, sizes = self.h.new_empty(2, p, 1 + c, d), self.h.new_empty(p, c)
        noise = self.h.new_empty(p, 1 + c)
        probed = self.h.new_empty(len(probe_rows), p)
        buffer = self.h.new_empty(min(p, _COLUMNS), 1 + c, n)  # e, then each φ·e
        for start in range(0, p, _COLUMNS):
            columns = slice(start, min(start + _COLUMNS, p))
            tested = buffer[: columns.stop - start]
            for rows in spans(n, 16 * _COLUMNS):
                tested[:, 0, rows] = torch.addmm(
                    self.x[rows, columns], self.h[rows], self.slopes[columns].T, alpha=-1
                ).T
            step = max(1, _CACHE_ELEMENTS // n)
            for part, chosen, size in zip(
                tested.split(step), candidates[columns].split(step), sizes[columns].split(step), strict=True
            ):
                for k in range(c):
                    part[:, 1 + k] = latents.index_select(0, chosen[:, k])
                    size[:, k] = _take_curve(part[:, 0], part[:, 1 + k])
                part[:, 1:] *= part[:, :1]
            noise[columns] = torch.linalg.vector_norm(tested, dim=2).clamp(min=1e-12)
            probed[:, columns] = tested[:, 0, probe_rows].T
            for out, half, h in zip(
                moments, tested.flatten(0, 1).tensor_split(2, 1), self.h.tensor_split(2), strict=True
            ):
                out[columns] = (half @ h).view(-1, 1 + c, d) / len(h)
        model = torch.cat([self.slopes[:, None], sizes[..., None] * axes[candidates]], 1)
        return (moments @ self.precision).add_(model), (noise[:, :1] / noise).clamp(max=1), probed
