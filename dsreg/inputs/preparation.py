"""From the user's arrays to a checked `Problem`, streaming over whatever does not have to be held."""

from math import prod
from typing import TYPE_CHECKING

import torch
from sklearn.utils import check_random_state
from torch import Tensor

from dsreg.core import limits
from dsreg.core.arrays import Array
from dsreg.inputs.observations import Observations, pooled_shape, read_observations
from dsreg.inputs.problem import Problem
from dsreg.inputs.whitening import Whitening, fit_whitening
from dsreg.jacobians.neighbours import N_ANCHORS, default_neighbours, distinct_rows

if TYPE_CHECKING:
    from dsreg.estimator import DSReg

_MAX_BLOCKS, _MIN_BLOCK = 32, 128


def _deal(rows: Tensor) -> Tensor:
    """Reorder in place so that the two halves hold alternate blocks of rows.

    In a recording each half then covers all of it, and few rows have a neighbour in time in the other half.
    """
    per_half = 2 * max(1, min(_MAX_BLOCKS, len(rows) // _MIN_BLOCK) // 4)
    size, middle = len(rows) // (2 * per_half), -(-len(rows) // 2)
    for start in range(0, per_half * size, 2 * size):
        odd, even = rows[start + size : start + 2 * size], rows[middle + start : middle + start + size]
        held = odd.clone()
        odd.copy_(even)
        even.copy_(held)
    return rows


def prepare(model: DSReg, h: Array, x: Array, h_next: Array | None = None) -> tuple[Whitening, Observations, Problem]:
    limits.check_shapes(h, x, h_next)
    n, d = h.shape
    k = model.n_neighbors or default_neighbours(d)
    needed = k + 1 if model.method == "paper" else 2 * (k + 1)  # the diagnostics fit each half
    limits.check_rows(n, d, k, needed)
    if model.method == "paper":
        limits.check_factors(min(n, model.n_anchors or N_ANCHORS), k, d)
    n_held = limits.rows_to_hold(n, d, prod(pooled_shape(x, model.pool)), needed)
    device = limits.usable_device(model.device or (h.device if isinstance(h, Tensor) else "cpu"))
    generator = torch.Generator().manual_seed(int(check_random_state(model.random_state).randint(2**31 - 1)))

    whitening = fit_whitening(h, model.whiten, device)
    if (model.n_components or 0) > len(whitening.matrix):
        raise ValueError(f"n_components={model.n_components}, but h varies in {len(whitening.matrix)} directions")
    keep = distinct_rows(h, device)
    limits.check_rows(int(keep.sum()), d, k, needed, "distinct rows")
    if keep.sum() > n_held:
        distinct = keep.nonzero()[:, 0]
        keep[distinct[torch.randperm(len(distinct), generator=generator)[n_held:]]] = False
    observations = read_observations(x, keep, model.pool, model.verbose)
    problem = Problem(
        h=_deal(whitening.normalised(h, "h", keep)),
        x=_deal(observations.values),
        units=(observations.scale / observations.scale.square().mean().sqrt()).float(),
        h_next=None if h_next is None else _deal(whitening.normalised(h_next, "h_next", keep)),
        generator=generator,
        n_neighbors=model.n_neighbors,
        n_anchors=model.n_anchors,
        n_starts=model.n_starts,
        ridge=model.ridge,
        max_iter=model.max_iter,
    )
    return whitening, observations, problem
