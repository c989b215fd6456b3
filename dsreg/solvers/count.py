"""The hard support count of the paper's Theorem 3, minimised by coordinate search over Givens rotations.

The count is flat almost everywhere, so equal counts are ordered by Σ log(threshold² + the mean square of an entry).
"""

import math
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from dsreg.core.arrays import CACHE_ELEMENTS
from dsreg.jacobians.modes import Materialised
from dsreg.solvers.givens import N_PARTNERS, both_axes, forms, log_counts, plane_search, quarter_turn
from dsreg.solvers.l1 import minimise_l1
from dsreg.solvers.lbfgs import Descent

THRESHOLD = 0.05
FALL = 3  # the ratio of one threshold of the search to the next
FINE_ANGLES = (0.03, 0.01, 3e-3, 1e-3, 3e-4)  # an entry falls under a low threshold only between the grid's angles
TOLERANCE = 0.01  # the least gain in the tie-break that is worth a turn


def support_count(jacobians: Tensor, threshold: float) -> int:
    """How many entries of (m, p, d) Jacobians exceed `threshold` in size at some anchor."""
    return int((jacobians.abs().amax(0) > threshold).sum())


def _plane_costs(first: Tensor, second: Tensor, angles: Tensor, threshold: float) -> tuple[Tensor, Tensor]:
    """The count and the tie-break, (pairs, angles), after turning two (pairs, p, m) columns by each angle."""
    middle, swing = (part / first.shape[2] for part in forms(first, second))
    tie_break = log_counts(middle, swing, angles, threshold**2)

    # A row's count is the same at all angles if its RMS always exceeds the threshold, or if no anchor ever can.
    reaches = torch.hypot(first, second).amax(2) > threshold
    pair, row = (reaches & (middle - swing.norm(dim=2) <= threshold**2)).nonzero().T
    entries, directions = torch.stack([first[pair, row], second[pair, row]], -1), both_axes(angles)
    blocks = entries.split(max(1, CACHE_ELEMENTS // (first.shape[2] * directions.shape[1])))
    peaks = torch.cat([(block @ directions).abs_().amax(1) for block in blocks])
    active = (peaks > threshold).unflatten(1, (2, -1)).sum(1)
    return torch.zeros_like(tie_break).index_add_(0, pair, active.to(tie_break)), tie_break


def _judge(angles: Tensor, threshold: float, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    count, tie_break = _plane_costs(first, second, angles, threshold)
    # The first angle is 0. Squashed into (−½, ½), no change of the tie-break outweighs one entry of the count.
    change = tie_break - tie_break[:, :1]
    least, best = (count - count[:, :1] + change / (2 + 2 * change.abs())).min(1)
    return angles[best], -least - TOLERANCE / 2


def _search(jacobians: Tensor, starts: Tensor, max_iter: int, thresholds: Sequence[float]) -> Descent:
    """The best end from (s, d, d) starts, each searched at every threshold in turn and judged at the last."""
    fine = jacobians.new_tensor(FINE_ANGLES)
    angles = torch.cat([quarter_turn(jacobians), fine, -fine])
    by_row = jacobians.transpose(0, 1).contiguous()
    ends, n_iter = [], 0
    for rotation in starts:
        for threshold in thresholds:
            judge = partial(_judge, angles, threshold)
            rotation, counts = plane_search(by_row, rotation, judge, len(by_row), max_iter, N_PARTNERS, revisit=True)
            n_iter += len(counts)
        turned = jacobians @ rotation.T
        tie_break = (turned.square().mean(0) + threshold**2).log().sum().item()
        ends.append((support_count(turned, threshold), tie_break, sum(counts[-1:]), rotation))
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
