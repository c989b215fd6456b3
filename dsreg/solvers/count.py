"""The hard support count of the paper's Theorem 3, minimised by coordinate search over Givens rotations.

The count is flat almost everywhere, so equal counts are ordered by Σ log(threshold² + the mean square of an entry).
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.jacobians.modes import Materialised
from dsreg.solvers.givens import N_ANGLES, N_PARTNERS, overlapping_pairs, turn_disjoint
from dsreg.solvers.l1 import minimise_l1
from dsreg.solvers.lbfgs import Descent

THRESHOLD = 0.05
FALL = 3  # the ratio of one threshold of the search to the next
FINE_ANGLES = (0.03, 0.01, 3e-3, 1e-3, 3e-4)  # an entry falls under a low threshold only between the grid's angles
TOLERANCE = 0.01  # the least gain in the tie-break that is worth a turn
_CACHE_ELEMENTS = 2**17  # turned entries are reduced while they are still in the core's own cache


def support_count(jacobians: Tensor, threshold: float) -> int:
    """How many entries of (m, p, d) Jacobians exceed `threshold` in size at some anchor."""
    return int((jacobians.abs().amax(0) > threshold).sum())


def _plane_costs(first: Tensor, second: Tensor, angles: Tensor, threshold: float) -> tuple[Tensor, Tensor]:
    """The count and the tie-break, (pairs, angles), after turning two (pairs, p, m) columns by each angle."""
    a, b, c = (first * first).mean(2), (second * second).mean(2), (first * second).mean(2)
    middle, swing = (a + b) / 2, torch.stack([(a - b) / 2, c], -1)
    floor, doubled = threshold**2, torch.stack([(2 * angles).cos(), (2 * angles).sin()])
    turned, level = swing @ doubled, middle[..., None] + floor
    tie_break = ((level + turned) * (level - turned)).clamp_(min=floor**2).log_().sum(1)

    # A row's count is the same at all angles if its RMS always exceeds the threshold, or if no anchor ever can.
    reaches = torch.hypot(first, second).amax(2) > threshold
    pair, row = (reaches & (middle - swing.norm(dim=2) <= floor)).nonzero().T
    both = torch.cat([angles, angles + torch.pi / 2])
    entries, directions = torch.stack([first[pair, row], second[pair, row]], -1), torch.stack([both.cos(), both.sin()])
    blocks = entries.split(max(1, _CACHE_ELEMENTS // (first.shape[2] * len(both))))
    peaks = torch.cat([(block @ directions).abs_().amax(1) for block in blocks])
    active = (peaks > threshold).unflatten(1, (2, -1)).sum(1)
    return torch.zeros_like(tie_break).index_add_(0, pair, active.to(tie_break)), tie_break


def _round(jacobians: Tensor, rotation: Tensor, angles: Tensor, threshold: float) -> tuple[Tensor, int, float]:
    """Turn disjoint pairs of (p, m, d) Jacobians: the rotation, how many turned, and the tie-break before."""
    p, m, d = jacobians.shape
    columns = (rotation @ jacobians.flatten(0, 1).T).view(d, p, m)
    squares = columns.square().mean(2)
    pairs = overlapping_pairs(squares.sqrt(), N_PARTNERS)
    costs = [
        _plane_costs(columns[pairs[span, 0]], columns[pairs[span, 1]], angles, threshold)
        for span in spans(len(pairs), 4 * p * m)
    ]
    count, tie_break = (torch.cat(parts) for parts in zip(*costs, strict=True))
    # The first angle is 0. Squashed into (−½, ½), no change of the tie-break outweighs one entry of the count.
    change = tie_break - tie_break[:, :1]
    least, best = (count - count[:, :1] + change / (2 + 2 * change.abs())).min(1)
    turned, n_turned = turn_disjoint(rotation, pairs, angles[best], -least - TOLERANCE / 2)
    return turned, n_turned, (squares + threshold**2).log().sum().item()


def _search(jacobians: Tensor, starts: Tensor, max_iter: int, thresholds: Sequence[float]) -> Descent:
    """The best end from (s, d, d) starts, each searched at every threshold in turn and judged at the last."""
    fine = torch.tensor(FINE_ANGLES)
    angles = torch.cat([torch.arange(N_ANGLES) * (torch.pi / 2 / N_ANGLES), fine, -fine]).to(jacobians)
    by_row = jacobians.transpose(0, 1).contiguous()
    ends, n_iter = [], 0
    for rotation in starts:
        n_turned, tie_break = 0, 0.0
        for threshold in thresholds:
            for _ in range(max_iter if len(rotation) > 1 else 0):
                rotation, n_turned, tie_break = _round(by_row, rotation, angles, threshold)
                n_iter += 1
                if not n_turned:
                    break
        ends.append((support_count(jacobians @ rotation.T, thresholds[-1]), tie_break, n_turned, rotation))
    count, _, n_turned, rotation = min(ends, key=lambda end: end[:2])
    return Descent(rotation[None], rotation.new_tensor([count]), n_iter, 2.0 * n_turned)


def _check(threshold: float, jacobians: Tensor) -> None:
    longest = torch.linalg.vector_norm(jacobians, dim=2).max().item()
    if not 0 < threshold < longest:
        raise ValueError(
            f"threshold={threshold} gives every rotation the same count; it must be above the Jacobians' noise, "
            f"and well below their longest row, {longest:.3g}"
        )


def minimise_count(
    jacobians: Tensor, starts: Tensor, generator: torch.Generator, max_iter: int, threshold: float = THRESHOLD
) -> Descent:
    """The rotation with the least `support_count` that the search reaches from (s, d, d) starts.

    `threshold` is in the Jacobians' units, and `max_iter` limits the rounds. Far from the answer, the first entries
    to fall under it would block every other turn, so the search's own threshold falls to it from the RMS entry.
    """
    _check(threshold, jacobians)
    typical = jacobians.square().mean().sqrt().item()
    higher = [typical / FALL**step for step in range(math.ceil(math.log(typical / threshold, FALL)))]
    return _search(jacobians, starts, max_iter, [*higher, threshold])


def refine_l1_by_count(
    jacobians: Tensor, starts: Tensor, generator: torch.Generator, max_iter: int, threshold: float = THRESHOLD
) -> Descent:
    """The ℓ1 solution, then the search at `threshold` alone, which never raises its count."""
    _check(threshold, jacobians)
    relaxed = minimise_l1(Materialised(jacobians), starts, generator, max_iter)
    return _search(jacobians, relaxed.rotations, max_iter, [threshold])
