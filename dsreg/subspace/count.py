"""How many of the picks are factors, and whether the data are clear about it."""

from statistics import fmean

import torch
from torch import Tensor

from dsreg.subspace.candidates import Candidates
from dsreg.subspace.picks import Picks
from dsreg.subspace.polish import polish
from dsreg.subspace.prediction import most_directions, unexplained
from dsreg.subspace.thresholds import CLEAR_GAP, NEGLIGIBLE, REDUNDANT

_BLOCKS = 32


def _rest_moves_x(candidates: Candidates, kept: Tensor) -> bool:
    """Whether h explains more of some column of x than the (k, p) slopes `kept` do, beyond what chance would."""
    n, d = candidates.shape
    total = candidates.slopes.square().sum(0)
    chance = (1 - total) * (d - len(kept)) / max(1, n - d - 1)
    return bool((total - kept.square().sum(0) - chance).max() >= NEGLIGIBLE)


def has_no_spare(candidates: Candidates) -> bool:
    """A quick look that saves the search: no few directions move x alone, and none show the least curve in the rest."""
    values, slopes = candidates.values, candidates.slopes
    most = min(most_directions(len(values)), values.shape[1] - 1)
    if not most:
        return True
    strongest = torch.linalg.eigh(slopes @ slopes.T).eigenvectors[:, -most:]
    smoothest = (values[:, : most >> halvings] for halvings in range(most.bit_length()))
    return _rest_moves_x(candidates, strongest.T @ slopes) and all(
        unexplained(candidates.targets[:1], y)[0].redundancy * CLEAR_GAP < REDUNDANT for y in smoothest
    )


def generous_count(gains: list[float]) -> int:
    """Up to the last pick that is not clearly weaker than those before it. Too many cost less than too few."""
    return max((k for k, gain in enumerate(gains, 1) if CLEAR_GAP * gain >= fmean(gains[:k])), default=1)


def at_the_gap(candidates: Candidates, picks: Picks) -> Tensor | None:
    """The picks, polished, before the widest gap in the gains: if it is clear, and the rest of h is curves or noise."""
    gains, d = picks.gains, candidates.shape[1]
    counts = range(picks.wide_from or 1, len(gains) + (picks.finished or len(gains) == d))
    gap, count = max(((gains[k - 1] / max([NEGLIGIBLE, *gains[k:]]), k) for k in counts), default=(0, d))
    if gap < CLEAR_GAP or count == d:
        return None
    of_h, of_x = candidates.targets
    if picks.wide_from:
        return polish(candidates, of_h, picks.rows[:count])
    kept = polish(candidates, of_x, picks.rows[:count])
    return None if _rest_moves_x(candidates, kept.float() @ candidates.slopes[: kept.shape[1]]) else kept


def by_pruning(candidates: Candidates, picks: Picks) -> Tensor | None:
    """Picks that lean towards curves blur the gap. While a polynomial in them explains h, drop the last."""
    of_h = candidates.targets[0]

    def polished(rows: Tensor) -> tuple[Tensor, float]:
        rows = polish(candidates, of_h, rows)
        return rows, unexplained([of_h], candidates.values @ rows.T.float())[0].by_curves

    kept, least = polished(picks.rows[: min(generous_count(picks.gains), candidates.shape[1] - 1)])
    if least >= REDUNDANT:
        return None
    while len(kept) > 1:
        fewer, left = polished(kept[:-1])
        if left >= CLEAR_GAP * max(least, NEGLIGIBLE):
            break
        kept, least = fewer, min(least, left)
    return kept


def vary_freely(y: Tensor) -> bool:
    """Whether the (m, k) directions pass for factors: none follows from the others, nor all from the row's number.

    The first fails if they cut a surface into pieces, and the second if a short recording shows only one path.
    """
    k = y.shape[1]
    turns = (y.roll(j, 1) for j in range(k if k > 1 else 0))
    shared = max((1 - unexplained([turn[:, :1]], turn[:, 1:])[0].by_curves for turn in turns), default=0)
    within = fmean(block.var(0, correction=0).mean().item() for block in y.chunk(_BLOCKS))
    return CLEAR_GAP * shared < 1 < CLEAR_GAP * within
