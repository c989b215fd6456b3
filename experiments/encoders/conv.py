"""Convolutional encoders, trained from scratch on frames."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from dsreg.experiments.encoders.layers import trunk
from dsreg.experiments.encoders.training import Objective, Recipe, TrainedEncoder


class FrameEncoder(TrainedEncoder):
    """An encoder of (H, W, C) uint8 frames, which reach the network less their mean and with unit variance overall."""

    def __init__(
        self, seed: int, shape: Sequence[int], build: Callable[[], nn.Module], objective: Objective, recipe: Recipe
    ) -> None:
        if len(shape) != 3 or shape[0] != shape[1]:
            raise ValueError(
                f"{type(self).__name__} needs square (H, W, C) frames, but this world gives {tuple(shape)}"
            )
        super().__init__(seed, build, objective, recipe)
        self.mean = nn.Buffer(torch.zeros(*shape))
        self.scale = nn.Buffer(torch.ones(()))

    def calibrate(self, x: Tensor) -> None:
        frames = x.to(torch.float32, copy=True)
        self.mean.copy_(frames.mean(0).round())  # whole numbers, so that centring is exact in bfloat16
        self.scale.copy_(frames.sub_(self.mean).square_().mean().sqrt())

    def prepare(self, x: Tensor) -> Tensor:
        dtype = torch.bfloat16 if self.recipe.in_bfloat16(x.device) else torch.float32
        return x.to(dtype, copy=True).sub_(self.mean.to(dtype)).mul_(1 / self.scale)


class ConvEncoder(FrameEncoder):
    """`layers.trunk` with `width` outputs, by default one for each latent."""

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
        width: int | None = None,
    ) -> None:
        build = partial(trunk, shape, convs, moments, hidden, width or n_latents)
        super().__init__(seed, shape, build, objective, recipe)
