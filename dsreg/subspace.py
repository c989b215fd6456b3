"""Cutting a wide embedding to the directions that move x."""

from dataclasses import replace

import torch
from torch import Tensor

from dsreg.evaluation import Evaluation
from dsreg.neighbours import N_ANCHORS
from dsreg.problem import Problem

_FACTOR_ENTRIES = 2**25


def dependency_subspace(source: Evaluation, n_components: int) -> Tensor:
    """The top right-singular directions of the stacked Jacobians, (n_components, d) in float64."""
    gram = sum(block.flatten(0, 1).T @ block.flatten(0, 1) for block in source.blocks())
    return torch.linalg.eigh(torch.as_tensor(gram).double()).eigenvectors[:, -n_components:].T


def steadier(problem: Problem) -> Problem:
    """The settings with which method="auto" cuts: free of x's units, with fewer and larger neighbourhoods."""
    n, d = problem.h.shape
    k = problem.n_neighbors or min(n - 1, max(128, 4 * d))
    m = problem.n_anchors or max(8, min(N_ANCHORS, _FACTOR_ENTRIES // (k * d)))
    return replace(problem, units=torch.ones_like(problem.units), n_neighbors=k, n_anchors=m)
