"""The paper's own two pixel worlds: eight coloured patches, and eight objects on lanes."""

import functools
import math

import torch
from torch import Tensor
from torch.special import ndtr, ndtri

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.pixels.drawing import SIZE, hues, pixel_centres, to_bytes
from dsreg.benchmarks.world import GaussianWorld, Split, stream

N_LATENTS = 8
LEVELS = 512  # a latent is drawn to within 1/LEVELS of its range
PATCH = 12
PATCH_CORNERS = [(top, left) for top in (5, 26, 47) for left in (5, 26, 47) if (top, left) != (26, 26)]
LANE = SIZE // N_LATENTS
OBJECT_RADIUS = 3.0
EPISODES, EPISODE_LENGTH = 64, 32
ACTION_SHARE = 0.8  # of the variance of a step's innovation; the rest is noise
LINKS = {"sigmoid": torch.sigmoid, "linear": lambda z: (0.5 + z / 8).clamp(0, 1)}


class SceneWorld(GaussianWorld, Actuated):
    """Eight latents, each an intensity or a position. Training data may be unbalanced; the test split never is.

    `link` maps a latent onto that range. An encoder keeps some of a sigmoid's shape, so its embedding is not quite
    Gaussian, and FastICA can use that. The linear link spans ±4 standard deviations, and leaves it nothing.
    `imbalance` gives every second latent a long tail: its quantile u in the balanced world gets a density
    ∝ imbalance^(−u), so that its highest values are `imbalance` times rarer than its lowest.
    `correlation` makes latents 2i and 2i + 1 co-vary.

    In episodes, each latent has an action a ~ N(0, 1) that supplies part of η, so that steps look as they do in
    balanced training.
    """

    def __init__(
        self, seed: int, rho: float = 0.95, imbalance: float = 1.0, correlation: float = 0.0, link: str = "sigmoid"
    ) -> None:
        super().__init__(seed, N_LATENTS, rho)
        if link not in LINKS:
            raise ValueError(f"benchmark.link is {link!r}; choose one of {', '.join(LINKS)}")
        self.link = LINKS[link]
        if imbalance < 1:
            raise ValueError(f"benchmark.imbalance is {imbalance}; it must be at least 1, which is balanced")
        if not -1 < correlation < 1:
            raise ValueError(f"benchmark.correlation is {correlation}; it must lie strictly between -1 and 1")
        self.decay = math.log(imbalance)
        pair = torch.tensor([[1, correlation], [0, math.sqrt(1 - correlation**2)]])
        self.mixing = torch.block_diag(*[pair] * (N_LATENTS // 2))

    def training_latents(self, n: int, generator: torch.Generator) -> Tensor:
        return self._unbalance(self.noise(n, generator))

    def successors(self, z: Tensor, generator: torch.Generator) -> Tensor:
        # The step is taken where the latents are Gaussian, which keeps the training distribution stationary.
        return self._unbalance(super().successors(self._balance(z), generator))

    def _unbalance(self, gaussian: Tensor) -> Tensor:
        z = gaussian @ self.mixing
        if self.decay:
            z[:, ::2] = ndtri(-torch.log1p(ndtr(z[:, ::2].double()) * math.expm1(-self.decay)) / self.decay)
        return z

    def _balance(self, z: Tensor) -> Tensor:
        z = z.clone()
        if self.decay:
            z[:, ::2] = ndtri(torch.expm1(-self.decay * ndtr(z[:, ::2].double())) / math.expm1(-self.decay))
        return z @ self.mixing.inverse()

    def episodes(self, fit: Split, test: Split) -> tuple[Split, Split]:
        return self._episodes(stream(self.seed, "training episodes")), self._episodes(
            stream(self.seed, "test episodes")
        )

    def execute(self, split: Split, rows: Tensor, plans: Tensor) -> Tensor:
        """Under the mean transition, so that a plan is not blamed for noise."""
        z = split.z[rows]
        for action in plans.unbind(1):
            z = self._step(z, action, torch.zeros_like(z))
        return z

    def altered(self, split: Split, rows: Tensor, z: Tensor) -> Split:
        return self.split(z)

    def _step(self, z: Tensor, action: Tensor, noise: Tensor) -> Tensor:
        innovation = math.sqrt(ACTION_SHARE) * action + math.sqrt(1 - ACTION_SHARE) * noise
        return self.rho * z + (1 - self.rho**2).sqrt() * innovation

    def _episodes(self, generator: torch.Generator) -> Split:
        actions = torch.randn(EPISODES, EPISODE_LENGTH, N_LATENTS, generator=generator)
        states = [self.noise(EPISODES, generator)]
        for action in actions.unbind(1)[:-1]:
            states.append(self._step(states[-1], action, self.noise(EPISODES, generator)))
        z = torch.stack(states, 1).flatten(0, 1)
        return Split(z, self.observe(z), actions.flatten(0, 1), torch.arange(len(z)) // EPISODE_LENGTH)

    def levels(self, z: Tensor) -> Tensor:
        return (self.link(z) * (LEVELS - 1)).round().long()


@functools.cache
def _patches() -> Tensor:
    """(latent, level, 1, PATCH, 3): one row of each patch at each intensity."""
    colours = to_bytes(hues(N_LATENTS)[:, None] * torch.linspace(0, 1, LEVELS)[:, None])
    return colours[:, :, None, None].repeat(1, 1, 1, PATCH, 1)


@functools.cache
def _lanes() -> Tensor:
    """(latent, level, LANE, SIZE, 3): each lane with its disc, antialiased, at each position."""
    centres = torch.linspace(LANE / 2, SIZE - LANE / 2, LEVELS)[:, None, None]
    distance = torch.hypot(pixel_centres() - centres, pixel_centres(LANE)[:, None] - LANE / 2)
    coverage = (OBJECT_RADIUS + 0.5 - distance).clamp(0, 1)
    return to_bytes(coverage[..., None] * hues(N_LATENTS)[:, None, None, None])


class VisualFactors(SceneWorld):
    """Each latent sets the intensity of one coloured patch."""

    def observe(self, z: Tensor) -> Tensor:
        frames = torch.zeros(len(z), SIZE, SIZE, 3, dtype=torch.uint8)
        for patch, level, (top, left) in zip(_patches(), self.levels(z).T, PATCH_CORNERS, strict=True):
            frames[:, top : top + PATCH, left : left + PATCH] = patch.index_select(0, level)
        return frames


class ObjectScenes(SceneWorld):
    """Each latent moves one coloured disc along its own horizontal lane."""

    def observe(self, z: Tensor) -> Tensor:
        rows = self.levels(z) + LEVELS * torch.arange(N_LATENTS)
        return _lanes().flatten(0, 1).index_select(0, rows.flatten()).view(len(z), SIZE, SIZE, 3)
