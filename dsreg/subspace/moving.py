"""Cutting a wide embedding to the directions that move x."""

import torch
from torch import Tensor

from dsreg.core.products import cross
from dsreg.jacobians.modes import Evaluation


def dependency_axes(source: Evaluation) -> tuple[Tensor, Tensor]:
    """The stacked Jacobians' singular values (d,) and right-singular directions (d, d), largest first, in float64."""
    gram = sum(cross(block, block) for block in source.blocks())
    values, vectors = torch.linalg.eigh(torch.as_tensor(gram).double())
    return values.flip(0).clamp(min=0).sqrt(), vectors.T.flip(0)
