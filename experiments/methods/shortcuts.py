"""Cheaper forms of the paper's method, from its Appendix C.2. It says that only subsampling works."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import torch
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.experiments.methods.estimated import paper, solved_by
from dsreg.experiments.stages import Evidence, Solution
from dsreg.solvers.criteria import Terms
from dsreg.solvers.lbfgs import Descent, lbfgs


@dataclass(frozen=True)
class Hutchinson:
    """The mean of ‖B_a Rᵀv‖² over anchors and random signs v, whose expectation is ‖B_a Rᵀ‖²_F. An `Objective`."""

    grams: Tensor  # (m, d, d) B_aᵀB_a
    signs: Tensor  # (m, q, d)

    def __call__(self, rotations: Tensor) -> Terms:
        signs = self.signs.flatten(0, 1)
        pulled = (self.signs @ rotations[:, None] @ self.grams).flatten(1, 2)
        halves = signs.T @ pulled @ rotations.mT / len(signs)
        return halves.diagonal(dim1=1, dim2=2).sum(1), 2 * halves, torch.ones_like(halves)


def frobenius_sketch(evidence: Evidence, n_probes: int) -> Solution:
    """The probes act on the latents' side. On the side of x the sketch is constant in R, and no step would be taken."""

    def solve(source: Any, starts: Tensor, generator: torch.Generator, max_iter: int) -> Descent:
        grams, (m, _, d) = source.jacobians.mT @ source.jacobians, source.shape
        signs = (2 * torch.randint(2, (m, n_probes, d), generator=generator) - 1).to(grams)
        return lbfgs(Hutchinson(grams / grams.sum(0).trace() * m, signs), starts, 1e-5, max_iter).best()

    return solved_by(evidence, solve)


def projected(evidence: Evidence, share: float) -> Solution:
    """The paper's method on `share` times as many Gaussian blends of all columns of x."""
    x = evidence.x.flatten(1).float()
    blends = torch.randn(x.shape[1], ceil(share * x.shape[1]), generator=stream(evidence.seed, "projection"))
    return paper(replace(evidence, x=x @ blends))


def subsampled(evidence: Evidence, share: float) -> Solution:
    """The paper's method on that share of the columns of x, drawn once."""
    x = evidence.x.flatten(1).float()
    kept = torch.randperm(x.shape[1], generator=stream(evidence.seed, "subsample"))[: ceil(share * x.shape[1])]
    return paper(replace(evidence, x=x[:, kept]))
