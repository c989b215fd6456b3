"""A world whose rows mix their parents non-additively. It was written after method="auto" was fixed, as its test."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, stream


class InteractingWorld(GaussianWorld):
    """x_r = softplus(a·z + α) · tanh(b·z + β) + ½ sin(c·z) (e·z), where a, b, c, e are random on the row's parents."""

    def __init__(
        self,
        seed: int,
        mask: Callable[[int, torch.Generator], Tensor],
        n_latents: int,
        rho: float | Sequence[float] = 0.95,
    ) -> None:
        super().__init__(seed, n_latents, rho)
        generator = stream(seed, "world")
        self.mask = mask(n_latents, generator)
        directions = torch.randn(4, *self.mask.shape, generator=generator) * self.mask
        self.directions = torch.nn.functional.normalize(directions, dim=2)
        self.offsets = 0.5 * torch.randn(2, 1, len(self.mask), generator=generator)

    def observe(self, z: Tensor) -> Tensor:
        a, b, c, e = z @ self.directions.mT
        return torch.nn.functional.softplus(a + self.offsets[0]) * (b + self.offsets[1]).tanh() + 0.5 * c.sin() * e
