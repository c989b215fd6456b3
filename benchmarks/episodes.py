"""Logged episodes as a source of training pairs."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from dsreg.benchmarks.world import Split

HELD_OUT = 0.1  # of the steps


def next_rows(episode: Tensor) -> Tensor:
    """(n,) the row that follows each row. The last of an episode has none, and stands for itself."""
    return torch.arange(len(episode)) + torch.nn.functional.pad(episode[1:] == episode[:-1], (0, 1))


@dataclass(frozen=True)
class Episodes:
    """Called as `GaussianWorld.pairs` is. No pair crosses a reset, and there is no room for labels."""

    x: Tensor  # (n, ...) observations in time order
    actions: Tensor  # (n, 2a) the action taken from each row, then the one that led to it; a is 0 without actions
    steps: Tensor  # the rows that have a successor

    @classmethod
    def of(cls, split: Split) -> Self:
        """A split without episodes counts as one, which serves encoders that ignore the order."""
        n = len(split.x)
        steps = (next_rows(torch.zeros(n) if split.episode is None else split.episode) > torch.arange(n)).nonzero()[
            :, 0
        ]
        if len(steps) < 2:
            raise ValueError("Fewer than two rows of the fit split have a successor; give longer episodes")
        actions = torch.zeros(n, 0) if split.actions is None else split.actions.reshape(n, -1).float()
        before = torch.zeros_like(actions).index_copy(0, steps + 1, actions[steps])
        return cls(split.x, torch.cat([actions, before], 1), steps)

    def __call__(self, n: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        return self.transitions(n, generator)[:2]

    def transitions(self, n: int, generator: torch.Generator, horizon: int = 1) -> tuple[Tensor, Tensor, Tensor]:
        """n draws of x, x after `horizon` steps or at its episode's end, and `actions` summed over those steps."""
        starts = ends = self.steps[torch.randint(len(self.steps), (n,), generator=generator)]
        actions = torch.zeros(n, self.actions.shape[1])
        for _ in range(horizon):
            going = self.steps[torch.searchsorted(self.steps, ends).clamp(max=len(self.steps) - 1)] == ends
            actions, ends = actions + going[:, None] * self.actions[ends], ends + going
        return self.x[starts], self.x[ends], actions

    def hold_out(self) -> tuple[Self, Self]:
        """Steps to train on, and the last tenth to judge on: whole episodes, unless that would be most of the log."""
        cut = int((1 - HELD_OUT) * len(self.steps))
        starts = (self.steps[: cut + 1].diff() > 1).nonzero()[:, 0] + 1
        if len(starts) and 2 * starts[-1] >= len(self.steps):
            cut = int(starts[-1])
        return replace(self, steps=self.steps[:cut]), replace(self, steps=self.steps[cut:])
