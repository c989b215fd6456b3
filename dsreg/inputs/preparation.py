"""From the user's arrays to a checked `Problem`, streaming over whatever does not have to be held."""

from math import prod

import torch
from sklearn.utils import check_random_state
from torch import Tensor

from dsreg.core import limits
from dsreg.core.arrays import Array
from dsreg.inputs.episodes import read_recording
from dsreg.inputs.held import Held, hold
from dsreg.inputs.observations import pooled_shape, read_observations
from dsreg.inputs.problem import Problem
from dsreg.inputs.rows import deal, distinct_rows
from dsreg.inputs.settings import N_ANCHORS, Settings, check_settings, count_asked, default_neighbours, rows_to_judge
from dsreg.inputs.whitening import COLLAPSED


def _check_rows(settings: Settings, n: int, d: int, what: str) -> None:
    if (k := settings.n_neighbors or default_neighbours(d)) <= d:
        raise ValueError(f"n_neighbors={k} cannot span {d} dimensions; ask for more than {d}, or leave it unset")
    # Auto's own neighbourhood shrinks to the rows that there are. One that was asked for does not.
    for_auto = rows_to_judge(k) if settings.n_neighbors else d + 2
    if settings.n_components is not None and not settings.n_neighbors:  # only the directions that are kept need rows
        for_auto = min(for_auto, rows_to_judge(default_neighbours(count_asked(settings) or 1)))
    needed = k + 1 if settings.method == "paper" else for_auto
    if n < needed:
        raise ValueError(f"h has {n} {what}, and its {d} dimensions need at least {needed} rows with these settings")


def prepare(
    settings: Settings,
    h: Array,
    x: Array,
    h_next: Array | None = None,
    episodes: Array | None = None,
    actions: Array | None = None,
    enough_rows: int = limits.ENOUGH_ROWS,
) -> tuple[Held, Problem]:
    check_settings(settings, h_next is not None or episodes is not None)
    limits.check_shapes(h, x, h_next)
    n, d = h.shape
    _check_rows(settings, n, d, "sample(s)")
    k = settings.n_neighbors or default_neighbours(d)
    if settings.method == "paper" or settings.n_anchors:
        limits.check_factors(min(n, settings.n_anchors or N_ANCHORS), k, d)
    n_held = limits.rows_to_hold(n, d, prod(pooled_shape(x, settings.pool)), rows_to_judge(k), enough_rows)
    device = limits.usable_device(settings.device or (h.device if isinstance(h, Tensor) else "cpu"))
    generator = torch.Generator().manual_seed(int(check_random_state(settings.random_state).randint(2**31 - 1)))

    keep = distinct_rows(h, device)
    if keep.sum() == 1:
        raise ValueError(COLLAPSED)
    _check_rows(settings, int(keep.sum()), d, "distinct rows")
    if keep.sum() > n_held:
        distinct = keep.nonzero()[:, 0]
        keep[distinct[torch.randperm(len(distinct), generator=generator)[n_held:]]] = False
    held = hold(h, read_observations(x, keep, settings.pool, settings.verbose), keep, settings)
    whitening = held.whitening
    if (count_asked(settings) or 0) > len(whitening.matrix):
        raise ValueError(f"n_components={settings.n_components}, but h varies in {len(whitening.matrix)} directions")
    recording = read_recording(h, h_next, episodes, actions, whitening, ~held.outliers, n_held, generator)
    problem = Problem(
        h=deal(held.h),
        x=deal(held.observations.values),
        units=held.observations.units,
        recording=recording and recording.without_outliers(),
        generator=generator,
        n_neighbors=settings.n_neighbors,
        n_anchors=settings.n_anchors,
        n_starts=settings.n_starts,
        ridge=settings.ridge,
        max_iter=settings.max_iter,
        whitened=settings.whiten,
    )
    return held, problem
