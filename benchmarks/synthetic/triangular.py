"""The world of Figure 3a, where each footprint contains the next."""

from collections.abc import Sequence

import torch
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, stream

HIDDEN = 16


class TriangularWorld(GaussianWorld):
    """x_j = z_j + strength · f_j(z_<j), where f_j is a tanh layer with N(0, 1/fan-in) weights and biases of sd 0.25."""

    def __init__(self, seed: int, n_latents: int, strength: float = 0.08, rho: float | Sequence[float] = 0.95) -> None:
        super().__init__(seed, n_latents, rho)
        generator, d = stream(seed, "world"), n_latents
        self.mask = torch.ones(d, d, dtype=torch.bool).tril()
        earlier = self.mask.tril(-1)
        fan_in = earlier.sum(1).clamp(min=1)
        self.inner = torch.randn(d, HIDDEN, d, generator=generator) * (earlier / fan_in[:, None].sqrt())[:, None]
        self.bias = 0.25 * torch.randn(d, HIDDEN, generator=generator)
        self.outer = strength * torch.randn(d, HIDDEN, generator=generator) / HIDDEN**0.5 * earlier.any(1)[:, None]

    def _hidden(self, z: Tensor) -> Tensor:
        return torch.addmm(self.bias.flatten(), z, self.inner.flatten(0, 1).T).tanh_().view(len(z), -1, HIDDEN)

    def observe(self, z: Tensor) -> Tensor:
        return z + (self._hidden(z) * self.outer).sum(2)

    def jacobians(self, z: Tensor) -> Tensor:
        slopes = (1 - self._hidden(z) ** 2) * self.outer
        return torch.eye(self.n_latents) + torch.einsum("nru,ruj->nrj", slopes, self.inner)
