"""Picking directions one after another: each is the smoothest of what the earlier ones leave unexplained.

A JEPA's spare outputs learn curves of its factors. A curve is rougher than its factor, and follows from it.
"""

from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor

from dsreg.core.products import product
from dsreg.core.thresholds import NEGLIGIBLE, REDUNDANT
from dsreg.jacobians.polynomial import Polynomial, degree_for, least_squares
from dsreg.subspace.candidates import Candidates
from dsreg.subspace.prediction import MAX_TERMS, most_directions, unexplained

_RUNNERS_UP = 3  # the search ends after this many picks in a row that explain nothing


@dataclass(frozen=True)
class Picks:
    rows: Tensor  # (j, c) orthonormal weights on the candidates, in float64
    shares: list[tuple[float, float]]  # of h and of x, that each adds on held-out rows
    wide_from: int | None  # the first count at which h is seen to hold curves of the picks
    cut_short: bool  # whether the budget ended the search while picks still gained

    @property
    def gains(self) -> list[float]:
        """Unless h holds curves, a pick explains no more of it than its own variance, as noise would. So x decides."""
        return [fmean(both) if self.wide_from else both[1] for both in self.shares]

    def explain_h(self, count: int) -> bool:
        """Whether the first `count` leave so little of h that predicting it better is a guide to the factors."""
        return 1 - sum(of_h for of_h, _ in self.shares[:count]) < REDUNDANT


def _novelty(values: Tensor, y: Tensor) -> Tensor:
    """(c, c) the covariance of the candidates that a polynomial in y (m, k) does not explain."""
    n, k = y.shape
    terms = Polynomial(k, degree_for(n, k, MAX_TERMS) or 2, y.device).terms(y)
    moments = product(terms, values)
    explained = moments.T @ least_squares(product(terms, terms.T), moments) / n
    return torch.eye(len(explained), device=values.device).double() - explained


def effect(values: Tensor, x: Tensor) -> float:
    """The largest share of a column of x that a cubic in one direction explains, less what chance would."""
    curves = torch.linalg.qr(torch.linalg.vander(values, N=4)).Q[:, 1:]
    return ((curves.T @ x).square().sum(0).max().item() - curves.shape[1]) / len(x)


def pick_directions(candidates: Candidates) -> Picks:
    """A direction that moves nothing in x is passed over, however smooth: a trial's number is no factor."""
    values, (n, c) = candidates.values, candidates.values.shape
    scale, most = candidates.roughness.rsqrt(), most_directions(n)
    free = novelty = torch.eye(c, dtype=torch.float64, device=values.device)  # `free` projects out those tried
    rows, shares, wide_from = free[:0], [], None
    left_h, left_x, idle = 1.0, 1.0, 0
    for _ in range(min(c, 2 * most)):
        if len(rows) == most or idle == _RUNNERS_UP:
            break
        best = torch.linalg.eigh(scale[:, None] * (free @ novelty @ free) * scale).eigenvectors[:, -1]
        direction = torch.nn.functional.normalize(free @ (scale * best), dim=0)
        free = free - torch.outer(direction, direction)
        tried = torch.cat([rows, direction[None]])
        y = values @ tried.T.float()
        of_h, of_x = unexplained(candidates.targets, y)
        if left_x - of_x.by_curves < NEGLIGIBLE and effect(y[:, -1], candidates.x) < NEGLIGIBLE:
            idle += bool(shares)
            continue
        shares.append((max(0, left_h - of_h.by_curves), max(0, left_x - of_x.by_curves)))
        left_h, left_x = min(left_h, of_h.by_curves), min(left_x, of_x.by_curves)
        rows, novelty, idle = tried, _novelty(values, y), idle + 1 if fmean(shares[-1]) < NEGLIGIBLE else 0
        if not wide_from and len(rows) < c and of_h.redundancy >= REDUNDANT:
            wide_from = len(rows)
    return Picks(rows, shares, wide_from, len(rows) == most < c and not idle)
