"""Our wide encoder, which is not LeJEPA: many slow features, then one direction for each latent.

With one output for each latent, LeJEPA settles on easy features, such as powers of position, and never finds a
subtle one. Spare outputs let it learn both, and the powers are then recognised and left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import scipy.linalg
import torch
from sklearn.preprocessing import PolynomialFeatures
from torch import Tensor, nn

from dsreg.benchmarks.world import stream
from dsreg.experiments.encoders.conv import ConvEncoder
from dsreg.experiments.encoders.training import Objective, Recipe
from dsreg.experiments.stages import Pairs


@dataclass(frozen=True)
class SlowFeatures:
    """`weight` · mean (h⁺ − h)² − log det Cov(h) / width: outputs that change slowly and are linearly independent."""

    weight: float = 10.0
    jitter: float = 1e-4

    def __call__(self, network: nn.Module, x: Tensor, generator: torch.Generator) -> dict[str, Tensor]:
        h = network(x).float()
        with torch.autocast(h.device.type, enabled=False):
            change = h.unflatten(0, (2, -1)).diff(dim=0).square().mean()
            volume = torch.logdet(h.T.cov() + self.jitter * torch.eye(h.shape[1], device=h.device)) / h.shape[1]
        return {"loss": self.weight * change - volume, "change": change, "log_volume": volume}


def pick_directions(h: Tensor, h_next: Tensor, count: int) -> Tensor:
    """(width, count) directions of h (n, width), chosen one after another without labels.

    Each has the least mean squared step for its variance that cubics of the earlier picks leave unexplained.
    """
    step = (h_next - h).double()
    step = step.T @ step / len(step)
    h = (h - h.mean(0)).double()
    picks, residual = h.new_empty(h.shape[1], 0), h
    for _ in range(count):
        direction = torch.from_numpy(scipy.linalg.eigh(residual.T.cov(), step)[1][:, -1:])
        picks = torch.cat([picks, direction / (h @ direction).std()], 1)
        cubics = torch.from_numpy(PolynomialFeatures(3).fit_transform((h @ picks).numpy()))
        residual = h - cubics @ torch.linalg.lstsq(cubics, h).solution
    return picks.float()


class SlowEncoder(ConvEncoder):
    """A `ConvEncoder` of `width` outputs, cut to `n_latents` by `pick_directions` on `pick_pairs` fresh pairs."""

    def __init__(
        self,
        seed: int,
        n_latents: int,
        shape: Sequence[int],
        objective: Objective,
        recipe: Recipe,
        convs: Sequence[Sequence[int]],
        moments: bool = False,
        hidden: int = 128,
        width: int = 64,
        pick_pairs: int = 16384,
    ) -> None:
        super().__init__(seed, n_latents, shape, objective, recipe, convs, moments, hidden, width)
        self.pick_pairs = pick_pairs
        self.directions = nn.Buffer(torch.zeros(width, n_latents))

    def conclude(self, pairs: Pairs) -> None:
        h, h_next = (ConvEncoder.encode(self, x) for x in pairs(self.pick_pairs, stream(self.seed, "directions")))
        self.directions.copy_(pick_directions(h, h_next, self.directions.shape[1]))

    def encode(self, x: Tensor) -> Tensor:
        return super().encode(x) @ self.directions
