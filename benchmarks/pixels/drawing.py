"""What the pixel worlds share."""

import colorsys

import torch
from torch import Tensor

SIZE = 64  # pixels along each side of a frame


def hues(n: int) -> Tensor:
    """(n, 3) fully saturated colours in [0, 1], evenly spaced round the colour wheel from red."""
    return torch.tensor([colorsys.hsv_to_rgb(i / n, 1, 1) for i in range(n)])


def pixel_centres(n: int = SIZE) -> Tensor:
    return torch.arange(n) + 0.5


def to_bytes(intensity: Tensor) -> Tensor:
    return (255 * intensity).round_().clamp_(0, 255).to(torch.uint8)
