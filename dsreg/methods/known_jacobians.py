"""The solver alone: the rotation that makes given Jacobians sparse."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from dsreg.core.arrays import Array, as_array, as_tensor, require_finite
from dsreg.core.orthogonal import starting_points
from dsreg.inputs.settings import MAX_ITER
from dsreg.jacobians.modes import Materialised
from dsreg.solvers.count import minimise_count, refine_l1_by_count
from dsreg.solvers.criteria import Grouped, Penalty, gram_factors, logarithm, power
from dsreg.solvers.l1 import default_starts, minimise_l1
from dsreg.solvers.lbfgs import Descent, lbfgs
from dsreg.solvers.log_count import minimise_log_count


def _l1(jacobians: Tensor, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
    return minimise_l1(Materialised(jacobians), starts, generator, max_iter)


def _log_count(jacobians: Tensor, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
    return minimise_log_count(gram_factors(jacobians), starts, max_iter)


def _entrywise(
    penalty: Callable[[float], Penalty], jacobians: Tensor, starts: Tensor, generator: torch.Generator, max_iter: int
) -> Descent:
    """Minimise a penalty on the squared entries, scaled to unit RMS, as its rounding `penalty(floor)` falls."""
    rows = jacobians.flatten(0, 1)[:, None] / jacobians.square().mean().sqrt()
    for floor in (0.3, 0.03, 0.003):
        found = lbfgs(Grouped(rows, penalty(floor)), starts, 1e-5, max_iter)
        starts = found.rotations
    return found.best()


# (jacobians (m, p, d), starts (s, d, d), generator, max_iter, **options) ↦ the best rotation
CRITERIA: dict[str, Callable[..., Descent]] = {
    "l1": _l1,
    "sqrt": partial(_entrywise, partial(power, 0.5)),
    "log": partial(_entrywise, logarithm),
    "log_count": _log_count,
    "count": minimise_count,
    "l1_count": refine_l1_by_count,
}


def fit_rotation(
    jacobians: Array,
    criterion: str = "l1",
    *,
    n_starts: int | None = None,
    max_iter: int = MAX_ITER,
    random_state: int = 0,
    **options: Any,
) -> Array:
    """The (d, d) orthogonal R that makes `jacobians @ R.T` sparsest; the latents are `h @ R.T`.

    `jacobians` is (m, p, d): ∂x/∂h at m anchors. NumPy in, NumPy out; tensor in, tensor out. `criterion` is a key of
    CRITERIA. The starts are the identity, then random rotations that depend only on `random_state`. "count" and
    "l1_count" take the option `threshold`, the size above which an entry counts as non-zero.
    """
    given = as_tensor(as_array(jacobians, "jacobians"), "jacobians")
    if given.ndim != 3:
        raise ValueError(f"jacobians has shape {tuple(given.shape)}; give (anchors, observed coordinates, latents)")
    require_finite(given, "jacobians")
    if not given.any():
        raise ValueError("jacobians are all zero, so every rotation is as sparse as any other")
    if criterion not in CRITERIA:
        raise ValueError(f"criterion={criterion!r} is unknown; choose one of {', '.join(CRITERIA)}")
    d, generator = given.shape[2], torch.Generator().manual_seed(random_state)
    starts = starting_points(d, n_starts or default_starts(d), generator).to(given.device)
    rotation = CRITERIA[criterion](given.float(), starts, generator, max_iter, **options).checked(max_iter)
    rotation = rotation.to(torch.promote_types(given.dtype, torch.float32))
    return rotation if isinstance(jacobians, Tensor) else rotation.numpy()
