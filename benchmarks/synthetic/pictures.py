"""Small images of latents, for worlds that are drawn by the hundred. Each function gives (n, SIDE, SIDE) values."""

import torch
from torch import Tensor

SIDE = 16
_PIXELS = (torch.arange(SIDE) + 0.5) / SIDE


def lamps(z: Tensor, radius: float) -> Tensor:
    """Each latent dims one of a ring of discs, whose light adds up where they overlap."""
    turn = 2 * torch.pi * torch.arange(z.shape[1])[:, None, None] / z.shape[1]
    distance = torch.hypot(_PIXELS[:, None] - 0.5 - 0.3 * turn.sin(), _PIXELS - 0.5 - 0.3 * turn.cos())
    return torch.einsum("nk,khw->nhw", z.sigmoid(), (distance < radius).float())


def lanes(z: Tensor, width: float) -> Tensor:
    """Each latent slides a spot along its own rows, which no polynomial in z follows."""
    spots = (-((_PIXELS - z.sigmoid()[..., None]) / width).square()).exp()
    return spots[:, torch.arange(SIDE) * z.shape[1] // SIDE]


def panel(readings: Tensor) -> Tensor:
    """Each of up to 64 readings lights tiles of 2 × 2 pixels, which saturate."""
    tiles = (readings / 2).sigmoid()[:, torch.arange(SIDE**2 // 4) * readings.shape[1] // (SIDE**2 // 4)]
    return tiles.view(-1, SIDE // 2, SIDE // 2).repeat_interleave(2, 1).repeat_interleave(2, 2)
