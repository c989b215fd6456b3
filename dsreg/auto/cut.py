"""How method="auto" cuts a wide embedding: it proposes subspaces, and keeps the one that says most about x."""

from dataclasses import replace

import torch
from torch import Tensor

from dsreg.arrays import spans
from dsreg.auto.judge import MAX_LOCAL_WIDTH, N_PROBES
from dsreg.neighbours import N_ANCHORS, default_neighbours, nearest
from dsreg.paper import paper_jacobians
from dsreg.problem import Problem
from dsreg.subspace import dependency_subspace

_FACTOR_ENTRIES = 2**25
# A cut that holds curves has fewer true dimensions, so its neighbours are closer and its error is flattered.
_SLOW_MARGIN = 1.1


def _moving(problem: Problem, n_components: int, k: int) -> Tensor:
    """The paper's cut, free of x's units, on as many neighbourhoods of k rows as are cheap."""
    m = problem.n_anchors or max(8, min(N_ANCHORS, _FACTOR_ENTRIES // (k * problem.h.shape[1])))
    settings = replace(problem, units=torch.ones_like(problem.units), n_neighbors=k, n_anchors=m)
    return dependency_subspace(paper_jacobians(settings, "auto"), n_components)


def _slowest(change: Tensor, n_components: int) -> Tensor:
    """A JEPA's spare outputs learn curves of its factors, which move x as much as they do but change faster."""
    return torch.linalg.eigh((change.T @ change).double()).eigenvectors[:, :n_components].T


def _neighbour_error(problem: Problem, basis: Tensor) -> float:
    """How far x differs between rows of one half and their nearest in the other, as seen within the subspace."""
    first, second = (problem.h @ basis.T.float()).tensor_split(2)
    rows = torch.arange(0, len(first), -(-len(first) // N_PROBES), device=first.device)
    partners = len(first) + nearest(second, first[rows], 1)[:, 0]
    x = problem.x
    return sum(torch.dist(x[rows[span]], x[partners[span]]).item() ** 2 for span in spans(len(rows), x.shape[1]))


def best_subspace(problem: Problem, n_components: int) -> Tensor:
    """(n_components, d) orthonormal rows in float64."""
    n, d = problem.h.shape
    # Large neighbourhoods average the noise out. Small ones tell a factor from a curve of it, while d is small.
    sizes = {max(128, 4 * d)} | ({default_neighbours(d)} if d <= MAX_LOCAL_WIDTH else set())
    bases = [_moving(problem, n_components, k) for k in sorted({problem.n_neighbors or min(n - 1, k) for k in sizes})]
    errors = [_neighbour_error(problem, basis) for basis in bases]
    if problem.h_next is not None:
        slowest = _slowest(problem.h_next - problem.h, n_components)
        if _neighbour_error(problem, slowest) <= _SLOW_MARGIN * min(errors):
            return slowest
    return bases[errors.index(min(errors))]
