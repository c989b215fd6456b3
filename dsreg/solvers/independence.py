"""The mean entropy of the latents. A rotation keeps their joint entropy, so this is their dependence, less a constant.

It is flat for a Gaussian embedding. Where factors are bounded or discrete it settles what footprints leave open, such
as the two axes of a sprite's position.
"""

import torch
from torch import Tensor

from dsreg.core import thresholds

_REACH, _BINS, _ROWS = 6.0, 128, 16384


class Entropy:
    """Of a Gaussian kernel density on a grid, with the samples binned linearly, which makes the gradient exact."""

    def __init__(self, h: Tensor) -> None:
        self.h = h = h[:: -(-len(h) // _ROWS)]
        # In nats: more than turning a Gaussian sample can gain for one latent.
        self.chance = max(thresholds.SURE, 2 * h.shape[1]) / len(h)
        grid = torch.linspace(-_REACH, _REACH, _BINS).to(h)
        self.spacing = 2 * _REACH / (_BINS - 1)
        self.kernel = (-0.5 * ((grid[:, None] - grid) / thresholds.BANDWIDTH) ** 2).softmax(1)

    def terms(self, directions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For (s, k, d) directions: entropies (s, k), projections y (s, k, n), and n·∂entropy/∂y."""
        y = directions @ self.h.T
        exact = (y + _REACH) / self.spacing
        place = exact.clamp(0, _BINS - 1.001)
        below = place.long()
        above = place - below
        counts = y.new_zeros(*y.shape[:2], _BINS).scatter_add_(2, below, 1 - above).scatter_add_(2, below + 1, above)
        density = counts @ self.kernel / len(self.h) + 1e-9
        surprise = -density.log()
        slopes = (surprise @ self.kernel.T).diff() / self.spacing
        return (density * surprise).sum(2), y, slopes.gather(2, below) * (place == exact)

    def __call__(self, rotations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """An `Objective`."""
        entropies, y, slopes = self.terms(rotations)
        return entropies.mean(1), slopes @ y.mT / self.h.numel(), torch.ones_like(rotations)

    def losses(self, rotation: Tensor, pairs: Tensor) -> Tensor:
        """(pairs, turns): how many nats of independence each (i, j) loses when turned by each of 22.5°, 30°, …, 67.5°.

        Correlation does not count: it may belong to the factors, and a turn would always remove it.
        """
        angles = rotation.new_tensor([0, *range(3, 10)]) * (torch.pi / 24)
        angles = torch.cat([angles, angles + torch.pi / 2])
        planes = torch.stack([angles.cos(), angles.sin()], 1) @ rotation[pairs]
        planes /= (planes @ self.h.T.cov() * planes).sum(2, keepdim=True).sqrt()
        entropies = torch.cat([self.terms(part)[0] for part in planes.split(4)]).view(len(pairs), 2, -1).sum(1)
        return entropies[:, 1:] - entropies[:, :1]
