"""The smooth proposal: the log count on the Jacobians of a global model of x."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dsreg.auto import cubic
from dsreg.auto.judge import MAX_LOCAL_WIDTH
from dsreg.auto.moments import Moments
from dsreg.criteria import Huber, gram_factors
from dsreg.orthogonal import haar, starting_points
from dsreg.problem import Problem
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.log_count import FLOORS, minimise_log_count, unit_rows

N_ANCHORS = 256
N_STARTS = 8
# Up to this width the moments get more candidates and rounds, and each half is fitted from scratch.
THOROUGH_WIDTH = MAX_LOCAL_WIDTH
_TOLERANCE = 3e-4
_SETTLED = 0.9995  # mean cosine between the latents of two rounds


@dataclass(frozen=True)
class SmoothFit:
    description: str
    found: Descent
    jacobians: Tensor  # (2, p, q, d): for each half of the data, factors of G_r that correspond row by row
    slopes: Tensor  # (p, d) mean Jacobian
    residuals: Tensor  # (probe rows, p)
    n_terms: int  # fitted for each column of x
    half_rotations: Tensor  # (2, d, d)


def _floors(halves: Tensor) -> tuple[float, ...]:
    """ε falls until it nears the noise, which the halves' difference measures. Below that it would count noise."""
    first, second = halves.flatten(2)
    noise = ((first - second).norm(dim=1) / (first + second).norm(dim=1)).nanmedian().item() ** 2
    return (FLOORS[0], *(floor for floor in FLOORS[1:] if floor > noise))


def _by_cubic(problem: Problem, probe_rows: Tensor) -> SmoothFit:
    h, x = problem.h, problem.x
    n, d = h.shape
    model = cubic.Cubic(d, h.device)
    coefficients = model.fit(h, x)
    anchors = torch.randperm(n, generator=problem.generator)[: problem.n_anchors or N_ANCHORS].to(h.device)
    gradients = model.gradients(h[anchors])
    whole, *halves = ((gradients @ part).mT for part in coefficients)
    jacobians = torch.stack(halves).transpose(1, 2) / len(anchors) ** 0.5
    floors = _floors(jacobians)
    starts = starting_points(d, problem.n_starts or N_STARTS, problem.generator).to(h)
    # From ε = 1 all starts would fall into one basin.
    found = minimise_log_count(gram_factors(whole), starts, problem.max_iter, floors[1:] or floors)
    starts = torch.cat([found.rotations, starts[:2]])
    again = [minimise_log_count(gram_factors(half), starts, problem.max_iter, floors[-2:]) for half in halves]
    return SmoothFit(
        "log count on cubic Jacobians",
        found,
        jacobians,
        slopes=whole.mean(0),
        residuals=x[probe_rows] - model.terms(h[probe_rows]).T @ coefficients[0],
        n_terms=coefficients.shape[1],
        half_rotations=torch.cat([half.rotations for half in again]),
    )


def _by_moments(problem: Problem, probe_rows: Tensor, starts: Tensor) -> SmoothFit:
    """Sparsify the linear map; then, in rounds, fit curves in the latents so found and sparsify again."""
    (n, d), max_iter = problem.h.shape, problem.max_iter
    thorough = d <= THOROUGH_WIDTH
    # (candidates, stride, ε) of each round. A first round only has to find each column's parents, which few rows do.
    # Among many latents ε is a fixed share of a row, whose strength is d; otherwise the noise sets it.
    rounds = [(min(d, 4), 1, 0.0)] * 8 if thorough else [(3, max(1, n // (12 * d)), d / 300), (2, 1, d / 2000)]
    moments = Moments(problem.h, problem.x)
    factors = moments.slopes[:, None]
    found = lbfgs(Huber(unit_rows(factors)[:, 0], 1.0 if thorough else 1.5), starts, _TOLERANCE, max_iter)
    n_iter = found.n_iter
    for n_candidates, stride, floor in rounds:
        previous = found.rotations[found.values.argmin(), None]
        candidates = (factors @ previous[0].T).square().sum(1).topk(n_candidates).indices
        jacobians, weights, residuals = moments.factors(previous[0], candidates, probe_rows, stride)
        weighted = jacobians * weights[..., None]
        factors, floors = weighted.mean(0), (floor,) if floor else _floors(weighted)[-3:]
        found = minimise_log_count(factors, previous, max_iter, floors, _TOLERANCE, 3 if thorough else 1)
        n_iter += found.n_iter
        if thorough and (found.rotations * previous).sum() / d > _SETTLED:
            break
    again = [minimise_log_count(half, found.rotations, max_iter, floors[-1:], _TOLERANCE, 0) for half in weighted]
    return SmoothFit(
        "log count on moment Jacobians",
        found._replace(n_iter=n_iter),
        jacobians,
        moments.slopes,
        residuals,
        n_terms=d + 2 * n_candidates,
        half_rotations=torch.cat([half.rotations for half in again]),
    )


def fit_smooth(problem: Problem, probe_rows: Tensor) -> SmoothFit:
    """The model's residuals are kept for `probe_rows`."""
    n, d = problem.h.shape
    if cubic.fits(n, d):
        return _by_cubic(problem, probe_rows)
    fit = _by_moments(problem, probe_rows, starting_points(d, problem.n_starts or 1, problem.generator).to(problem.h))
    if d > THOROUGH_WIDTH:
        return fit
    # Curves fitted along a wrong latent tend to confirm it, which only a fit from elsewhere shows.
    fresh = [_by_moments(half, probe_rows[:0], haar(d, problem.generator, 1).to(half.h)) for half in problem.halves()]
    return replace(fit, half_rotations=torch.cat([half.found.rotations for half in fresh]))
