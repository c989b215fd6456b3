"""LeJEPA's loss: alignment of consecutive embeddings, and SIGReg to keep them Gaussian."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn


class _EmpiricalCharacteristic(torch.autograd.Function):
    """Means of cos(hW) and sin(hW) over the rows of each view.

    Each is the other's derivative, so the backward pass is two thin products and evaluates neither again.
    """

    @staticmethod
    def forward(ctx: Any, h: Tensor, frequencies: Tensor) -> tuple[Tensor, Tensor]:
        angles = h @ frequencies
        cos = angles.cos()
        sin = angles.sin_()
        ctx.save_for_backward(cos, sin, frequencies)
        return cos.mean(1), sin.mean(1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        d_cos, d_sin = gradients
        cos, sin, frequencies = ctx.saved_tensors
        gradient = cos @ (d_sin[..., None] * frequencies.T) - sin @ (d_cos[..., None] * frequencies.T)
        return gradient / cos.shape[1], None


def sigreg(h: Tensor, directions: Tensor, knots: int) -> Tensor:
    """The Epps–Pulley statistic of h (views, n, d) against N(0, 1), averaged over views and unit directions (d, s).

    The integral over [−3, 3] is the trapezoid rule on `knots` points of [0, 3], doubled. It is near 1 for Gaussian h.
    """
    spacing = 3 / (knots - 1)
    t = spacing * torch.arange(1, knots, device=h.device, dtype=h.dtype)  # the integrand is zero at t = 0
    gaussian = torch.exp(-(t**2) / 2)
    weights = 2 * spacing * gaussian
    weights[-1] /= 2
    cos, sin = _EmpiricalCharacteristic.apply(h, (directions[..., None] * t).flatten(1))
    error = (cos.view(-1, len(t)) - gaussian).square() + sin.view(-1, len(t)).square()
    return h.shape[1] * (error @ weights).mean()


def alignment(h: Tensor) -> Tensor:
    """The mean squared distance of each entry of h (views, n, d) from its mean over the views."""
    return (h - h.mean(0)).square().mean()


@dataclass(frozen=True)
class LeJEPA:
    """`weight` · SIGReg + (1 − `weight`) · alignment, on fresh random slices at each step."""

    weight: float = 0.01
    slices: int = 64
    knots: int = 9

    def __call__(self, network: nn.Module, x: Tensor, generator: torch.Generator) -> dict[str, Tensor]:
        h = network(x).float().unflatten(0, (2, -1))
        directions = nn.functional.normalize(torch.randn(h.shape[-1], self.slices, generator=generator), dim=0)
        with torch.autocast(h.device.type, enabled=False):
            gaussianity, distance = sigreg(h, directions.to(h.device), self.knots), alignment(h)
        loss = self.weight * gaussianity + (1 - self.weight) * distance
        return {"loss": loss, "sigreg": gaussianity, "alignment": distance}
