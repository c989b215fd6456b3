"""L-BFGS on the orthogonal group, for a batch of starts at once."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import torch
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor

from dsreg.orthogonal import cayley, tidy

MAX_ITER = 300
MEMORY = 6
MAX_TURN = 1.0  # radians in any one plane, for a step
MAX_GAIN = 1e6  # a start with no gradient would double its gain until that overflows

# (s, d, d) rotations ↦ values (s,), moments C (s, d, d) and curvatures (s, d, d).
# Under R ← exp(A)R the value changes by Σ A_ij C_ij, so the gradient in the plane (i, j) is C_ij − C_ji.
# The curvature is a positive guess at the second derivative in that plane; only its proportions matter much.
Objective = Callable[[Tensor], tuple[Tensor, Tensor, Tensor]]


class Descent(NamedTuple):
    rotations: Tensor  # (s, d, d)
    values: Tensor  # (s,)
    n_iter: int
    shortfall: float  # the decrease that one more step was expected to give, over the tolerance: above 1 if cut short

    def checked(self, max_iter: int) -> Tensor:
        """The first rotation, in float64, with a warning if the solver stopped early."""
        if self.shortfall > 1:
            warnings.warn(
                f"The solver stopped at max_iter={max_iter} while a step still gained {self.shortfall:.3g} times its "
                "tolerance; raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return tidy(self.rotations[0])


def _direction(gradient: Tensor, scale: Tensor, steps: Tensor, changes: Tensor) -> Tensor:
    """The two-loop recursion, as two triangular solves. Vectors are (s, 1, d²); histories are (s, memory, d²)."""
    products = steps @ changes.mT
    diagonal = products.diagonal(dim1=1, dim2=2)
    diagonal.masked_fill_(diagonal == 0, 1)  # a forgotten pair is all zeros, and drops out
    alpha = torch.linalg.solve_triangular(products.mT, gradient @ steps.mT, upper=False, left=False)
    first = torch.baddbmm(gradient, alpha, changes, alpha=-1).mul_(scale)
    beta = torch.baddbmm(alpha * diagonal[:, None], first, changes.mT, alpha=-1)
    return first.baddbmm_(torch.linalg.solve_triangular(products, beta, upper=True, left=False), steps)


@torch.inference_mode()
def _descend(objective: Objective, rotations: Tensor, tolerance: float, max_iter: int) -> Descent:
    s, d, _ = rotations.shape

    def evaluate(at: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        value, moments, curvature = objective(at)
        return value.view(s, 1, 1), (moments - moments.mT).reshape(s, 1, -1), curvature.reshape(s, 1, -1)

    value, gradient, curvature = evaluate(rotations)
    steps = changes = gradient.new_zeros(s, 0, d * d)
    length, gain = torch.ones_like(value), torch.ones_like(value)
    direction, on_plateau = gradient / curvature, True
    for n_iter in range(max_iter + 1):
        length = length.minimum(MAX_TURN / direction.abs().amax(2, keepdim=True))
        step = direction * -length
        remaining = -0.25 * (step * gradient).sum(2).min().item()
        if (remaining < tolerance and not on_plateau) or n_iter == max_iter:
            break
        turn = step.view(s, d, d)
        trial = cayley((turn - turn.mT) / 2, rotations)
        new_value, new_gradient, new_curvature = evaluate(trial)

        # No start waits for another's line search: a failed step still teaches curvature, and the next is shorter.
        change = new_gradient - gradient
        agreement = (step * change).sum(2, keepdim=True)
        convex = agreement > 1e-30
        steps = torch.cat([steps[:, 1 - MEMORY :], step * convex], 1)
        changes = torch.cat([changes[:, 1 - MEMORY :], change * convex], 1)
        better = new_value <= value
        rotations, value = torch.where(better, trial, rotations), torch.minimum(new_value, value)
        gradient, curvature = torch.where(better, new_gradient, gradient), torch.where(better, new_curvature, curvature)
        length = torch.where(better, 1.0, length / 2)
        bolder = torch.where(better, 2 * gain, gain).clamp_(max=MAX_GAIN)
        gain = torch.where(convex, agreement / (change * change / curvature).sum(2, keepdim=True), bolder)
        # Among many latents a random start is nearly flat. A gain without curvature says the slope is yet to come.
        on_plateau = bool((better & (agreement < 0)).any())
        direction = _direction(gradient, gain / curvature, steps, changes)
    return Descent(rotations, value.view(s), n_iter, remaining / tolerance)


def lbfgs(objective: Objective, rotations: Tensor, tolerance: float, max_iter: int) -> Descent:
    """Descend from each (s, d, d) start until a step is expected to gain less than `tolerance`."""
    found = _descend(objective, rotations, tolerance, max_iter)
    # Tensors made in inference mode, which saves a fifth of the time at small d, cannot meet autograd later.
    return found._replace(rotations=found.rotations.clone(), values=found.values.clone())
