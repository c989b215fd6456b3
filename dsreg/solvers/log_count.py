"""The minimiser of the smooth support count Σ log(ε + R_j G_r R_jᵀ)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from dsreg.core import thresholds
from dsreg.core.products import product
from dsreg.solvers.criteria import Grouped, Terms, logarithm
from dsreg.solvers.givens import givens_search, shear_search
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.oblique import on_duals, on_unit_rows, readers

FLOORS = (1.0, 0.1, 0.01, 1e-3, 1e-4)
TOLERANCE = 1e-4
MAX_ROUNDS = 8


def unit_rows(factors: Tensor) -> Tensor:
    """Scale each G_r to a mean diagonal of 1. A count has no units, so every observed coordinate weighs the same."""
    norms = torch.linalg.vector_norm(factors, dim=(1, 2))
    moves = norms > 0
    return factors[moves] * (factors.shape[2] ** 0.5 / norms[moves, None, None])


def minimise_log_count(
    factors: Tensor,
    starts: Tensor,
    max_iter: int,
    floors: Sequence[float] = FLOORS,
    tolerance: float = TOLERANCE,
    max_rounds: int = MAX_ROUNDS,
) -> Descent:
    """The best rotation from (s, d, d) starts for (p, q, d) factors, as ε falls through `floors`.

    At each ε, L-BFGS alternates with the Givens search until that finds no pair to turn.
    """
    factors, rotations, n_iter = unit_rows(factors), starts, 0
    for floor in floors:
        penalty = logarithm(floor)
        for round_ in range(max_rounds + 1):
            found = lbfgs(Grouped(factors, penalty), rotations, tolerance, max_iter)
            rotations, n_iter = found.rotations, n_iter + found.n_iter
            if round_ == max_rounds:
                break
            turned, counts = zip(*(givens_search(factors, rotation, floor) for rotation in rotations), strict=True)
            if not any(counts):
                break
            rotations = torch.stack(turned)
    return found.best()._replace(n_iter=n_iter)


def loosen_log_count(factors: Tensor, axes: Tensor, max_iter: int, near: bool = False) -> Tensor:
    """The (d, d) unit axes, at any angles, to which the count descends from `axes`.

    Effects are per standard deviation of a latent, which grows as its axis nears another: that holds the axes apart.
    Here ε is a share of a row's whole strength, and axes that are `near` the answer need only the last.
    """
    factors, d = unit_rows(factors), len(axes)
    for share in FLOORS[3 if near else 1 : 4]:
        count = on_unit_rows(on_duals(Grouped(factors, logarithm(share * d))))
        for _ in range(MAX_ROUNDS):
            found = lbfgs(count, readers(axes)[None], TOLERANCE / 10, max_iter, oblique=True).rotations[0]
            axes = torch.linalg.inv(normalize(found, dim=1)).T
            axes, n_turned = shear_search(factors, axes, share * d, thresholds.SURE * thresholds.SILENT * d)
            if not n_turned:
                break
    return normalize(axes, dim=1)


def hush(factors: Tensor, part: Tensor, axes: Tensor, max_iter: int) -> Tensor:
    """The unit axes near `axes` along which the entries that are silent in `factors` are least in `part` of the data.

    An axis that no silent entry pins stays where it is.
    """
    (p, _, d), squares = factors.shape, product(factors, axes.T).square().sum(1)
    faint = thresholds.SILENT * squares.amax(1, keepdim=True)
    weights = torch.where(squares < faint, 1 / faint, 0)[None]
    silence = Grouped(part, lambda squares: (squares * weights, weights))

    def tethered(moved: Tensor) -> Terms:
        (values, moments, curvature), shift = silence(moved), moved - axes
        pull = thresholds.SURE**0.5 / (p * d)  # that of the faintest effect which can be a witness
        return values + pull * shift.square().sum((1, 2)), moments + 2 * pull * shift @ moved.mT, curvature + pull

    return normalize(
        lbfgs(on_unit_rows(tethered), axes[None], TOLERANCE / p, max_iter, oblique=True).rotations[0], dim=1
    )
