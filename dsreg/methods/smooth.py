"""The smooth proposal: the log count on the Jacobians of a global model of x."""

from collections.abc import Callable

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.orthogonal import haar, starting_points
from dsreg.inputs.problem import Problem
from dsreg.jacobians.moments import Moments
from dsreg.jacobians.polynomial import degree_for
from dsreg.jacobians.smooth import Estimate, by_polynomial, completed, linear, with_curves
from dsreg.methods.judge import MAX_LOCAL_WIDTH
from dsreg.methods.proposal import Proposal
from dsreg.solvers.criteria import Huber, gram_factors
from dsreg.solvers.givens import givens_search
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.log_count import FLOORS, hush, loosen_log_count, minimise_log_count, unit_rows
from dsreg.solvers.oblique import readers

_HALF_STARTS = 2
_ROUNDS = 8
_TOLERANCE = 3e-4

# Curves are fitted along the latents found so far: (axes, the estimate before) ↦ the next estimate
type Refit = Callable[[Tensor, Estimate], Estimate]


def _floors(estimate: Estimate) -> tuple[float, ...]:
    """ε falls until it nears the noise, which the halves' difference measures. Below that it would count noise."""
    first, second = estimate.weighted[1:].flatten(2)
    noise = ((first - second).norm(dim=1) / (first + second).norm(dim=1)).nanmedian().item() ** 2
    return (FLOORS[0], *(floor for floor in FLOORS[1:] if floor > noise))


def _compact(factors: Tensor) -> Tensor:
    """(p, q, d) factors with at most d rows each."""
    return gram_factors(factors.transpose(0, 1)) if factors.shape[1] > factors.shape[2] else factors


def _settled(axes: Tensor, before: Tensor) -> bool:
    return bool((axes - before).square().sum(-1).mean() < thresholds.SILENT / thresholds.SURE)


def _n_starts(d: int, p: int) -> int:
    """Few columns leave the count with rival valleys, and make a start cheap."""
    return 16 if p * d <= 256 else max(2, min(8, 160 // d))


def _by_polynomial(problem: Problem, probe_rows: Tensor, degree: int) -> tuple[Descent, Estimate, Refit]:
    d = problem.h.shape[1]
    polynomial, left = by_polynomial(problem.h, problem.x, degree, probe_rows)

    def refit(axes: Tensor, before: Estimate) -> Estimate:
        if left is None:
            return polynomial
        return completed(polynomial, with_curves(left, readers(axes), before.strongest(axes, 3), probe_rows))

    floors = _floors(polynomial)
    starts = starting_points(d, problem.n_starts or _n_starts(d, problem.x.shape[1]), problem.generator).to(problem.h)
    # From ε = 1 all starts would fall into one basin.
    found = minimise_log_count(_compact(polynomial.factors[0]), starts, problem.max_iter, floors[1:] or floors)
    estimate = refit(found.rotations[0], polynomial)
    if estimate is not polynomial:
        found = minimise_log_count(_compact(estimate.weighted[0]), found.rotations, problem.max_iter, floors[-1:])
    return found, estimate, refit


def _by_moments(problem: Problem, probe_rows: Tensor, starts: Tensor) -> tuple[Descent, Estimate, Refit]:
    """Sparsify the linear map; then, in rounds, fit curves in the latents so found and sparsify again."""
    (n, d), max_iter = problem.h.shape, problem.max_iter
    thorough = d <= MAX_LOCAL_WIDTH
    moments = Moments(problem.h, problem.x, problem.covariances)

    def refit(axes: Tensor, before: Estimate) -> Estimate:
        problem.begin("moments")
        return with_curves(moments, readers(axes), before.strongest(axes, 6 if thorough else 2), probe_rows)

    estimate = linear(moments)
    slopes = Huber(unit_rows(estimate.factors[0])[:, 0], 1.0 if thorough else 1.5)
    found = lbfgs(slopes, starts, _TOLERANCE, max_iter).best()
    n_iter = found.n_iter
    for round_ in range(_ROUNDS if thorough else 2):
        before = found.rotations[0]
        if thorough:
            estimate = refit(before, estimate)
            floors = _floors(estimate)[-3:]
            found = minimise_log_count(estimate.weighted[0], before[None], max_iter, floors, _TOLERANCE, 3)
        else:
            # A first round only has to find each column's parents, which few rows do. Among many latents ε is a fixed
            # share of a row, turning pairs is cheaper than a step, and one wrong latent is a small share of the mean.
            sketch = estimate.strongest(before, 3), probe_rows[:0], max(1, n // (12 * d))
            estimate = refit(before, estimate) if round_ else with_curves(moments, before, *sketch)
            factors, floor = estimate.factors[0] * estimate.weights, d / (2000 if round_ else 300)
            turned = givens_search(unit_rows(factors), before, floor)[0][None]
            found = minimise_log_count(factors, turned, max_iter, (floor,), _TOLERANCE * MAX_LOCAL_WIDTH / d, 1)
        n_iter += found.n_iter
        if thorough and _settled(found.rotations[0], before):
            break
    return found._replace(n_iter=n_iter), estimate, refit


def propose_smooth(problem: Problem, probe_rows: Tensor) -> tuple[Proposal, Estimate]:
    """The model's residuals are kept for `probe_rows`."""
    (n, d), max_iter = problem.h.shape, problem.max_iter
    if degree := degree_for(n, d):
        found, estimate, refit = _by_polynomial(problem, probe_rows, degree)
    else:
        starts = starting_points(d, problem.n_starts or 1, problem.generator).to(problem.h)
        found, estimate, refit = _by_moments(problem, probe_rows, starts)
    latest = estimate

    def loosen(axes: Tensor) -> tuple[Tensor, Estimate]:
        nonlocal latest
        for round_ in range(_ROUNDS if d <= MAX_LOCAL_WIDTH else 3):
            before, axes = axes, loosen_log_count(_compact(latest.weighted[0]), axes, max_iter, near=round_ > 1)
            latest = refit(axes, latest)
            if degree == 3 or _settled(axes, before):
                break
        factors = _compact(latest.weighted[0])
        return hush(factors, factors, axes, max_iter), latest

    def again(axes: Tensor, leaning: bool, half: Problem, factors: Tensor) -> Tensor:
        if leaning:
            return hush(_compact(latest.weighted[0]), _compact(factors), axes, max_iter)
        if d > MAX_LOCAL_WIDTH:
            return minimise_log_count(factors, axes[None], max_iter, (d / 2000,), _TOLERANCE, 0).rotations[0]
        # A half that began at the answer would stay in its valley, and never show that there are others as deep.
        starts = haar(d, problem.generator, _HALF_STARTS).to(axes)
        if degree:
            return minimise_log_count(_compact(factors), starts, max_iter, _floors(estimate)[-2:]).rotations[0]
        return _by_moments(half, probe_rows[:0], starts[:1])[0].rotations[0]  # curves along a wrong latent confirm it

    def repeat(axes: Tensor, leaning: bool) -> Tensor:
        halves = zip(problem.halves(), (latest if leaning else estimate).weighted[1:], strict=True)
        return torch.stack([again(axes, leaning, half, factors) for half, factors in halves])

    model = {3: "cubic", 2: "quadratic", None: "moment"}[degree]
    return Proposal(f"log count on {model} Jacobians", found, estimate.jacobians, True, loosen, repeat), estimate
