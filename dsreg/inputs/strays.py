"""Rows that would steer a fit: a few far out, or many at one point."""

from math import ceil

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.products import cross, product

_SKETCH = 64  # random blends of the columns of x keep a row's length to within a tenth
_PROBES = 64  # enough to meet a crowd of a tenth of the rows 999 times in 1,000


def far(squares: Tensor) -> Tensor:
    """Mask of the (n,) squared distances that are far beyond all but a few of the others."""
    usual = squares.kthvalue(ceil((1 - thresholds.FEW) * len(squares))).values
    return squares > thresholds.FAR**2 * usual


def sketch(x: Tensor, weights: Tensor) -> Tensor:
    """A few random blends of the weighted columns of x, which stand for all."""
    blends = torch.randn(len(weights), _SKETCH, generator=torch.Generator().manual_seed(0)).to(x)
    return product(x, blends * weights[:, None])


def outliers(h: Tensor, x: Tensor) -> Tensor:
    """Mask of the rows that are far out in a whitened h, or where x is far from what a linear map of h gives.

    A glitch then stands out, and a rare state that h knows of does not.
    """
    n = len(h)
    squares = torch.linalg.vector_norm(h, dim=1).square()
    # Whitening has shrunk each row's own direction. This is its distance in the whitening of the other rows.
    if (wild := far(squares / (1 - squares / n).clamp(min=1 / n))).any():
        return wild
    left = (x - product(h, cross(h, x) / n)).square().sum(1)
    return far(left.clamp(min=thresholds.SILENT * x.square().sum(1).median()))


def _seen(h: Tensor, x: Tensor) -> Tensor:
    """Each direction of a whitened h, weighted by its correlation with x."""
    values, vectors = torch.linalg.eigh(cross(x, x))
    return product(h, cross(h, x) @ vectors / (values + 1e-4 * values[-1]).sqrt())


def idle(h: Tensor, x: Tensor) -> Tensor:
    """Mask of the rows that repeat one state with some jitter, as when a robot waits at home.

    What goes on meanwhile in h and does not show in x, such as noise or a clock, does not count.
    """
    n, crowded = len(h), h.new_zeros(len(h), dtype=torch.bool)
    few = max(ceil(thresholds.FEW * n), ceil(thresholds.SURE * thresholds.CROWD_GAP))
    if n <= 2 * few:
        return crowded
    h = _seen(h, x) / n**0.5
    probes = h[torch.randperm(n, generator=torch.Generator().manual_seed(0))[:_PROBES].to(h.device)]
    squares = (product(-2 * probes, h.T) + torch.linalg.vector_norm(h, dim=1).square()).add_(
        probes.square().sum(1, True)
    )
    ranked = squares.clamp_(min=0).sort().values
    # A crowd is a ball of at least a few rows, outside which the next few lie much farther.
    radii = ranked[:, few:-few] * (ranked[:, 2 * few :] > thresholds.CROWD_GAP**2 * ranked[:, few:-few])
    crowded = (squares < radii.amax(1, keepdim=True)).any(0)
    # Where nearly all rows are in crowds, those are the world's states.
    return crowded & (n - crowded.sum() > thresholds.STANDARD_ERRORS * few)
