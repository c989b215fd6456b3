"""The published recipe, kept as the baseline for speed and for the objective."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from dsreg.jacobians.modes import Evaluation
from dsreg.solvers.lbfgs import Descent

N_STARTS = 12
N_STEPS = 3000
LEARNING_RATE = 1e-2


def mean_l1(rows: Tensor, rotation: Tensor) -> Tensor:
    """The paper's objective, mean |rows Rᵀ|."""
    return (rows @ rotation.T).abs().mean()


def adam(loss: Callable[[Tensor], Tensor], start: Tensor, n_steps: int = N_STEPS) -> Tensor:
    """Minimise loss(R) over R = exp(A − Aᵀ)R₀ by Adam and autograd, from one (d, d) start."""
    with torch.enable_grad():
        free = torch.zeros_like(start, requires_grad=True)
        optimiser = torch.optim.Adam([free], lr=LEARNING_RATE)
        for _ in range(n_steps):
            optimiser.zero_grad()
            loss(torch.matrix_exp(free - free.T) @ start).backward()
            optimiser.step()
    return torch.matrix_exp(free - free.T).detach() @ start


def published_recipe(rows: Tensor, starts: Tensor, n_steps: int = N_STEPS) -> Tensor:
    """The best end point of `mean_l1` over the starts, which run one after another."""
    loss = partial(mean_l1, rows)
    return min((adam(loss, start, n_steps) for start in starts), key=lambda rotation: loss(rotation).item())


def minimise(source: Evaluation, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
    """The recipe as a solver, for materialised Jacobians."""
    (jacobians,) = source.blocks()
    rotation = published_recipe(jacobians.flatten(0, 1), starts)
    return Descent(rotation[None], mean_l1(jacobians, rotation)[None], len(starts) * N_STEPS, 0.0)
