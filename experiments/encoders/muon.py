"""Muon (Jordan et al., 2024). torch's own always works in bfloat16, which a processor without it takes ages over."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC, N_ITERATIONS = (3.4445, -4.775, 2.0315), 5


def orthogonalised(matrix: Tensor) -> Tensor:
    """With its singular values near 1. Newton–Schulz steps act on the smaller Gram matrix, and on `matrix` once."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    gram, total = matrix @ matrix.T, torch.eye(len(matrix), device=matrix.device)
    for remaining in reversed(range(N_ITERATIONS)):
        factor = torch.addmm(gram, gram, gram, beta=QUINTIC[1], alpha=QUINTIC[2])
        factor.diagonal().add_(QUINTIC[0])
        total = factor @ total
        gram = factor @ gram @ factor if remaining else gram
    return total @ matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                average = self.state[weight].setdefault("average", torch.zeros_like(weight))
                ahead = weight.grad.lerp(average.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
                rate = group["lr"] * max(1, weight.shape[0] / weight.shape[1]) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(orthogonalised(ahead), alpha=rate)
