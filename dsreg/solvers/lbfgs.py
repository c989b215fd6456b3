"""L-BFGS on the orthogonal group, or on all invertible matrices, for a batch of starts at once."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import torch
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor

from dsreg.core.orthogonal import cayley, tidy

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

    def best(self) -> Descent:
        """Only the start that ended lowest."""
        best = self.values.argmin()
        return self._replace(rotations=self.rotations[best, None], values=self.values[best, None])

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


def _direction(gradient: Tensor, curvature: Tensor, steps: Tensor, changes: Tensor) -> Tensor:
    """The two-loop recursion, as two triangular solves. Vectors are (s, 1, d²); histories are (s, memory, d²)."""
    products = steps.bmm(changes.mT)
    diagonal = products.diagonal(dim1=1, dim2=2)
    diagonal.masked_fill_(diagonal == 0, 1)  # a forgotten pair is all zeros, and drops out
    alpha = torch.linalg.solve_triangular(products.mT, gradient.bmm(steps.mT), upper=False, left=False)
    first = torch.baddbmm(gradient, alpha, changes, alpha=-1).div_(curvature)
    beta = torch.baddbmm(alpha * diagonal[:, None], first, changes.mT, alpha=-1)
    return first.baddbmm_(torch.linalg.solve_triangular(products, beta, upper=True, left=False), steps)


@torch.inference_mode()
def _descend(
    objective: Objective, rotations: Tensor, tolerance: float, max_iter: int, gain: float, oblique: bool
) -> Descent:
    """What is one number for each start is kept in Python, since a small step is mostly torch's overhead."""
    s, d, _ = rotations.shape

    def evaluate(at: Tensor) -> tuple[list[float], Tensor, Tensor]:
        """The values, the gradients with their sign turned downhill, and the curvatures."""
        values, moments, curvature = objective(at)
        downhill = -moments if oblique else moments.mT - moments
        return values.tolist(), downhill.reshape(s, 1, -1), curvature.reshape(s, 1, -1)

    def dots(first: Tensor, second: Tensor) -> list[float]:
        return (first * second).sum((1, 2)).tolist()

    def each(numbers: list[float]) -> Tensor | float:
        return numbers[0] if s == 1 else rotations.new_tensor(numbers).view(s, 1, 1)

    values, downhill, curvature = evaluate(rotations)
    steps = changes = downhill.new_zeros(s, 0, d * d)
    brakes, gains = [1.0] * s, [gain] * s
    direction, on_plateau = gain * downhill / curvature, True
    for n_iter in range(max_iter + 1):
        widest = direction.abs().amax((1, 2)).tolist()
        brakes = [max(brake, angle / MAX_TURN) for brake, angle in zip(brakes, widest, strict=True)]
        step = direction / each(brakes)
        remaining = 0.25 * max(dots(step, downhill))
        if (remaining < tolerance and not on_plateau) or n_iter == max_iter:
            break
        turn = step.view(s, d, d)
        trial = cayley(turn if oblique else (turn - turn.mT).mul_(0.5), rotations)
        new_values, new_downhill, new_curvature = evaluate(trial)

        # No start waits for another's line search: a failed step still teaches curvature, and the next is shorter.
        change, on_plateau = downhill - new_downhill, False
        spreads = dots(change, change / new_curvature)
        for i, agreement in enumerate(dots(step, change)):
            if better := new_values[i] <= values[i]:
                values[i], brakes[i] = new_values[i], 1.0
                # Among many latents a random start is nearly flat. A gain without curvature says the slope is to come.
                on_plateau |= agreement < 0
            else:
                trial[i], new_downhill[i], new_curvature[i] = rotations[i], downhill[i], curvature[i]
                brakes[i] = 2 * brakes[i]
            if min(agreement, spreads[i]) > 1e-30:
                gains[i] = agreement / spreads[i]
            else:
                step[i] = change[i] = 0
                gains[i] = min(2 * gains[i], MAX_GAIN) if better else gains[i]
        rotations, downhill, curvature = trial, new_downhill, new_curvature
        steps, changes = torch.cat([steps[:, 1 - MEMORY :], step], 1), torch.cat([changes[:, 1 - MEMORY :], change], 1)
        direction = _direction(downhill, curvature / each(gains), steps, changes)
    return Descent(rotations, rotations.new_tensor(values), n_iter, remaining / tolerance)


def lbfgs(
    objective: Objective, rotations: Tensor, tolerance: float, max_iter: int, gain: float = 1.0, oblique: bool = False
) -> Descent:
    """Descend from each (s, d, d) start until a step is expected to gain less than `tolerance`.

    The first step is `gain` times the one that the objective's curvature suggests. With `oblique`, the rows may
    change their lengths and the angles between them.
    """
    found = _descend(objective, rotations, tolerance, max_iter, gain, oblique)
    # Tensors made in inference mode, which saves a fifth of the time at small d, cannot meet autograd later.
    return found._replace(rotations=found.rotations.clone(), values=found.values.clone())
