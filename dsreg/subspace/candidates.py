"""What the search for the factors works on: the smoothest directions of h, and what they should explain."""

from dataclasses import dataclass
from math import isqrt

import torch
from torch import Tensor

from dsreg.core.products import cross, product
from dsreg.core.thresholds import SHRINKAGE
from dsreg.inputs.problem import Problem
from dsreg.subspace.roughness import across_neighbours, across_time

MAX_WIDTH = 512  # directions that are looked at: those that vary most, in h or with x
N_CANDIDATES = 192  # the smoothest of those
N_TARGETS = 48  # principal components of h, and as many of x
MAX_ROWS = 12_000


@dataclass(frozen=True)
class Candidates:
    """On an even sample of the problem's rows, so still in two halves."""

    directions: Tensor  # (c, d) float64 weights on h. Their values are uncorrelated, with unit variance
    roughness: Tensor  # (c,) float64, rising. It has no terms across directions
    values: Tensor  # (m, c)
    x: Tensor  # (m, p)
    targets: tuple[Tensor, Tensor]  # (m, ≤ N_TARGETS) each, of total variance 1: h as the encoder scaled it, and x
    slopes: Tensor  # (w, p) of x on all the directions that were looked at, of which the candidates are the first
    variances: Tensor  # (w,) rising: the share of h, as the encoder scaled it, on each principal axis
    shape: tuple[int, int]  # of the problem's h


def _span(factor: Tensor, count: int, generator: torch.Generator) -> Tensor:
    """(columns, count) orthonormal: near the leading right-singular directions, by two rounds of power iteration."""
    basis = torch.randn(factor.shape[1], count, generator=generator).to(factor)
    for _ in range(2):
        basis = torch.linalg.qr(cross(factor, product(factor, basis))).Q
    return basis


def _unit(matrix: Tensor) -> Tensor:
    return matrix / matrix.norm().clamp(min=torch.finfo(matrix.dtype).tiny)


def _evened(loadings: Tensor) -> Tensor:
    """A column of h in other units must not outweigh the rest, nor one that is nearly dead be lifted to them."""
    variances = loadings.square().sum(1, keepdim=True)
    return _unit(loadings / (variances + variances[variances > 0].median()).sqrt())


def find_candidates(problem: Problem, inverse: Tensor) -> Candidates:
    """`inverse` (columns, d) maps `problem.h` back to the encoder's columns, whose variances whitening hides."""
    h, generator = problem.h, problem.generator
    n, d = h.shape
    rows = slice(None, None, -(-n // MAX_ROWS))
    x, slopes = problem.x[rows], problem.covariances
    basis = torch.eye(d, dtype=torch.float64, device=h.device) if d <= MAX_WIDTH else None
    if basis is None:
        basis = _span(torch.cat([_evened(inverse).float(), _unit(slopes.T)]), MAX_WIDTH, generator).double()
        h = product(h, basis.float())
    # h is not white under whiten=False, nor exactly so on the rows that the problem holds.
    variances, axes = torch.linalg.eigh(cross(h, h).double() / n)
    deviations = variances.clamp(min=variances[-1] * torch.finfo(h.dtype).eps).sqrt()
    white = axes / deviations
    loadings = _evened(inverse @ basis @ (axes * deviations))
    strengths, components = torch.linalg.eigh(loadings.T @ loadings)
    strengths = strengths.clamp(min=strengths[-1] * torch.finfo(torch.float64).eps)

    h = h[rows]
    of_h = product(h, (white @ (components * strengths.sqrt())[:, -N_TARGETS:]).float())
    few = x[:: isqrt(len(x)) // 16 + 1]
    of_x = x if x.shape[1] <= N_TARGETS else product(x, _span(few, N_TARGETS, generator))
    targets = _unit(of_h) * len(h) ** 0.5, _unit(of_x) * len(h) ** 0.5
    if problem.recording is None:
        roughness = across_neighbours(h, torch.cat(targets, 1))
    else:
        roughness = across_time(problem.recording if d <= MAX_WIDTH else problem.recording.within(basis.T))
    roughness = components.T @ white.T @ roughness @ white @ components
    # Among many directions and few rows, some faint one is smooth by chance. Noise on the columns of h would undo it.
    noise = SHRINKAGE * (roughness.diagonal() @ strengths) / n
    rough, smoothest = torch.linalg.eigh(roughness + (noise / strengths).diag())
    directions = white @ components @ smoothest
    return Candidates(
        directions=(basis @ directions[:, :N_CANDIDATES]).T,
        roughness=rough[:N_CANDIDATES].clamp(min=torch.finfo(h.dtype).eps),
        values=product(h, directions[:, :N_CANDIDATES].float()),
        x=x,
        targets=targets,
        slopes=product((basis @ directions).T.float(), slopes),
        variances=strengths,
        shape=(n, d),
    )
