"""How strongly each latent moves each observed coordinate, and the order and signs that follow from it."""

from collections.abc import Iterable

import torch
from torch import Tensor

from dsreg.core.products import product


def summarise(blocks: Iterable[Tensor], axes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The RMS along the axes, the RMS before it and the mean after it, each (d, p), of (b, p, d) Jacobians."""
    total, count = axes.new_zeros((), dtype=torch.float32), 0
    for block in blocks:
        rotated = product(block, axes.T.to(block))
        total = total + torch.stack([rotated.square().sum(0), block.square().sum(0), rotated.sum(0)])
        count += len(block)
    after, before, slopes = total.mT / count
    return after.sqrt(), before.sqrt(), slopes


def order_and_signs(footprints: Tensor, slopes: Tensor) -> tuple[Tensor, Tensor]:
    """Latents go by where in x their footprint is centred, and each raises the coordinate that it moves most."""
    weights = footprints.double() ** 4
    centres = weights @ torch.arange(weights.shape[1]).to(weights) / weights.sum(1)
    # Cubes follow the largest slope without flipping when another overtakes it by a rounding error.
    return centres.argsort(stable=True), torch.where((slopes**3).sum(1) < 0, -1.0, 1.0).to(weights)
