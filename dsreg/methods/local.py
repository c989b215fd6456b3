"""The local proposal: the paper's ℓ1 on neighbour Jacobians, plus the dependence between the latents."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from dsreg.core import thresholds
from dsreg.core.orthogonal import haar
from dsreg.inputs.problem import Problem
from dsreg.inputs.settings import default_neighbours
from dsreg.jacobians.neighbours import find_neighbourhoods
from dsreg.jacobians.smooth import Estimate
from dsreg.jacobians.thinning import thin
from dsreg.methods.proposal import Proposal
from dsreg.solvers.criteria import Huber, Terms
from dsreg.solvers.independence import Entropy
from dsreg.solvers.l1 import default_starts
from dsreg.solvers.lbfgs import Descent, Objective, lbfgs
from dsreg.solvers.oblique import held_apart, on_duals, on_unit_rows

_ANCHORS = 2048
_MAX_ENTRIES = 2**25  # of the Jacobians held at once
# (rows of the Jacobians, samples of h, Huber width)
_SEARCH, _POLISH = (4096, 4096, 0.3), (32768, 16384, 0.05)
_TOLERANCE = 1e-5


def _jacobians(problem: Problem, n_anchors: int) -> Tensor:
    """From two to four times the paper's neighbours, as the rows allow, to average out what an encoder has lost."""
    n, d = problem.h.shape
    k = default_neighbours(d)
    k = problem.n_neighbors or min(n - 1, 4 * k, max(2 * k, n // 24))
    return find_neighbourhoods(problem.h, problem.x, problem.generator, n_anchors, k, problem.ridge).jacobians()


def _descend(
    problem: Problem, jacobians: Tensor, starts: Tensor, stage: tuple[int, int, float], oblique: bool = False
) -> Descent:
    (n_rows, n_samples, width), h = stage, problem.h
    sparsity: Objective = Huber(thin(jacobians.flatten(0, 1), n_rows, problem.generator), width)
    dependence: Objective = Entropy(h[torch.randperm(len(h), generator=problem.generator)[:n_samples].to(h.device)])
    if oblique:
        sparsity, dependence = held_apart(sparsity), on_duals(on_unit_rows(dependence))

    def objective(axes: Tensor) -> Terms:
        (l1, l1_moments, curvature), (entropy, entropy_moments, _) = sparsity(axes), dependence(axes)
        weight = thresholds.DEPENDENCE_WEIGHT
        return l1 + weight * entropy, l1_moments + weight * entropy_moments, curvature

    return lbfgs(objective, starts, _TOLERANCE, problem.max_iter, oblique=oblique).best()


def propose_local(problem: Problem, hint: Tensor, estimate: Estimate) -> Proposal:
    """The best rotation from `hint` (1, d, d) and from random starts. `estimate` stays the smooth model's."""
    d, p = problem.h.shape[1], problem.x.shape[1]
    n_anchors = problem.n_anchors or max(32, min(_ANCHORS, _MAX_ENTRIES // (p * d)))
    starts = torch.cat([hint, haar(d, problem.generator, problem.n_starts or default_starts(d)).to(hint)])
    jacobians = _jacobians(problem, n_anchors)
    search = _descend(problem, jacobians, starts, _SEARCH)
    found = _descend(problem, jacobians, search.rotations, _POLISH)

    def polish(rows: Problem, jacobians: Tensor, axes: Tensor, oblique: bool) -> Tensor:
        return normalize(_descend(rows, jacobians, axes[None], _POLISH, oblique).rotations[0], dim=1)

    def repeat(axes: Tensor, leaning: bool) -> Tensor:
        halves = problem.halves()
        return torch.stack([polish(half, _jacobians(half, -(-n_anchors // 2)), axes, leaning) for half in halves])

    return Proposal(
        "l1 and independence on neighbour Jacobians",
        found._replace(n_iter=search.n_iter + found.n_iter),
        jacobians,
        False,
        lambda axes: (polish(problem, jacobians, axes, True), estimate),
        repeat,
    )
