"""Elements of the orthogonal group, and moves on it. All functions accept batches."""

import torch
from torch import Tensor


def haar(d: int, generator: torch.Generator, *batch: int) -> Tensor:
    """Uniformly random (*batch, d, d) orthogonal matrices."""
    q, r = torch.linalg.qr(torch.randn(*batch, d, d, generator=generator))
    return q * r.diagonal(dim1=-2, dim2=-1).sign().unsqueeze(-2)


def starting_points(d: int, n_starts: int, generator: torch.Generator) -> Tensor:
    """The identity, then random rotations: (n_starts, d, d)."""
    return torch.cat([torch.eye(d)[None], haar(d, generator, n_starts - 1)])


def polar(matrix: Tensor) -> Tensor:
    """The nearest matrix with orthonormal rows or columns."""
    u, _, vt = torch.linalg.svd(matrix, full_matrices=False)
    return u @ vt


def complete(rows: Tensor) -> Tensor:
    """A square orthogonal matrix whose first j rows span the first j of `rows`, for every j."""
    return torch.linalg.qr(rows.mT, mode="complete").Q.mT


def tidy(rotation: Tensor) -> Tensor:
    """Remove the drift that rounding leaves in a nearly orthogonal matrix: one Newton–Schulz step, in float64."""
    rotation = rotation.double()
    return 1.5 * rotation - 0.5 * rotation @ rotation.mT @ rotation


def cayley(skew: Tensor, rotation: Tensor) -> Tensor:
    """(I − A/2)⁻¹(I + A/2)R, which agrees with exp(A)R to second order."""
    half = skew * -0.25
    half.diagonal(dim1=-2, dim2=-1).fill_(0.5)
    return torch.linalg.solve_ex(half, rotation).result - rotation
