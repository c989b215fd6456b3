"""The rows that a fit holds. They alone set the whitening."""

from dataclasses import dataclass

import torch
from torch import Tensor

from dsreg.core.arrays import Array
from dsreg.inputs.observations import Observations
from dsreg.inputs.settings import Settings
from dsreg.inputs.strays import idle, outliers, sketch
from dsreg.inputs.whitening import Whitening, fit_whitening

_ROUNDS = 6  # stray rows distort the whitening, and so can hide others


@dataclass(frozen=True)
class Held:
    whitening: Whitening
    h: Tensor  # (rows held, d), normalised
    observations: Observations  # of the same rows
    outliers: Tensor  # (n,) mask of the user's rows
    n_idle: int


def hold(h: Array, observations: Observations, keep: Tensor, settings: Settings) -> Held:
    """Of the rows in the (n,) mask `keep`, which `observations` holds, all but those that auto takes for strays."""
    wild, n_idle = torch.zeros_like(keep), 0
    for round_ in range(_ROUNDS):
        whitening = fit_whitening(h, settings.whiten, keep.device, keep)
        white = whitening.normalised(h, "h", keep)
        # With hardly more rows than directions, every row is far from the others.
        if settings.method == "paper" or len(white) < 2 * white.shape[1] or round_ == _ROUNDS - 1:
            break
        x = sketch(observations.values, observations.weights)
        if (stray := outliers(white, x)).any():
            wild[keep] = stray
        elif (stray := idle(white, x)).any():
            n_idle += int(stray.sum())
        else:
            break
        keep, observations = keep.masked_scatter(keep, ~stray), observations.of_rows(~stray)
    return Held(whitening, white, observations, wild, n_idle)
