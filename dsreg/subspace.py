"""Cutting a wide embedding to the directions that move x."""

import torch
from torch import Tensor

from dsreg.evaluation import Evaluation


def dependency_subspace(source: Evaluation, n_components: int) -> Tensor:
    """The top right-singular directions of the stacked Jacobians, (n_components, d) in float64."""
    gram = sum(block.flatten(0, 1).T @ block.flatten(0, 1) for block in source.blocks())
    return torch.linalg.eigh(torch.as_tensor(gram).double()).eigenvectors[:, -n_components:].T
