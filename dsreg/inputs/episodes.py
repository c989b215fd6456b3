"""The user's rows in time order: which row follows which, and under what action."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from dsreg.core.arrays import Array, as_array, as_tensor, require_finite
from dsreg.inputs.strays import far
from dsreg.inputs.whitening import Whitening

MAX_DISCRETE_ACTIONS = 1024
_RUN = 128  # rows of a long recording are held in runs of this length, so that each keeps its successors


@dataclass(frozen=True)
class Recording:
    """Rows of the embedding in time order, repeats included, in the coordinates of `Problem.h`.

    It is held apart from the problem's own rows, so that thinning or reordering those never breaks a pair.
    """

    h: Tensor  # (m, d)
    stretches: Tensor  # (m,) rises by one at each reset, and wherever rows were left out
    actions: Tensor | None = None  # (m, a): leads from row i to row i + 1; 0 at the end of an episode

    def starts(self, lag: int = 1) -> Tensor:
        """The rows from which `lag` steps stay within one stretch."""
        return (self.stretches[lag:] == self.stretches[:-lag]).nonzero()[:, 0]

    def steps(self, lag: int = 1) -> Tensor:
        """(pairs, d): the change of h from each of those rows, in time order."""
        starts = self.starts(lag)
        return self.h.index_select(0, starts + lag).sub_(self.h.index_select(0, starts))

    def without_outliers(self) -> Recording:
        """Successors, and the rows of a long recording that the fit does not hold, are checked nowhere else."""
        wild = far(torch.linalg.vector_norm(self.h, dim=1).square())
        actions = None if self.actions is None else self.actions[~wild]
        return Recording(self.h[~wild], (self.stretches + wild.cumsum(0))[~wild], actions) if wild.any() else self

    def within(self, basis: Tensor) -> Recording:
        return replace(self, h=self.h @ basis.T.to(self.h))


def find_resets(episodes: Array, n: int) -> Tensor:
    """(n,) bool: whether each row starts an episode. An id that comes back after another starts a new one."""
    ids = np.asarray(episodes.cpu() if isinstance(episodes, Tensor) else episodes)
    if ids.shape not in ((n,), (n, 1)):
        raise ValueError(
            f"episodes has shape {ids.shape} and h has {n} rows; give each row's episode id. "
            "From lengths, that is np.repeat(np.arange(len(lengths)), lengths)"
        )
    ids = ids.reshape(n)
    if (missing := np.flatnonzero(ids != ids)).size:
        raise ValueError(f"episodes has NaN at row {missing[0]} (counted from 0); give each row's episode id")
    resets = np.r_[True, ids[1:] != ids[:-1]]
    if resets.all():
        raise ValueError(
            "episodes changes at every row, so no row has a successor; give episode ids, not frame numbers, "
            "with the rows in time order"
        )
    return torch.from_numpy(resets)


def read_actions(actions: Array, resets: Tensor) -> Tensor:
    """(n, a) float32. One column of whole numbers names discrete actions, and each gets a column."""
    data = as_array(actions, "actions")
    if not data.shape or data.shape[0] != len(resets):
        raise ValueError(
            f"actions has shape {tuple(data.shape)} and h has {len(resets)} rows; give the action taken from each "
            "row. The one at an episode's last row is not read"
        )
    values = as_tensor(data[:], "actions").cpu().reshape(len(resets), -1)
    if values.shape[1] == 1 and not values.is_floating_point():
        names, codes = values[:, 0].long().unique(return_inverse=True)
        if len(names) > MAX_DISCRETE_ACTIONS:
            raise ValueError(
                f"actions has {len(names)} different whole numbers, past the limit of {MAX_DISCRETE_ACTIONS} discrete "
                "actions; if they are amounts, give them as floats"
            )
        values = torch.eye(len(names))[codes]
    values = values.float().masked_fill(resets.roll(-1)[:, None], 0)  # some logs hold NaN where nothing follows
    require_finite(values, "actions")
    return values


def read_recording(
    h: Array,
    h_next: Array | None,
    episodes: Array | None,
    actions: Array | None,
    whitening: Whitening,
    usable: Tensor,
    limit: int,
    generator: torch.Generator,
) -> Recording | None:
    """About `limit` rows at most, of those in the (n,) mask `usable`. None if the user gave no order in time.

    With `h_next`, each row and its successor are a stretch of two.
    """
    if episodes is not None and h_next is not None:
        raise ValueError("episodes and h_next both say which row follows which; give one of them")
    if episodes is None and actions is not None:
        raise ValueError("actions need episodes, which say where the rows are in time order; give both")
    if episodes is None and h_next is None:
        return None
    n, device = len(usable), usable.device
    runs = torch.randperm(-(-n // _RUN), generator=generator)[: -(-limit // _RUN)] if n > limit else None
    keep = usable if runs is None else usable & torch.isin(torch.arange(n) // _RUN, runs).to(device)
    rows = whitening.normalised(h, "h", keep)
    if h_next is not None:
        both = torch.stack([rows, whitening.normalised(h_next, "h_next", keep)], 1).flatten(0, 1)
        return Recording(both, torch.arange(len(both), device=device) // 2)
    resets = find_resets(episodes, n)
    moves = None if actions is None else read_actions(actions, resets).to(device)[keep]
    return Recording(rows, (resets.to(device) | ~keep.roll(1))[keep].cumsum(0), moves)
