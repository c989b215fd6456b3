"""How method="auto" cuts a wide embedding: it proposes subspaces, and keeps the one that says most about x."""

from dataclasses import replace

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.inputs.problem import Problem
from dsreg.jacobians.modes import paper_jacobians
from dsreg.jacobians.neighbours import N_PROBES, across_halves
from dsreg.subspace.moving import dependency_axes
from dsreg.subspace.pursuit import pursue

_LOCAL_WIDTH = 32  # beyond it no neighbourhood follows a curve, and larger ones have less noise
_N_ANCHORS, _FACTOR_ENTRIES = 4096, 2**25
# A cut that holds curves has fewer true dimensions, so its neighbours are closer and its error is flattered.
_MARGIN = 1.1
_AGREED = 0.975  # least cosine between two subspaces that hold the same factors


def _moving(problem: Problem) -> tuple[Tensor, Tensor]:
    """The axes of the paper's cut, free of x's units, and from enough anchors to average the noise out."""
    n, d = problem.h.shape
    k = problem.n_neighbors or min(n - 1, max(32, 2 * d if d <= _LOCAL_WIDTH else 4 * d))
    m = problem.n_anchors or max(8, min(_N_ANCHORS, _FACTOR_ENTRIES // (k * d)))
    settings = replace(problem, units=torch.ones_like(problem.units), n_neighbors=k, n_anchors=m)
    return dependency_axes(paper_jacobians(settings, "auto"))


def _slowest(change: Tensor, n_components: int) -> Tensor:
    """A JEPA's spare outputs learn curves of its factors, which move x as much as they do but change faster."""
    return torch.linalg.eigh((change.T @ change).double()).eigenvectors[:, :n_components].T


def _neighbour_error(problem: Problem, basis: Tensor) -> float:
    """How far x differs between rows of one half and their nearest in the other, as seen within the subspace."""
    h, x, half = problem.h @ basis.T.float(), problem.x, -(-len(problem.h) // 2)
    rows = torch.arange(0, half, -(-half // N_PROBES), device=h.device)
    partners = across_halves(h, rows)
    return sum(torch.dist(x[rows[span]], x[partners[span]]).item() ** 2 for span in spans(len(rows), x.shape[1]))


def best_subspace(problem: Problem, n_components: int) -> Tensor:
    """Orthonormal rows in float64: of the proposals nearly as good as the best, the least apt to hold curves."""
    sizes, axes = _moving(problem)
    proposals = [axes[:n_components]]
    if (pursued := pursue(problem, sizes, axes, n_components)) is not None:
        proposals.insert(0, pursued)
    if problem.h_next is not None:
        proposals.insert(0, _slowest(problem.h_next - problem.h, n_components))
    errors = [_neighbour_error(problem, basis) for basis in proposals]
    best = next(basis for basis, error in zip(proposals, errors, strict=True) if error <= _MARGIN * min(errors))
    # Where the paper's cut holds no curves either, it is the more precise.
    return proposals[-1] if torch.linalg.svdvals(best @ proposals[-1].T).min() > _AGREED else best
