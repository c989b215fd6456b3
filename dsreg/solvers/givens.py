"""Grid search over rotations in single planes, which escapes minima where one pair of latents is turned."""

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import product

N_ANGLES = 24
N_PARTNERS = 4
ALL_PAIRS_BELOW = 24
MAX_SWEEPS = 8
MIN_GAIN = 0.3  # less is left to L-BFGS
N_ROWS = 64  # a pair is judged on the observed coordinates that it moves most


def overlapping_pairs(shares: Tensor, n_partners: int | None = None) -> Tensor:
    """(pairs, 2): each latent with those whose (d, p) non-negative footprints are most like its own."""
    d = len(shares)
    n_partners = n_partners or max(N_PARTNERS, ALL_PAIRS_BELOW**2 // d)
    unit = torch.nn.functional.normalize(shares, dim=1)
    partners = product(unit, unit.T).fill_diagonal_(-1).topk(min(n_partners, d - 1)).indices
    latents = torch.arange(d, device=shares.device)[:, None]
    codes = (latents.minimum(partners) * d + latents.maximum(partners)).unique()
    return torch.stack([codes // d, codes % d], 1)


def turn_disjoint(rotation: Tensor, pairs: Tensor, angles: Tensor, gains: Tensor) -> tuple[Tensor, int]:
    """Turn each pair with a positive gain, best first, unless it shares a latent with one turned already."""
    used: set[int] = set()
    chosen = []
    order = gains.argsort(descending=True)[: int((gains > 0).sum())]
    for index, pair in zip(order.tolist(), pairs[order].tolist(), strict=True):
        if used.isdisjoint(pair):
            used.update(pair)
            chosen.append(index)
    i, j = pairs[chosen].T
    cos, sin = angles[chosen, None].cos(), angles[chosen, None].sin()
    turned = rotation.clone()
    turned[i], turned[j] = cos * rotation[i] + sin * rotation[j], cos * rotation[j] - sin * rotation[i]
    return turned, len(chosen)


def _best_turns(y: Tensor, squares: Tensor, pairs: Tensor, floor: float) -> tuple[Tensor, Tensor]:
    """Each pair's best angle and its gain, from the (d, p, q) rotated factors and their (d, p) squared norms."""
    d, p, _ = y.shape
    grid = torch.arange(N_ANGLES).to(y) * (torch.pi / 2 / N_ANGLES)
    n_rows = min(p, max(N_ROWS, 8 * p // d))
    angles, gains = [], []
    for span in spans(len(pairs), p + 2 * n_rows * N_ANGLES):
        i, j = pairs[span].T
        total, rows = (squares[i] + squares[j]).topk(n_rows, sorted=False)
        first, second = y[i[:, None], rows], y[j[:, None], rows]
        # Turned by θ, the pair's two forms are middle ± (cos 2θ, sin 2θ) · swing.
        middle = total[..., None] / 2 + floor
        swing = torch.stack([(first**2 - second**2).sum(2) / 2, (first * second).sum(2)], -1)
        # A valley can be narrower than the grid, so also try the angles that empty the most lopsided rows.
        lopsided = (swing.norm(dim=2) / middle[..., 0]).topk(min(n_rows, N_ANGLES)).indices
        emptying = torch.atan2(swing[..., 1], swing[..., 0]).gather(1, lopsided) / 2
        tried = torch.cat([grid.expand(len(i), -1), emptying], 1)
        shift = swing @ torch.stack([(2 * tried).cos(), (2 * tried).sin()], 1)
        costs = ((middle + shift) * (middle - shift)).clamp_(min=floor**2).log_().sum(1)
        least, best = costs.min(1)
        angles.append(tried.gather(1, best[:, None])[:, 0])
        gains.append(costs[:, 0] - least - MIN_GAIN)
    return torch.cat(angles), torch.cat(gains)


def givens_search(factors: Tensor, rotation: Tensor, floor: float) -> tuple[Tensor, int]:
    """Turn pairs while that lowers Σ log(floor + R_j G_r R_jᵀ), for (p, q, d) factors of G. Also counts the turns."""
    p, q, d = factors.shape
    # Each latent's direction and its rotated factors stand in one row, so that a turn moves both.
    state = torch.cat([rotation, product(rotation, factors.flatten(0, 1).T)], 1)
    moved, n_turns = torch.ones(d, dtype=torch.bool, device=state.device), 0
    for _ in range(MAX_SWEEPS if d > 1 else 0):
        y = state[:, d:].view(d, p, q)
        squares = torch.linalg.vector_norm(y, dim=2).square_()
        pairs = overlapping_pairs(squares.sqrt())
        pairs = pairs[moved[pairs].any(1)]
        turned, count = turn_disjoint(state, pairs, *_best_turns(y, squares, pairs, floor))
        if not count:
            break
        state, moved, n_turns = turned, (turned[:, :d] != state[:, :d]).any(1), n_turns + count
    return state[:, :d].contiguous(), n_turns
