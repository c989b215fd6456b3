"""What the runner hands to encoders, methods and probes, and what it expects back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from dsreg.benchmarks.world import Split, World
from dsreg.experiments.needs import SUCCESSORS, Need

# (n, generator) ↦ (x, x⁺). If they come from a log it is an `Episodes`, which also has the actions.
Pairs = Callable[[int, torch.Generator], tuple[Tensor, Tensor]]
Metrics = dict[str, float]


@dataclass(frozen=True)
class Training:
    """What training an encoder left behind. It is cached with the weights."""

    metrics: Metrics = field(default_factory=dict)  # become rows of the method "encoder"
    curves: list[Metrics] = field(default_factory=list)  # logged to wandb, one step each


class Encoder(nn.Module, ABC):
    """Built by Hydra with `seed`, `n_latents` and `shape` (of one observation) beside its own settings.

    All that `fit` learns must be in `state_dict()`, which is what the cache keeps.
    """

    def fit(self, pairs: Pairs, device: torch.device) -> Training:
        """Train on consecutive observations, and end on the CPU."""
        raise NotImplementedError

    @property
    def trainable(self) -> bool:
        return type(self).fit is not Encoder.fit

    @property
    def needs(self) -> tuple[Need, ...]:
        return (SUCCESSORS,) if self.trainable else ()

    @abstractmethod
    def embed(self, split: Split) -> Tensor:
        """The (n, width) float32 embedding. Only the paper's h = Qz stand-in finds labels in `split`."""

    def history(self, split: Split) -> list[Tensor]:
        """The embedding at checkpoints of training, oldest first, for encoders that keep them."""
        raise ValueError(f"{type(self).__name__} keeps no checkpoints")


@dataclass(frozen=True)
class Evidence:
    """All that a method may see. It has no room for labels."""

    h: Tensor  # (n, width) the fit split's embedding, whitened unless dsreg.whiten is false
    x: Tensor  # (n, ...) its observations, unpooled
    seed: int
    settings: Mapping[str, Any]  # the config's `dsreg` group: keywords of DSReg
    h_next: Callable[[], Tensor]  # (n, width) of each row's successor; an episode's last row stands for itself
    exact_jacobians: Callable[[int], Tensor]  # m ↦ (m, p, width) ∂x/∂h at the first m rows, where h = Qz
    history: Callable[[], list[Tensor]]  # h at each checkpoint of training, each whitened on its own
    raw: Tensor | None = None  # (n, raw width) the embedding before whitening
    episodes: Tensor | None = None  # (n,) if the rows are in time order: a number that changes at each reset
    actions: Tensor | None = None  # (n, a) leads from row i to row i + 1
    find_count: Callable[[], int] | None = None  # what dsreg.n_components=auto stands for

    @property
    def count(self) -> int:
        """How many coordinates a method should give if it cannot find that out: the same for all."""
        asked = self.settings.get("n_components")
        if asked == "auto":
            asked = self.find_count() if self.find_count else None
        return min(asked or self.h.shape[1], self.h.shape[1])


@dataclass(frozen=True)
class Solution:
    """A method's answer: its code is h @ matrix.T."""

    matrix: Tensor  # (k, width)
    metrics: Metrics = field(default_factory=dict)  # what the method itself measured
    unresolved: list[list[int]] | None = None  # for methods that say which latents not to trust


Method = Callable[[Evidence], Solution]


class Supervised(ABC):
    """The one kind of method that is given labels: an upper bound, never a competitor."""

    @abstractmethod
    def __call__(self, evidence: Evidence, z: Tensor) -> Solution: ...


@dataclass(frozen=True)
class Scene:
    """Everything about a run that is the same for all methods."""

    world: World
    encoder: Encoder
    fit: Split
    test: Split
    evidence: Evidence
    h_test: Tensor
    embed: Callable[[Split], Tensor]  # the encoder, then the run's whitening


@dataclass(frozen=True)
class Code:
    """One method's coordinates for the scene's samples."""

    solution: Solution
    fit: Tensor  # (n_fit, k)
    test: Tensor  # (n_test, k)


class Probe:
    """Built by Hydra with the run's `scene` beside its own settings, once for all methods.

    Draw queries in the constructor, so that each method gets the same ones.
    """

    needs: tuple[Need, ...] = ()

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def score(self, code: Code) -> Metrics:
        """Metrics of one method. An entry of an array is named like `correlation[2,3]`."""
        return {}

    def references(self) -> dict[str, Metrics]:
        """Rows that belong to no method of the run, such as "nothing_moves", by the name to file them under."""
        return {}

    def pictures(self) -> dict[str, Tensor]:
        """(H, W, 3) uint8 images that a figure needs, stored beside the rows."""
        return {}
