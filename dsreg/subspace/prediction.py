"""How much of a target some directions explain, on rows that were held out."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import torch
from torch import Tensor

from dsreg.core.products import product
from dsreg.jacobians.neighbours import nearest
from dsreg.jacobians.polynomial import Polynomial, least_squares

MAX_TERMS = 330  # a cubic in 10 directions, or a quadratic in 24
N_PROBES, N_TWINS = 1024, 4
ROUNDING = 1e-5  # the share of a variance that a regression in float32 cannot resolve


class Left(NamedTuple):
    """The shares of a target's variance that are left unexplained."""

    by_curves: float
    by_lines: float

    @property
    def redundancy(self) -> float:
        """Of what a linear map leaves, the share that curves explain."""
        return (self.by_lines - self.by_curves) / (self.by_lines + ROUNDING)


def most_directions(n: int) -> int:
    """How many directions n rows can judge: half of them fit a quadratic, at three rows for each term."""
    return sum(comb(k + 2, 2) <= min(MAX_TERMS, n / 6) for k in range(1, MAX_TERMS))


def unexplained(targets: Sequence[Tensor], y: Tensor) -> list[Left]:
    """Predict each (m, q) target in the second half of the rows from y (m, k), having seen the first half.

    The prediction is a quadratic in y, plus its errors at the nearest rows, which follow curves of any shape.
    """
    seen, unseen = y.tensor_split(2)
    probes = torch.arange(len(seen), len(y), -(-len(unseen) // N_PROBES), device=y.device)
    twins = nearest(seen, y[probes], N_TWINS)
    model, linear = Polynomial(y.shape[1], 2, y.device), slice(y.shape[1] + 1)
    known = model.terms(seen)
    asked = model.terms(y[probes].clamp(seen.amin(0), seen.amax(0)))  # a polynomial strays beyond what it has seen
    gram, shares = product(known, known.T), []
    for target in targets:
        truth, moments = target[probes], product(known, target[: len(seen)])
        coefficients = least_squares(gram, moments)
        errors = truth - asked.T @ coefficients
        nearby = (target[: len(seen)] - product(known.T, coefficients))[twins].mean(1)
        errors -= ((errors * nearby).sum() / nearby.square().sum()).nan_to_num(0).clamp(0, 1) * nearby
        straight = truth - asked[linear].T @ least_squares(gram[linear, linear], moments[linear])
        shares.append(Left(*((part.square().sum() / truth.square().sum()).item() for part in (errors, straight))))
    return shares
