"""Criteria for axes that need not be at right angles, as those of correlated factors are not after whitening.

The rows of `axes` are the directions in which h moves when one latent does. The latents are h @ readers(axes).T.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from dsreg.solvers.criteria import Terms
from dsreg.solvers.lbfgs import Objective


def readers(axes: Tensor) -> Tensor:
    """Unit rows, each at right angles to all axes but its own. Of a rotation, itself; applied twice, the unit axes."""
    return normalize(torch.linalg.inv(axes).mT, dim=-1)


def on_unit_rows(objective: Objective) -> Objective:
    """The same objective, blind to the lengths of the rows."""

    def terms(rows: Tensor) -> Terms:
        lengths = torch.linalg.vector_norm(rows, dim=2, keepdim=True)
        unit = rows / lengths
        values, moments, curvature = objective(unit)
        moments = moments - moments.diagonal(dim1=1, dim2=2)[..., None] * (unit @ unit.mT)
        return values, moments * lengths.mT / lengths, curvature

    return terms


def on_duals(objective: Objective) -> Objective:
    """An objective of the readers as one of the axes, or the reverse."""

    def terms(rows: Tensor) -> Terms:
        values, moments, curvature = objective(torch.linalg.inv_ex(rows).inverse.mT)
        return values, -moments.mT, curvature.mT

    return terms


def held_apart(objective: Objective) -> Objective:
    """Less the log of the volume that the axes span, without which all would fall on the sparsest one.

    With ℓ1 this is the likelihood of Jacobian entries that are independent and Laplacian.
    """

    def terms(axes: Tensor) -> Terms:
        weight = 1 / axes.shape[1]
        values, moments, curvature = objective(axes)
        identity = torch.eye(axes.shape[1], device=axes.device)
        return values - weight * torch.linalg.slogdet(axes).logabsdet, moments - weight * identity, curvature

    return terms
