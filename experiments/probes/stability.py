"""Theorem 3 on a grid of thresholds τ and Jacobian errors ε."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from dsreg.benchmarks.synthetic.margins import pattern_margin, permutation_distance
from dsreg.benchmarks.world import stream
from dsreg.experiments.encoders.orbit import Orbit
from dsreg.experiments.methods.exact import EXACT
from dsreg.experiments.probes.structure import Cancellation
from dsreg.experiments.stages import Metrics, Scene
from dsreg.methods.known_jacobians import fit_rotation

Cell = tuple[float, float]  # (τ, ε)


def corrupted(jacobians: Tensor, error: float, generator: torch.Generator) -> Tensor:
    """Each row of (m, p, d) Jacobians moved by exactly `error`, in a random direction."""
    return jacobians + error * torch.nn.functional.normalize(torch.randn(jacobians.shape, generator=generator), dim=2)


class Stability(Cancellation):
    """Fits the count and ℓ1 in each cell. A fit succeeds if it ends within `delta` of a signed permutation.

    The cells are those with ε < τ, for which the theorem defines its count, and one is guaranteed if
    τ + ε < σρ*(δ). Where no-cancellation fails, the theorem is silent and nothing is fitted.
    """

    needs = (*Cancellation.needs, *EXACT)

    def __init__(
        self, scene: Scene, thresholds: Sequence[float], errors: Sequence[float], delta: float = 0.4, anchors: int = 64
    ) -> None:
        super().__init__(scene)
        self.cells = [(threshold, error) for threshold in thresholds for error in errors if error < threshold]
        if not self.cells:
            raise ValueError("the stability probe needs a threshold that is above one of the errors")
        self.delta, exact = delta, scene.evidence.exact_jacobians(anchors)
        self.jacobians = {error: corrupted(exact, error, stream(self.world.seed, "row errors")) for error in errors}

    def _succeeds(self, error: float, criterion: str, n_starts: int | None = None, **options: Any) -> bool:
        found = fit_rotation(
            self.jacobians[error], criterion, n_starts=n_starts, random_state=self.world.seed, **options
        )
        assert isinstance(self.scene.encoder, Orbit)
        return permutation_distance(torch.as_tensor(found) @ self.scene.encoder.rotation) < self.delta

    @staticmethod
    def _summary(success: dict[Cell, bool], guaranteed: list[Cell]) -> Metrics:
        metrics = {f"success[{threshold:g},{error:g}]": float(won) for (threshold, error), won in success.items()}
        return metrics | ({"guaranteed_success": fmean(success[cell] for cell in guaranteed)} if guaranteed else {})

    def references(self) -> dict[str, Metrics]:
        world = super().references()["world"]
        if not world["no_cancellation"]:
            return {"world": world}
        world["rho_star"], _ = pattern_margin(self.mask, self.delta, stream(self.world.seed, "pattern margin"))
        guaranteed = [(t, e) for t, e in self.cells if t + e < world["sigma"] * world["rho_star"]]
        world |= {f"guaranteed[{t:g},{e:g}]": float((t, e) in guaranteed) for t, e in self.cells}
        by_error = {error: self._succeeds(error, "l1") for error in self.jacobians}
        l1 = {(t, e): by_error[e] for t, e in self.cells}
        count = {(t, e): self._succeeds(e, "count", n_starts=1, threshold=t) for t, e in self.cells}
        agreement = fmean(l1[cell] == count[cell] for cell in self.cells)
        return {
            "world": world | {"guaranteed_cells": len(guaranteed)},
            "exact_count": self._summary(count, guaranteed),
            "exact_l1": self._summary(l1, guaranteed) | {"agreement": agreement},
        }
