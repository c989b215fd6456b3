"""What the estimator hands to a method, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from dsreg.core.products import cross
from dsreg.inputs.episodes import Recording
from dsreg.inputs.settings import RIDGE


@dataclass(frozen=True)
class Problem:
    """Checked data, with distinct rows, and the user's settings. None asks for the method's own default."""

    h: Tensor  # (n, d) centred, and whitened or at least of unit mean variance
    x: Tensor  # (n, p) centred columns of unit variance
    units: Tensor  # (p,) each column's standard deviation before that, with a mean square of 1
    recording: Recording | None  # if the user said which row follows which
    generator: torch.Generator
    n_neighbors: int | None
    n_anchors: int | None
    n_starts: int | None
    ridge: float
    max_iter: int
    whitened: bool = True
    begin: Callable[[str], None] = lambda stage: None  # told the name of each long stage

    @property
    def asks_local(self) -> bool:
        """Whether the user has set up the local regressions, which a method must then use."""
        return (self.n_neighbors, self.n_anchors, self.ridge) != (None, None, RIDGE)

    @cached_property
    def covariances(self) -> Tensor:
        """(d, p) between h and x."""
        return cross(self.h, self.x) / len(self.h)

    def halves(self) -> list[Problem]:
        """The first half of the rows and the second, which `prepare` has dealt in blocks."""
        parts = zip(self.h.tensor_split(2), self.x.tensor_split(2), strict=True)
        return [replace(self, h=h, x=x, recording=None) for h, x in parts]

    def within(self, basis: Tensor) -> Problem:
        """The problem in the subspace of h that (k, d) orthonormal rows span."""
        return replace(self, h=self.h @ basis.T.float(), recording=self.recording and self.recording.within(basis))


@dataclass(frozen=True)
class Trust:
    """What the data say of each latent."""

    stability: Tensor  # (d,) in [0, 1]
    groups: list[list[int]]  # latents that are not separated
    reasons: list[str]  # for each group


@dataclass(frozen=True)
class Answer:
    rotation: Tensor  # (d, d) float64 unit rows that give the latents: orthogonal unless those are correlated
    footprints: Tensor  # (d, p) RMS of ∂x/∂z over the data, for x as in `Problem`
    footprints_before: Tensor  # (d, p) the same for ∂x/∂h
    slopes: Tensor  # (d, p) mean of ∂x/∂z
    choice: str
    n_iter: int
    trust: Trust | None = None
    explained: Tensor | None = None  # (p,) the share of each column of x that the latents explain
