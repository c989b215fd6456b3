"""How much of x the latents explain, from the smooth model's (2, m, p) residuals at pairs of nearby rows.

Noise is independent between rows of the two halves. What the model has missed, and h does explain, is not.
"""

import torch
from torch import Tensor

from dsreg.core import thresholds

_BINS = 32


def missed_share(residuals: Tensor) -> float:
    """Of the variance of x that h explains, the share that the model misses; 0 if that is within noise."""
    shared = (residuals[0] * residuals[1]).mean(1)
    missed = shared.mean().item()
    if missed <= thresholds.STANDARD_ERRORS * shared.std().item() / len(shared) ** 0.5:
        return 0.0
    return missed / (missed + max(1 - residuals.square().mean().item(), 0))


def explained(residuals: Tensor, latents: Tensor, strongest: Tensor) -> Tensor:
    """(p,) shares. `latents` is (2, m, d), and `strongest` (p,) says which of them moves each column most.

    Among many latents no two rows are near in all, so rows that agree in the strongest one are compared as well.
    """
    order = latents.flatten(0, 1).T.contiguous().argsort()
    places = torch.arange(order.shape[1], device=order.device).expand_as(order)
    ranks = torch.empty_like(order).scatter_(1, order, places).T.reshape(latents.shape)
    bins = (ranks * _BINS // (2 * latents.shape[1]))[:, :, strongest]
    empty = residuals.new_zeros(2, _BINS, len(strongest))
    sums, counts = empty.scatter_add(1, bins, residuals), empty.scatter_add(1, bins, torch.ones_like(residuals))
    by_latent = (sums / counts.clamp(min=1)).prod(0).mean(0)
    by_neighbour = residuals.prod(0).mean(0)
    missed = max(by_latent, by_neighbour, key=lambda shares: shares.sum().item())
    return (1 - residuals.square().mean((0, 1)) + missed).clamp(0, 1)
