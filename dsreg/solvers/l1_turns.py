"""Givens grid search on ℓ1, whose descent can end with single pairs of latents turned."""

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import product
from dsreg.solvers.givens import N_ANGLES, N_PARTNERS, overlapping_pairs, turn_disjoint

N_TURNS = 4  # rounds


def turn_pairs(rows: Tensor, rotation: Tensor, n_rounds: int) -> Tensor:
    """The rotation after up to `n_rounds` rounds of lowering Σ|rows Rᵀ| pair by pair, for (n, d) rows."""
    n, d = rows.shape
    n_rows = max(1, min(n // 3, 8 * n // d))  # a pair is judged on the rows that it moves most
    angles = torch.arange(2 * N_ANGLES).to(rows) * (torch.pi / 2 / N_ANGLES)
    directions = torch.stack([angles.cos(), angles.sin()])
    moved = torch.ones(d, dtype=torch.bool, device=rows.device)
    for _ in range(n_rounds if d > 1 else 0):
        y = product(rotation, rows.T)
        squares, pairs, costs = y.square(), overlapping_pairs(y.abs(), N_PARTNERS), []
        pairs = pairs[moved[pairs].any(1)]
        for span in spans(len(pairs), 2 * (n + n_rows * N_ANGLES)):
            i, j = pairs[span].T
            strongest = squares.index_select(0, i).add_(squares.index_select(0, j)).topk(n_rows, sorted=False).indices
            both = y.take(pairs[span, :, None] * n + strongest[:, None])
            costs.append((directions.T @ both).abs_().sum(2).unflatten(1, (2, -1)).sum(1))
        by_angle = torch.cat(costs)
        least, best = by_angle.min(1)
        far = (best > 1) & (best < N_ANGLES - 1)  # a turn by one step of the grid is left to L-BFGS
        gains = (by_angle[:, 0] - least) * far
        if not gains.any():
            break
        turned, _ = turn_disjoint(rotation, pairs, angles[best], gains)
        rotation, moved = turned, (turned != rotation).any(1)
    return rotation
