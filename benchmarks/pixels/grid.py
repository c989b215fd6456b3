"""Worlds whose frames lie on a grid of factors, from an official file or from a procedural stand-in."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.pixels.archives import Archive
from dsreg.benchmarks.pixels.drawing import SIZE
from dsreg.benchmarks.world import GaussianWorld


class GridWorld(GaussianWorld):
    """Each latent goes through the normal CDF onto its factor's levels, so that all levels are equally likely.

    `source` is "stand-in" or "official". The official images come from `path`, or without one by download.
    """

    factors: ClassVar[dict[str, int]]  # the number of levels in use, in the archive's order
    archive: ClassVar[Archive]

    def __init__(self, seed: int, rho: float = 0.95, source: str = "stand-in", path: str | None = None) -> None:
        super().__init__(seed, len(self.factors), rho)
        if source not in ("stand-in", "official"):
            raise ValueError(f"benchmark.source is {source!r}; choose 'stand-in' or 'official'")
        if source == "stand-in" and path is not None:
            raise ValueError("benchmark.path names a file, but the stand-in reads none. Add benchmark.source=official")
        self.source = source
        self.sizes = torch.tensor(list(self.factors.values()))
        self._images = self.archive.load(path) if source == "official" else None

    @property
    def factor_names(self) -> Sequence[str]:
        return list(self.factors)

    @staticmethod
    @abstractmethod
    def render(levels: Tensor) -> Tensor:
        """The stand-in's (n, H, W, C) uint8 frames for (n, d) levels."""

    def levels(self, z: Tensor) -> Tensor:
        return (torch.special.ndtr(z) * self.sizes).long().minimum(self.sizes - 1)

    def latents(self, levels: Tensor) -> Tensor:
        """The median latent of each level."""
        return torch.special.ndtri((levels + 0.5) / self.sizes)

    def observe(self, z: Tensor) -> Tensor:
        levels = self.levels(z)
        if self._images is None:
            return self.render(levels)
        rows = np.ravel_multi_index(tuple(levels.T.numpy()), self.archive.grid)
        return torch.from_numpy(self._images[rows]).view(len(z), SIZE, SIZE, -1)
