"""What every world provides."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

# (kind, key, make) ↦ make(), or what it gave before for that key.
Cache = Callable[[str, Any, Callable[[], Any]], Any]


def stream(seed: int, purpose: str) -> torch.Generator:
    """A generator of its own for each (seed, purpose), so that one use of randomness never shifts another."""
    state = np.random.SeedSequence([seed, zlib.crc32(purpose.encode())]).generate_state(1)
    return torch.Generator().manual_seed(int(state[0]))


def standardisation(states: Tensor, names: Sequence[str], remedy: str) -> tuple[Tensor, Tensor]:
    """The mean and the standard deviation of each factor in (n, d) float64 states."""
    mean, sd = states.mean(0), states.std(0, correction=0)
    if (constant := sd <= 1e-9 * mean.abs()).any():
        raise ValueError(f"{names[int(constant.nonzero()[0])]} never changes in {len(states)} steps; {remedy}")
    return mean, sd


@dataclass(frozen=True)
class Split:
    """Samples of a world, one to a row."""

    z: Tensor  # (n, d) true latents, float32, standardised
    x: Tensor  # (n, p) float32 readings, or (n, H, W, C) uint8 frames
    actions: Tensor | None = None  # (n, a): leads from row i to row i + 1, if both have the same episode
    episode: Tensor | None = None  # (n,) the unbroken stretch of time that each row belongs to
    snapshot: Tensor | None = None  # (n, s) what a simulator needs to resume from each row
    h: Tensor | None = None  # (n, width) float32: an embedding that came with the data

    def unlabelled(self) -> Split:
        """What an encoder is given: `z` has no columns, and there is no snapshot."""
        return Split(torch.empty(len(self.x), 0), self.x, self.actions, self.episode, h=self.h)


class World(ABC):
    """A source of latents and the observations that they cause."""

    n_latents: int
    source = "ours"  # "official" or "stand-in" for a public data set; captions name it
    slow = False  # whether splits cost enough to be cached

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @property
    def factor_names(self) -> Sequence[str]:
        return [f"z{i}" for i in range(self.n_latents)]

    @abstractmethod
    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        """Disjoint samples: one to fit methods on and one to score them on."""

    def sample(self) -> Split:
        """A few rows, which show what the splits will hold."""
        return self.splits(64, 64)[0]


class GaussianWorld(World):
    """Latents z ~ N(0, I) with successors z⁺ = ρz + √(1 − ρ²)η, seen through x = g(z).

    `rho` is one number, or a list that is repeated along the latents.
    """

    def __init__(self, seed: int, n_latents: int, rho: float | Sequence[float] = 0.95) -> None:
        super().__init__(seed)
        self.n_latents = n_latents
        self.rho = torch.tensor(np.resize(np.asarray(rho), n_latents), dtype=torch.float32)

    @abstractmethod
    def observe(self, z: Tensor) -> Tensor:
        """g: (n, d) latents to observations, as in `Split.x`."""

    def jacobians(self, z: Tensor) -> Tensor:
        """∂x/∂z at each row of z, (n, p, d)."""
        raise ValueError(f"{type(self).__name__} has no exact Jacobians; use a method that estimates them")

    def noise(self, n: int, generator: torch.Generator) -> Tensor:
        return torch.randn(n, self.n_latents, generator=generator)

    def training_latents(self, n: int, generator: torch.Generator) -> Tensor:
        """Latents for training and fitting. The test split is always N(0, I)."""
        return self.noise(n, generator)

    def successors(self, z: Tensor, generator: torch.Generator) -> Tensor:
        return self.rho * z + (1 - self.rho**2).sqrt() * self.noise(len(z), generator)

    def pairs(self, n: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """Consecutive observations (x, x⁺): all that an encoder is trained on."""
        z = self.training_latents(n, generator)
        return self.observe(z), self.observe(self.successors(z, generator))

    def split(self, z: Tensor) -> Split:
        return Split(z, self.observe(z))

    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        fit = self.training_latents(n_fit, stream(self.seed, "fit"))
        return self.split(fit), self.split(self.noise(n_test, stream(self.seed, "test")))

    def recording(self, n: int, length: int, purpose: str) -> Split:
        """n rows in time order, in episodes of `length` steps from the training distribution."""
        generator = stream(self.seed, purpose)
        states = [self.training_latents(-(-n // length), generator)]
        while len(states) < length:
            states.append(self.successors(states[-1], generator))
        return replace(self.split(torch.stack(states, 1).flatten(0, 1)[:n]), episode=torch.arange(n) // length)
