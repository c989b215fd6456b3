"""Grid search over rotations in single planes, which escapes minima where one pair of latents is turned."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import product

N_ANGLES = 24
N_PARTNERS = 4
ALL_PAIRS_BELOW = 24
MAX_SWEEPS = 8
MIN_GAIN = 0.3  # of the log count; less is left to L-BFGS
N_ROWS = 64

# The rotated factors of each pair's two latents, both (pairs, rows, q) ↦ each pair's best angle, or one for each
# of its latents, and what that gains
Judge = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


def overlapping_pairs(shares: Tensor, n_partners: int | None = None) -> Tensor:
    """(pairs, 2): each latent with those whose (d, p) non-negative footprints are most like its own."""
    d = len(shares)
    n_partners = n_partners or max(N_PARTNERS, ALL_PAIRS_BELOW**2 // d)
    unit = torch.nn.functional.normalize(shares, dim=1)
    partners = product(unit, unit.T).fill_diagonal_(-1).topk(min(n_partners, d - 1)).indices
    latents = torch.arange(d, device=shares.device)[:, None]
    codes = (latents.minimum(partners) * d + latents.maximum(partners)).unique()
    return torch.stack([codes // d, codes % d], 1)


def _turn_disjoint(rotation: Tensor, pairs: Tensor, angles: Tensor, gains: Tensor) -> tuple[Tensor, int]:
    """Turn each pair with a positive gain, best first, unless it shares a latent with one turned already."""
    used: set[int] = set()
    chosen = []
    order = gains.argsort(descending=True)[: int((gains > 0).sum())]
    for index, pair in zip(order.tolist(), pairs[order].tolist(), strict=True):
        if used.isdisjoint(pair):
            used.update(pair)
            chosen.append(index)
    i, j = pairs[chosen].T
    first, second = (angles if angles.ndim == 2 else angles[:, None].expand(-1, 2))[chosen].T[..., None]
    turned = rotation.clone()
    turned[i] = first.cos() * rotation[i] + first.sin() * rotation[j]
    turned[j] = second.cos() * rotation[j] - second.sin() * rotation[i]
    return turned, len(chosen)


def plane_search(
    factors: Tensor,
    rotation: Tensor,
    judge: Judge,
    n_rows: int,
    max_sweeps: int,
    n_partners: int | None = None,
    revisit: bool = False,
) -> tuple[Tensor, list[int]]:
    """The rotation once `judge` finds no pair worth turning, and how many pairs each sweep turned.

    `factors` is (p, q, d), and a pair is judged on the `n_rows` of the p that it moves most. A sweep looks at the pairs
    of which a latent has just moved, or with `revisit` at all.
    """
    p, q, d = factors.shape
    # Each latent's direction and its rotated factors stand in one row, so that a turn moves both.
    state = torch.cat([rotation, product(rotation, factors.flatten(0, 1).T)], 1)
    moved, counts = torch.ones(d, dtype=torch.bool, device=state.device), []
    for _ in range(max_sweeps if d > 1 else 0):
        y = state[:, d:].view(d, p, q)
        squares = y.square().sum(2)
        pairs = overlapping_pairs(squares.sqrt(), n_partners)
        pairs = pairs if revisit else pairs[moved[pairs].any(1)]
        verdicts = []
        for span in spans(len(pairs), p + 2 * n_rows * (q + N_ANGLES)):
            i, j = pairs[span].T
            rows = squares.index_select(0, i).add_(squares.index_select(0, j)).topk(n_rows, sorted=False).indices
            verdicts.append(judge(y[i[:, None], rows], y[j[:, None], rows]))
        turned, count = _turn_disjoint(state, pairs, *map(torch.cat, zip(*verdicts, strict=True)))
        state, moved = turned, (turned[:, :d] != state[:, :d]).any(1)
        counts.append(count)
        if not count:
            break
    return state[:, :d].contiguous(), counts


def quarter_turn(like: Tensor) -> Tensor:
    """The grid of angles, from 0. A further quarter turn would only swap the two latents."""
    return torch.arange(N_ANGLES).to(like) * (torch.pi / 2 / N_ANGLES)


def both_axes(angles: Tensor) -> Tensor:
    """(2, 2·angles): where the first latent points after each turn, then the second."""
    both = torch.cat([angles, angles + torch.pi / 2])
    return torch.stack([both.cos(), both.sin()])


def forms(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Turned by θ, the pair's sums of squares in a row are middle ± (cos 2θ, sin 2θ) · swing. Returns those two."""
    a, b = first.square().sum(2), second.square().sum(2)
    return (a + b) / 2, torch.stack([(a - b) / 2, (first * second).sum(2)], -1)


def log_counts(middle: Tensor, swing: Tensor, angles: Tensor, floor: float) -> Tensor:
    """(pairs, angles): Σ log(floor + a sum of squares) over the rows and both latents, after each turn."""
    level, shift = middle[..., None] + floor, swing @ torch.stack([(2 * angles).cos(), (2 * angles).sin()], -2)
    return ((level + shift) * (level - shift)).clamp_(min=floor**2).log_().sum(1)


def _judge_log_count(floor: float, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    middle, swing = forms(first, second)
    # A valley can be narrower than the grid, so also try the angles that empty the most lopsided rows.
    lopsided = (swing.norm(dim=2) / (middle + floor)).topk(min(middle.shape[1], N_ANGLES)).indices
    emptying = torch.atan2(swing[..., 1], swing[..., 0]).gather(1, lopsided) / 2
    tried = torch.cat([quarter_turn(first).expand(len(first), -1), emptying], 1)
    costs = log_counts(middle, swing, tried, floor)
    least, best = costs.min(1)
    return tried.gather(1, best[:, None])[:, 0], costs[:, 0] - least - MIN_GAIN


def _judge_shear(floor: float, moved: float, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Each latent takes its own angle. The rows that the pair moves pay for the area that it loses."""
    middle, swing = forms(first, second)
    tried = torch.arange(4 * N_ANGLES).to(first) * (torch.pi / 4 / N_ANGLES)
    level = middle[..., None] + floor + swing @ torch.stack([(2 * tried).cos(), (2 * tried).sin()])
    weights = (2 * middle > moved).to(middle)
    alone = (weights[:, None] @ level.clamp_(min=floor).log_())[:, 0]  # (pairs, angles): the cost of one axis
    both = alone[:, :, None] + alone.roll(-2 * N_ANGLES, 1)[:, None]
    area = (tried[:, None] - tried).cos().square().clamp(min=1e-12).log()
    costs = (both - weights.sum(1)[:, None, None] * area).flatten(1)
    least, best = costs.min(1)
    angles = tried[torch.stack([best // len(tried), best % len(tried)], 1)]  # unravel_index would import SymPy
    jumps = (2 * angles).sin().abs().amax(1) > 0.5  # less than 15° is left to L-BFGS, and a quarter turn is a swap
    return angles, (costs[:, 0] - least - MIN_GAIN) * jumps


def _search(judge: Judge, factors: Tensor, rotation: Tensor, max_sweeps: int) -> tuple[Tensor, int]:
    p, _, d = factors.shape
    rotation, counts = plane_search(factors, rotation, judge, min(p, max(N_ROWS, 8 * p // d)), max_sweeps)
    return rotation, sum(counts)


def givens_search(factors: Tensor, rotation: Tensor, floor: float) -> tuple[Tensor, int]:
    """Turn pairs while that lowers Σ log(floor + R_j G_r R_jᵀ), for (p, q, d) factors of G. Also counts the turns."""
    return _search(partial(_judge_log_count, floor), factors, rotation, MAX_SWEEPS)


def shear_search(factors: Tensor, axes: Tensor, floor: float, moved: float) -> tuple[Tensor, int]:
    """One sweep of the same, in which a pair need not stay at right angles. Rows that it moves by `moved` count."""
    return _search(partial(_judge_shear, floor, moved), factors, axes, 1)
