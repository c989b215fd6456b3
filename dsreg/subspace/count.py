"""How many of the picks are factors, and whether the data are clear about it."""

from dataclasses import replace
from statistics import fmean, median

import torch
from torch import Tensor

from dsreg.core.orthogonal import complete
from dsreg.core.products import product
from dsreg.core.thresholds import CLEAR_GAP, NEGLIGIBLE, REDUNDANT, STANDARD_ERRORS
from dsreg.jacobians.neighbours import N_PROBES, across_halves
from dsreg.jacobians.polynomial import Polynomial, least_squares
from dsreg.subspace.candidates import Candidates
from dsreg.subspace.picks import Picks, effect
from dsreg.subspace.polish import polish
from dsreg.subspace.prediction import most_directions, unexplained

_STRETCHES, _MIN_STRETCH = 128, 8


def _rest_moves_x(candidates: Candidates, kept: Tensor) -> bool:
    """Whether h explains more of some column of x than the (k, p) slopes `kept` do, beyond what chance would."""
    n, d = candidates.shape
    total = candidates.slopes.square().sum(0)
    chance = (1 - total) * (d - len(kept)) / max(1, n - d - 1)
    return bool((total - kept.square().sum(0) - chance).max() >= NEGLIGIBLE)


def _x_shows_the_rest(candidates: Candidates, kept: Tensor) -> bool:
    """Whether rows that are nearest in x agree on a direction beyond the `kept`.

    A factor such as a sprite's angle moves other pixels wherever the sprite is, and so none on average.
    """
    x, rest = candidates.x, candidates.values @ complete(kept)[len(kept) :].T.float()
    rows = torch.arange(0, len(x) // 2, -(-len(x) // (2 * N_PROBES)), device=x.device)
    agreement = (rest[rows] * rest[across_halves(x, rows)]).mean(0).max()
    return bool(agreement > max(REDUNDANT, STANDARD_ERRORS / len(rows) ** 0.5))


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


def at_the_gap(candidates: Candidates, picks: Picks, may_keep_all: bool) -> Tensor | None:
    """The picks, polished, before the widest gap in the gains: if it is clear, and the rest of h is curves or noise."""
    gains, d = picks.gains, candidates.shape[1]
    counts = range(picks.wide_from or 1, len(gains) + 1 - picks.cut_short)
    if may_keep_all:  # then none goes that adds anything: a small object is a factor too
        counts = [k for k in counts if max(gains[k:], default=0) < NEGLIGIBLE]
    gap, count = max(((gains[k - 1] / max([NEGLIGIBLE, *gains[k:]]), k) for k in counts), default=(0, d))
    if gap < CLEAR_GAP or count == d:
        return None
    of_h, of_x = candidates.targets
    if picks.wide_from:
        return polish(candidates, of_h, picks.rows[:count])
    # Noise that happens to be slow tilts the picks, so x also gets to place them alone.
    flat = replace(candidates, roughness=torch.ones_like(candidates.roughness))
    kept = min(
        (polish(each, of_x, picks.rows[:count]) for each in (candidates, flat)),
        key=lambda rows: unexplained([of_x], candidates.values @ rows.T.float())[0].by_curves,
    )
    later = torch.linalg.qr(torch.cat([kept, picks.rows[count:]]).T).Q[:, count:]
    if any(effect(y, candidates.x) >= NEGLIGIBLE for y in (candidates.values @ later.float()).T):
        return None
    moves_x = _rest_moves_x(candidates, kept.float() @ candidates.slopes[: kept.shape[1]])
    return None if moves_x or _x_shows_the_rest(candidates, kept) else kept


def _without_a_curve(candidates: Candidates, rows: Tensor) -> Tensor:
    """The span of `rows`, less the direction in it that products of its directions explain best."""
    y = candidates.values @ rows.T.float()
    products = Polynomial(len(rows), 2, y.device).terms(y)[len(rows) + 1 :]
    products -= products.mean(1, keepdim=True)
    moments = product(products, y)
    explained = moments.T @ least_squares(product(products, products.T), moments)
    return torch.linalg.eigh(explained.double()).eigenvectors.T[:-1] @ rows


def by_pruning(candidates: Candidates, picks: Picks) -> Tensor | None:
    """Picks that lean towards curves blur the gap. So polish and prune them, for as long as they explain all of h."""
    of_h, kept = candidates.targets[0], None
    rows = picks.rows[: min(generous_count(picks.gains), candidates.shape[1] - 1)]
    while len(rows) and (kept is not None or picks.explain_h(len(rows))):
        rows = polish(candidates, of_h, rows)
        if unexplained([of_h], candidates.values @ rows.T.float())[0].by_curves >= NEGLIGIBLE:
            break
        kept, rows = rows, _without_a_curve(candidates, rows)
    return kept


def _is_one_path(y: Tensor) -> bool:
    """Whether the (m, k) directions hardly move within a stretch of rows, as in a clip that visits each state once."""
    stretches = y.split(max(_MIN_STRETCH, len(y) // _STRETCHES))
    return CLEAR_GAP**2 * median(rows.var(0, correction=0).mean().item() for rows in stretches) < 1


def is_short_clip(candidates: Candidates) -> bool:
    """Whether one half of the rows says little about the other, and h has many faint directions.

    No curve can then be confirmed on held-out rows, but the faint directions show that h is wide.
    """
    values, variances = candidates.values, candidates.variances
    smoothest = values[:, : most_directions(len(values))]
    if not 0 < 2 * smoothest.shape[1] < values.shape[1]:
        return False
    faint = variances[: len(variances) // 2].sum().item() < CLEAR_GAP * NEGLIGIBLE
    return faint and (_is_one_path(smoothest) or unexplained(candidates.targets[:1], smoothest)[0].by_curves >= 1)


def vary_freely(y: Tensor) -> bool:
    """Whether the (m, k) directions pass for factors. Those that cut one surface into pieces follow from each other."""
    k = y.shape[1]
    turns = (y.roll(j, 1) for j in range(k if k > 1 else 0))
    shared = max((1 - unexplained([turn[:, :1]], turn[:, 1:])[0].by_curves for turn in turns), default=0)
    return CLEAR_GAP * shared < 1 and not _is_one_path(y)
