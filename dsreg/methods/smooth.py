"""The smooth proposal: the log count on the Jacobians of a global model of x."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.orthogonal import haar, starting_points
from dsreg.core.products import product
from dsreg.inputs.problem import Problem
from dsreg.jacobians.moments import Moments
from dsreg.jacobians.polynomial import Polynomial, degree_for
from dsreg.methods.judge import MAX_LOCAL_WIDTH
from dsreg.solvers.criteria import Huber, gram_factors
from dsreg.solvers.givens import givens_search
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.log_count import FLOORS, minimise_log_count, unit_rows

N_ANCHORS = 256
N_STARTS = 8
N_HALF_STARTS = 2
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


def _strongest(factors: Tensor, rotation: Tensor, count: int) -> Tensor:
    """(p, count): the latents that move each column most."""
    return product(factors, rotation.T).square_().sum(1).topk(count).indices


def _by_polynomial(problem: Problem, probe_rows: Tensor, degree: int) -> SmoothFit:
    h, x = problem.h, problem.x
    n, d = h.shape
    model = Polynomial(d, degree, h.device)
    coefficients = model.fit(h, x)
    anchors = torch.randperm(n, generator=problem.generator)[:N_ANCHORS].to(h.device)
    gradients = model.gradients(h[anchors])
    factors = (gradients @ coefficients[:, None]).permute(0, 3, 1, 2) / len(anchors) ** 0.5  # (3, p, m, d)
    slopes, floors = factors[0].sum(1) / len(anchors) ** 0.5, _floors(factors[1:])

    def solve(part: Tensor, starts: Tensor, floors: tuple[float, ...]) -> Descent:
        return minimise_log_count(gram_factors(part.transpose(0, 1)), starts, problem.max_iter, floors)

    starts = starting_points(d, problem.n_starts or max(2, min(N_STARTS, 160 // d)), problem.generator).to(h)
    found = solve(factors[0], starts, floors[1:] or floors)  # from ε = 1 all starts would fall into one basin
    if degree == 2:
        # A quadratic is blind to odd curves, and would see zeros where there are none: add those that it left.
        left = torch.cat(
            [x[rows] - model.terms(h[rows]).T @ coefficients[0] for rows in spans(n, len(model.factors.T))]
        )
        candidates = _strongest(factors[0], found.rotations[0], min(d, 3))
        curves = Moments(h, left).factors(found.rotations[0], candidates, probe_rows[:0])
        weighted = (curves.halves * curves.weights[..., None])[:, :, 1:]
        factors = torch.cat([factors, torch.cat([weighted.mean(0, keepdim=True), weighted])], 2)
        found = solve(factors[0], found.rotations, floors[-1:])
    # A half that began at the answer would stay in its valley, and never show that there are others as deep.
    again = [solve(half, haar(d, problem.generator, N_HALF_STARTS).to(h), floors[-2:]) for half in factors[1:]]
    return SmoothFit(
        f"log count on {'cubic' if degree == 3 else 'quadratic'} Jacobians",
        found,
        factors[1:],
        slopes,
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
    rounds = [(min(d, 6), 1, 0.0)] * 8 if thorough else [(3, max(1, n // (12 * d)), d / 300), (2, 1, d / 2000)]
    moments = Moments(problem.h, problem.x)
    factors = moments.slopes[:, None]
    found = lbfgs(Huber(unit_rows(factors)[:, 0], 1.0 if thorough else 1.5), starts, _TOLERANCE, max_iter)
    n_iter = found.n_iter
    for n_candidates, stride, floor in rounds:
        problem.begin("moments")
        previous = found.rotations[found.values.argmin(), None]
        candidates = _strongest(factors, previous[0], n_candidates)
        jacobians, weights, residuals = moments.factors(previous[0], candidates, probe_rows, stride)
        weighted = jacobians * weights[..., None]
        factors, floors = weighted.mean(0), (floor,) if floor else _floors(weighted)[-3:]
        if thorough:
            found = minimise_log_count(factors, previous, max_iter, floors, _TOLERANCE, 3)
        else:
            # Turning pairs is cheaper than a step here, and one wrong latent is an ever smaller share of the mean.
            turned = givens_search(unit_rows(factors), previous[0], floor)[0][None]
            found = minimise_log_count(factors, turned, max_iter, floors, _TOLERANCE * THOROUGH_WIDTH / d, 1)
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
    if degree := degree_for(n, d):
        return _by_polynomial(problem, probe_rows, degree)
    fit = _by_moments(problem, probe_rows, starting_points(d, problem.n_starts or 1, problem.generator).to(problem.h))
    if d > THOROUGH_WIDTH:
        return fit
    # Curves fitted along a wrong latent tend to confirm it, which only a fit from elsewhere shows.
    fresh = [_by_moments(half, probe_rows[:0], haar(d, problem.generator, 1).to(half.h)) for half in problem.halves()]
    return replace(fit, half_rotations=torch.cat([half.found.rotations for half in fresh]))
