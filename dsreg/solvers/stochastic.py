"""Descent on an objective that is only known through random draws."""

from collections.abc import Callable

from torch import Tensor

from dsreg.core.orthogonal import cayley
from dsreg.solvers.lbfgs import Descent, Objective

N_STEPS = 64
RATE = 3.0  # times the gradient over the curvature, at the first step
MOMENTUM = 0.5
FULL_RATE_WIDTH = 32  # with fewer latents the full rate can jump out of the best valley


def stochastic_descent(draw: Callable[[], Objective], rotations: Tensor) -> Descent:
    """A fresh draw for each step, at a rate that falls to zero. L-BFGS on one draw would fit that draw's noise."""
    velocity, rate = rotations.new_zeros(()), RATE * min(1, rotations.shape[-1] / FULL_RATE_WIDTH)
    for step in range(N_STEPS):
        values, moments, curvature = draw()(rotations)
        velocity = MOMENTUM * velocity + (moments - moments.mT) / curvature
        rotations = cayley(velocity * -rate * (1 - step / N_STEPS) ** 2, rotations)
    return Descent(rotations, values, N_STEPS, 0.0)
