"""The published recipe, kept as the baseline for speed and for the objective."""

from collections.abc import Callable

import torch
from torch import Tensor

N_STARTS = 12
N_STEPS = 3000
LEARNING_RATE = 1e-2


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
    """The best end point of mean |rows Rᵀ| over the starts, which run one after another."""

    def loss(rotation: Tensor) -> Tensor:
        return (rows @ rotation.T).abs().mean()

    return min((adam(loss, start, n_steps) for start in starts), key=lambda rotation: loss(rotation).item())
