"""A few Jacobian rows that stand for all."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

Blocks = Callable[[], Iterable[Tensor]]  # the same (..., d) rows at each call


def thin_blocks(blocks: Blocks, n_rows: int, generator: torch.Generator) -> tuple[Tensor, float]:
    """`n_rows` rows of unit RMS, and the factor that makes their mean ℓ1 an unbiased estimate of that of all rows.

    |·| is homogeneous, so a row may be drawn in proportion to its norm and then normalised.
    """
    norms = torch.cat([torch.linalg.vector_norm(block, dim=-1).flatten() for block in blocks()])
    edges = norms.double().cumsum(0)
    strata = (torch.arange(n_rows) + torch.rand(n_rows, generator=generator, dtype=torch.float64)) / n_rows
    drawn = torch.searchsorted(edges, strata.to(edges) * edges[-1])
    parts, waiting = [], drawn
    for block in blocks():
        rows = block.flatten(0, -2)
        count = int(torch.searchsorted(waiting, len(rows)))
        parts.append(rows.index_select(0, waiting[:count]))
        waiting = waiting[count:] - len(rows)
    root = rows.shape[1] ** 0.5
    return torch.cat(parts).mul_(root / norms[drawn, None]), edges[-1].item() / len(norms) / root


def thin(rows: Tensor, n_rows: int, generator: torch.Generator) -> Tensor:
    """The same rows, from one tensor."""
    return thin_blocks(lambda: [rows], n_rows, generator)[0]
