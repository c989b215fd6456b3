"""Fully connected encoders, for worlds whose observations are vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from dsreg.experiments.encoders.training import Objective, Recipe, TrainedEncoder

VARIANCE_FLOOR = 1e-4  # as a share of the largest: redundant readings have directions with no variance


def perceptron(widths: Sequence[int], activation: Callable[[], nn.Module]) -> nn.Sequential:
    """Linear layers from `widths[0]` inputs to `widths[-1]` outputs, with an activation between each two.

    It has no skip connection, which would hand a world that is nearly the identity its answer.
    """
    layers = [layer for sizes in pairwise(widths) for layer in (nn.Linear(*sizes), activation())]
    return nn.Sequential(*layers[:-1])


class MLPEncoder(TrainedEncoder):
    """A perceptron with `hidden` widths and one output for each latent. Its input is whitened if `whiten` is set."""

    def __init__(
        self,
        seed: int,
        n_latents: int,
        shape: Sequence[int],
        objective: Objective,
        recipe: Recipe,
        hidden: Sequence[int],
        activation: Callable[[], nn.Module],
        whiten: bool = True,
    ) -> None:
        if len(shape) != 1:
            raise ValueError(f"MLPEncoder needs vectors, but this world gives {tuple(shape)}; use encoder=conv")
        super().__init__(seed, partial(perceptron, [shape[0], *hidden, n_latents], activation), objective, recipe)
        self.whiten = whiten
        self.mean = nn.Buffer(torch.zeros(shape[0]))
        self.whitener = nn.Buffer(torch.eye(shape[0]))

    def calibrate(self, x: Tensor) -> None:
        if self.whiten:
            variances, axes = torch.linalg.eigh(torch.atleast_2d(x.T.cov()))
            self.mean.copy_(x.mean(0))
            self.whitener.copy_(axes * variances.clamp(min=VARIANCE_FLOOR * variances[-1]).rsqrt())

    def prepare(self, x: Tensor) -> Tensor:
        return (x - self.mean) @ self.whitener
