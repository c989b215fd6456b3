"""The paper's Jacobians: ridge regressions of x on h over each anchor's nearest neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import torch
from torch import Tensor

from dsreg.core.arrays import Array, blocks, spans
from dsreg.core.products import product

N_ANCHORS = 512
RIDGE = 1e-3
_RUN = 128  # sampled columns come in runs, which are read from memory together


def default_neighbours(d: int) -> int:
    return max(32, ceil(1.5 * d))


def distinct_rows(h: Array, device: torch.device) -> Tensor:
    """Mask of the first occurrence of each row. Repeats would fill a neighbourhood with zero differences."""
    weights = torch.randint(2**62, (2 * h.shape[1],), generator=torch.Generator().manual_seed(0)).to(device)
    # Integer arithmetic wraps exactly, so equal rows hash alike wherever they stand.
    parts = []
    for _, block in blocks(h, "h", device):
        bits = (block if block.itemsize >= 4 else block.float()).flatten().view(torch.int32).view(len(block), -1)
        parts.append(bits.long().mul_(weights[: bits.shape[1]]).sum(1))
    keys, order = torch.cat(parts).sort(stable=True)
    first = torch.ones_like(keys, dtype=torch.bool)
    first[order[1:]] = keys[1:] != keys[:-1]
    return first


def nearest(h: Tensor, points: Tensor, k: int, ordered: bool = False, own: Tensor | None = None) -> Tensor:
    """(m, k) rows of h nearest to each point, leaving out the row `own[a]` for point a."""
    half_norms = torch.linalg.vector_norm(h, dim=1).square_().mul_(0.5)
    found = []
    for span in spans(len(points), len(h), at_least=64):
        distances = product(-points[span], h.T).add_(half_norms)
        if own is not None:
            distances.scatter_(1, own[span, None], torch.inf)
        found.append(distances.topk(k, largest=False, sorted=ordered).indices)
    return torch.cat(found)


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

    def sample(self, n_rows: int, generator: torch.Generator, n_groups: int) -> Tensor:
        """About `n_rows` stacked Jacobian rows, each uniform over (anchor, column), at a cost free of n, m, p."""
        m, p, _ = self.shape
        n_groups = min(n_groups, m)
        rows = []
        for a in torch.randperm(m, generator=generator)[:n_groups].tolist():
            starts = torch.randint(p, (ceil(n_rows / n_groups / _RUN), 1), generator=generator)
            columns = ((starts + torch.arange(_RUN)) % p).flatten().to(self.x.device)
            differences = self.x[self.neighbours[a, :, None], columns] - self.x[self.anchors[a], columns]
            rows.append(product(differences.T, self.factors[a]))
        return torch.cat(rows)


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
