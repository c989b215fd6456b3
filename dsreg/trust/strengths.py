"""What two disjoint halves of the data agree on about each latent's effect on each coordinate."""

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import product

ACTIVE = 10.0  # times the noise
SILENT = 0.01  # of the other latent's strength


class Strengths:
    """Each latent's mean squared effect on each coordinate, from the halves' (2, p, q, d) Jacobians A and B.

    The halves' noise is independent, so A·B estimates the effect without it, and (A − B)²/2 the noise.
    """

    def __init__(self, jacobians: Tensor, rotation: Tensor, min_agreement: float) -> None:
        _, p, q, d = jacobians.shape
        first, second = product(jacobians, rotation.T)
        self.signal = (first * second).sum(1).T.contiguous()
        noise = (first - second).square().sum(1).T / 2
        # The rotation was fitted to these data, and lines up more noise the fewer rows there are for each latent.
        by_chance = min(0.8, max(min_agreement, (2 * d / (p * q)) ** 0.5))
        self.live = self.signal.sum(1) > by_chance * (self.signal + noise).sum(1)
        self.live &= self.signal.sum() > min_agreement / 2 * (self.signal + noise).sum()
        # One coordinate is enough if the effect there is more than all of its noise, lined up, could give.
        self.live |= (self.signal > max(d / q, 5 * ACTIVE) * noise.maximum(noise.mean(0))).any(1)
        self.sure = self.signal > (ACTIVE * noise.maximum(noise.mean(0))).maximum(SILENT * self.signal.amax(0))

    def separate(self, pairs: Tensor) -> Tensor:
        """Whether some coordinate is surely moved by one latent of the pair, and as good as not by the other."""
        faint = torch.where(self.sure, SILENT * self.signal, -torch.inf)
        found = [pairs.new_zeros(0, dtype=torch.bool)]
        for span in spans(len(pairs), faint.shape[1]):
            i, j = pairs[span].T
            found.append(((self.signal[j] < faint[i]) | (self.signal[i] < faint[j])).any(1))
        return torch.cat(found)
