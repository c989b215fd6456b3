"""The choice between the two proposals, without labels."""

import torch
from torch import Tensor

from dsreg.jacobians.neighbours import N_PROBES, across_halves
from dsreg.solvers.independence import Entropy

MAX_LOCAL_WIDTH = 64  # beyond it no neighbourhood of a feasible sample is local
MAX_MISSED = 0.15
_SURE = 5.0  # standard errors


def probe_pairs(h: Tensor, generator: torch.Generator) -> Tensor:
    """(2, m): rows of the first half, and for each the nearest row of the second. Empty if h is too wide."""
    if h.shape[1] > MAX_LOCAL_WIDTH:
        return h.new_empty(2, 0, dtype=torch.long)
    rows = torch.randperm(-(-len(h) // 2), generator=generator)[:N_PROBES].to(h.device)
    return torch.stack([rows, across_halves(h, rows)])


def missed_share(residuals: Tensor, n_terms: int, n: int) -> float:
    """Of the variance of x that h can explain, the share that the smooth model misses; 0 if that is within noise.

    `residuals` is (2, m, p), at the probe pairs. Noise is independent between neighbours, and what was missed is not.
    """
    if not residuals.numel():
        return 0.0
    shared = (residuals[0] * residuals[1]).mean(1)
    missed = shared.mean().item()
    if missed <= _SURE * shared.std().item() / len(shared) ** 0.5:
        return 0.0
    explained = 1 - residuals.square().mean().item() * n / max(1, n - n_terms)
    return missed / (missed + max(explained, 0))


def prefers_local(missed: float, smooth: Tensor, local: Tensor, entropy: Entropy) -> bool:
    """Whether the smooth model misses too much, or the local proposal's latents are clearly more independent."""
    (of_smooth, of_local), _ = entropy(torch.cat([smooth, local]))
    return missed > MAX_MISSED or bool(of_smooth - of_local > entropy.chance)
