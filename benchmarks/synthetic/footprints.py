"""Worlds whose Jacobian has exactly the support of a footprint mask."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, stream
from dsreg.core.arrays import spans


class FootprintWorld(GaussianWorld):
    """x_r = Σ_j w_rj [(1 − γ) z_j + γ f_rj(z_j)], over the parents j of row r, with f(z) = z/2 + sin(ωz + φ).

    Each entry of the mask draws its own |w| in [0.5, 1.5], sign, ω in [0.8, 1.6] and φ. At γ = 0 every row is
    linear, which breaks the no-cancellation assumption. `repeats` stacks copies of the mask, each with new draws.
    """

    def __init__(
        self,
        seed: int,
        mask: Callable[[int, torch.Generator], Tensor],
        n_latents: int,
        gamma: float = 1.0,
        rho: float | Sequence[float] = 0.95,
        repeats: int = 1,
    ) -> None:
        super().__init__(seed, n_latents, rho)
        generator = stream(seed, "world")
        self.mask = mask(n_latents, generator).repeat(repeats, 1)
        self.gamma = gamma
        self.rows, self.parents = self.mask.nonzero().T
        size, sign, frequency, phase = torch.rand(4, len(self.rows), generator=generator)
        self.weight = (0.5 + size) * torch.where(sign < 0.5, -1, 1)
        self.frequency, self.phase = 0.8 + 0.8 * frequency, 2 * torch.pi * phase

    def observe(self, z: Tensor) -> Tensor:
        x = z.new_empty(len(z), len(self.mask))
        weight, frequency, phase = self.weight[:, None], self.frequency[:, None], self.phase[:, None]
        for span in spans(len(z), len(self.rows), at_least=16):
            inputs = z[span].T.contiguous().index_select(0, self.parents)
            terms = phase.addcmul(inputs, frequency).sin_().mul_(self.gamma).add_(inputs, alpha=1 - self.gamma / 2)
            x[span] = terms.new_zeros(len(self.mask), terms.shape[1]).index_add_(0, self.rows, terms.mul_(weight)).T
        return x

    def jacobians(self, z: Tensor) -> Tensor:
        wave = self.frequency * (self.frequency * z[:, self.parents] + self.phase).cos()
        jacobians = z.new_zeros(len(z), *self.mask.shape)
        jacobians[:, self.rows, self.parents] = self.weight * (1 - self.gamma / 2 + self.gamma * wave)
        return jacobians
