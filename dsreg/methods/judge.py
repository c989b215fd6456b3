"""The choice between the two proposals, without labels."""

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.jacobians.neighbours import N_PROBES, across_halves
from dsreg.solvers.independence import Entropy

MAX_LOCAL_WIDTH = 64  # beyond it no neighbourhood of a feasible sample is local


def probe_pairs(h: Tensor, generator: torch.Generator) -> Tensor:
    """(2, m): rows of the first half, and for each a row of the second: the nearest, unless h is too wide for that."""
    rows = torch.randperm(len(h) // 2, generator=generator)[:N_PROBES].to(h.device)
    return torch.stack([rows, len(h) - 1 - rows if h.shape[1] > MAX_LOCAL_WIDTH else across_halves(h, rows)])


def prefers_local(missed: float, smooth: Tensor, local: Tensor, h: Tensor) -> bool:
    """Whether the smooth model misses too much, or the local proposal's latents are clearly more independent."""
    entropy = Entropy(h)
    of_smooth, of_local = entropy(torch.cat([smooth, local]))[0]
    return missed > thresholds.MAX_MISSED or bool(of_smooth - of_local > entropy.chance)
