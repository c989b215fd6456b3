"""The local proposal: the paper's ℓ1 on neighbour Jacobians, plus the dependence between the latents."""

import torch
from torch import Tensor

from dsreg.core.orthogonal import haar
from dsreg.inputs.problem import Problem
from dsreg.inputs.settings import default_neighbours
from dsreg.jacobians.neighbours import Neighbourhoods, find_neighbourhoods, gather, nearest, ridge_factors
from dsreg.jacobians.thinning import thin
from dsreg.solvers.criteria import Huber, Terms
from dsreg.solvers.independence import Entropy
from dsreg.solvers.l1 import default_starts
from dsreg.solvers.lbfgs import Descent, lbfgs

N_ANCHORS = 2048
MAX_ENTRIES = 2**25  # of the Jacobians held at once
# (rows of the Jacobians, samples of h, Huber width) for the search and for the polish
STAGES = ((4096, 4096, 0.3), (32768, 16384, 0.05))
TOLERANCE = 1e-5
DEPENDENCE_WEIGHT = 0.5  # enough to settle what ℓ1 leaves flat; more misleads where the encoder has lost factors


def _descend(problem: Problem, jacobians: Tensor, starts: Tensor) -> Descent:
    h, n_iter = problem.h, 0
    for n_rows, n_samples, width in STAGES if len(starts) > 1 else STAGES[-1:]:  # one start needs no search
        sparsity = Huber(thin(jacobians.flatten(0, 1), n_rows, problem.generator), width)
        dependence = Entropy(h[torch.randperm(len(h), generator=problem.generator)[:n_samples].to(h.device)])

        def objective(rotations: Tensor, sparsity: Huber = sparsity, dependence: Entropy = dependence) -> Terms:
            (l1, l1_moments, curvature), (entropy, entropy_moments) = sparsity(rotations), dependence(rotations)
            return l1 + DEPENDENCE_WEIGHT * entropy, l1_moments + DEPENDENCE_WEIGHT * entropy_moments, curvature

        found = lbfgs(objective, starts, TOLERANCE, problem.max_iter)
        starts, n_iter = found.rotations[found.values.argmin(), None], n_iter + found.n_iter
    return found._replace(rotations=starts, n_iter=n_iter)


def _n_neighbours(problem: Problem) -> int:
    """Two to four times the paper's, as the rows allow, which averages out more of what an encoder has lost."""
    n, d = problem.h.shape
    k = default_neighbours(d)
    return problem.n_neighbors or min(n - 1, 4 * k, max(2 * k, n // 24))


def _solve(problem: Problem, n_anchors: int, starts: Tensor) -> tuple[Descent, Tensor]:
    neighbourhoods = find_neighbourhoods(
        problem.h, problem.x, problem.generator, n_anchors, _n_neighbours(problem), problem.ridge
    )
    jacobians = neighbourhoods.jacobians()
    return _descend(problem, jacobians, starts), jacobians


def propose_local(problem: Problem, hint: Tensor) -> tuple[Descent, Tensor]:
    """The best rotation from `hint` (1, d, d) and from random starts, and the (m, p, d) Jacobians."""
    d, p = problem.h.shape[1], problem.x.shape[1]
    n_anchors = problem.n_anchors or max(32, min(N_ANCHORS, MAX_ENTRIES // (p * d)))
    starts = haar(d, problem.generator, problem.n_starts or default_starts(d)).to(hint)
    return _solve(problem, n_anchors, torch.cat([hint, starts]))


def check_local(problem: Problem, rotation: Tensor, n_anchors: int) -> tuple[Tensor, Tensor]:
    """What each half of the data gives: rotations (2, d, d), and Jacobians (2, p, q, d) at the same q points."""
    n = len(problem.h)
    points = problem.h[torch.randperm(n, generator=problem.generator)[: -(-n_anchors // 4)].to(problem.h.device)]
    rotations, jacobians = [], []
    for half in problem.halves():
        rotations.append(_solve(half, -(-n_anchors // 2), rotation)[0].rotations)
        # With an intercept, since differences to a shared anchor would put its noise in both halves.
        rows = nearest(half.h, points, _n_neighbours(half))
        near = gather(half.h, rows)
        factors = ridge_factors(near - near.mean(1, keepdim=True), problem.ridge)
        jacobians.append(Neighbourhoods(half.x, rows[:, 0], rows, factors).jacobians().transpose(0, 1))
    return torch.cat(rotations), torch.stack(jacobians)
