"""The paper's Jacobians: ridge regressions of x on h over each anchor's nearest neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from dsreg.core.arrays import spans
from dsreg.core.products import product
from dsreg.inputs.settings import N_ANCHORS, RIDGE, default_neighbours

N_PROBES = 2048  # rows that are compared with their nearest in the other half


def nearest(h: Tensor, points: Tensor, k: int, own: Tensor | None = None) -> Tensor:
    """(m, k) rows of h nearest to each point, leaving out the row `own[a]` for point a."""
    half_norms = torch.linalg.vector_norm(h, dim=1).square_().mul_(0.5)
    found = []
    for span in spans(len(points), len(h), at_least=64):
        distances = product(-points[span], h.T).add_(half_norms)
        if own is not None:
            distances.scatter_(1, own[span, None], torch.inf)
        found.append(distances.topk(k, largest=False, sorted=False).indices)
    return torch.cat(found)


def across_halves(h: Tensor, rows: Tensor) -> Tensor:
    """For rows of the first half of h, the nearest row of the second."""
    first, second = h.tensor_split(2)
    return len(first) + nearest(second, first[rows], 1)[:, 0]


def gather(data: Tensor, rows: Tensor) -> Tensor:
    """data[rows] for (m, k) row numbers; index_select copies whole rows, which is several times faster."""
    return data.index_select(0, rows.flatten()).view(*rows.shape, -1)


def ridge_factors(differences: Tensor, ridge: float) -> Tensor:
    """P = ΔH(ΔHᵀΔH + λI)⁻¹ for (m, k, d) differences."""
    gram = product(differences.mT, differences)
    gram.diagonal(dim1=1, dim2=2).add_(ridge)
    return product(differences, torch.linalg.inv(gram))


@dataclass(frozen=True)
class Neighbourhoods:
    """The Jacobians B_a = ΔX_aᵀP_a in factored form, which is smaller than B by p/k."""

    x: Tensor  # (n, p)
    anchors: Tensor  # (m,)
    neighbours: Tensor  # (m, k)
    factors: Tensor  # (m, k, d)

    @property
    def shape(self) -> tuple[int, int, int]:
        """(m, p, d)"""
        return len(self.anchors), self.x.shape[1], self.factors.shape[2]

    def blocks(self) -> Iterator[tuple[Tensor, Tensor]]:
        """(ΔX, P) for a few anchors at a time: (b, k, p) and (b, k, d)."""
        m, p, d = self.shape
        for span in spans(m, p * max(d, self.neighbours.shape[1])):
            yield gather(self.x, self.neighbours[span]).sub_(self.x[self.anchors[span], None]), self.factors[span]

    def jacobians(self) -> Tensor:
        """All B_a, (m, p, d)."""
        out, filled = self.x.new_empty(self.shape), 0
        for differences, factors in self.blocks():
            out[filled : filled + len(factors)] = product(differences.mT, factors)
            filled += len(factors)
        return out


def find_neighbourhoods(
    h: Tensor,
    x: Tensor,
    generator: torch.Generator,
    n_anchors: int | None = None,
    n_neighbors: int | None = None,
    ridge: float = RIDGE,
) -> Neighbourhoods:
    """Factors of ∂x/∂h at anchors drawn from all rows. h is (n, d) and x is (n, p), both float32."""
    n, d = h.shape
    k = n_neighbors or default_neighbours(d)
    anchors = torch.randperm(n, generator=generator)[: n_anchors or N_ANCHORS].to(h.device)
    neighbours = nearest(h, h[anchors], k, own=anchors)
    factors = h.new_empty(len(anchors), k, d)
    for span in spans(len(anchors), k * d):
        factors[span] = ridge_factors(gather(h, neighbours[span]).sub_(h[anchors[span], None]), ridge)
    return Neighbourhoods(x, anchors, neighbours, factors)
