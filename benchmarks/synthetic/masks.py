"""Footprint masks: (p, d) booleans, true where latent j moves observed coordinate r."""

import torch
from torch import Tensor


def _windows(d: int, width: int) -> Tensor:
    """2d rows in a circle; latent j moves `width` of them from row 2j on."""
    return (torch.arange(2 * d)[:, None] - 2 * torch.arange(d)) % (2 * d) < width


def banded(d: int, generator: torch.Generator) -> Tensor:
    """The scaling study's world: each of 2d rows reads two adjacent latents."""
    return _windows(d, 4)


def diverse(d: int, generator: torch.Generator) -> Tensor:
    """Each latent has one row of its own and shares two with its neighbours in a random circle."""
    order = torch.randperm(d, generator=generator)
    own = torch.eye(d, dtype=torch.bool)
    return torch.cat([own, (own | own.roll(1, 1))[:, order]])


def nested(d: int, generator: torch.Generator) -> Tensor:
    """One global latent, which moves every row, over diverse local ones. It has two rows of its own."""
    local = torch.cat([diverse(d - 1, generator), torch.zeros(2, d - 1, dtype=torch.bool)])
    return torch.cat([torch.ones(2 * d, 1, dtype=torch.bool), local], 1)


def nested_banded(d: int, generator: torch.Generator) -> Tensor:
    """One global latent over banded local ones. No latent has a row of its own."""
    return torch.cat([torch.ones(2 * d - 2, 1, dtype=torch.bool), banded(d - 1, generator)], 1)


def identical(d: int, generator: torch.Generator) -> Tensor:
    """Latents 2i and 2i + 1 move the same four rows, and no other latent does."""
    if d % 2:
        raise ValueError(f"Paired footprints need an even number of latents, not {d}")
    return torch.arange(2 * d)[:, None] // 4 == torch.arange(d) // 2


def minimal(d: int, generator: torch.Generator) -> Tensor:
    """As `identical`, but the second latent of each pair lacks one of the four rows."""
    mask = identical(d, generator)
    mask[torch.arange(0, 2 * d, 4), torch.arange(1, d, 2)] = False
    return mask


def chain(d: int, generator: torch.Generator) -> Tensor:
    """Latent j moves rows 2j and up, so each footprint contains the next."""
    return torch.arange(2 * d)[:, None] >= 2 * torch.arange(d)


def random_overlap(d: int, generator: torch.Generator) -> Tensor:
    """Each of 2d rows reads one latent in turn and one other at random."""
    rows = torch.arange(2 * d)
    mask = torch.zeros(2 * d, d, dtype=torch.bool)
    mask[rows, rows // 2] = True
    mask[rows, (rows // 2 + torch.randint(1, d, (2 * d,), generator=generator)) % d] = True
    return mask
