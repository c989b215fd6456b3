"""Probes of worlds whose footprints and Jacobians are known."""

from statistics import fmean

import numpy as np
import torch
from scipy.linalg import subspace_angles
from torch import Tensor

from dsreg.benchmarks.synthetic.conditions import REGIMES, conditions, identical_groups
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.margins import cancellation_margin, no_cancellation
from dsreg.benchmarks.synthetic.triangular import TriangularWorld
from dsreg.experiments.methods.exact import EXACT
from dsreg.experiments.needs import Need
from dsreg.experiments.probes.factors import matched_rows
from dsreg.experiments.stages import Code, Metrics, Probe, Scene

Masked = FootprintWorld | TriangularWorld


class MaskProbe(Probe):
    """A probe that reads the world's footprint mask."""

    needs = (Need("a known footprint mask", lambda run: isinstance(run.world, Masked)),)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert isinstance(scene.world, Masked)
        self.world = scene.world
        self.mask: Tensor = scene.world.mask


class Conditions(MaskProbe):
    """Proposition 1's conditions, as rows of "world". A mask that is not of its regime stops the run unscored.

    `mask` is the dotted name of the function that made the mask.
    """

    def __init__(self, scene: Scene, mask: str | None = None) -> None:
        super().__init__(scene)
        self.met, regime = conditions(self.mask), (mask or "").rpartition(".")[2]
        if wrong := [name for name, expected in REGIMES.get(regime, {}).items() if self.met[name] != expected]:
            raise ValueError(
                f"With {self.mask.shape[1]} latents the {regime} mask is not of that regime ({', '.join(wrong)}); "
                "raise benchmark.n_latents, and keep benchmark.repeats=1"
            )

    def references(self) -> dict[str, Metrics]:
        return {"world": {name: float(holds) for name, holds in self.met.items() if holds is not None}}


class Cancellation(MaskProbe):
    """σ on the test split, and whether the no-cancellation assumption holds, as rows of "world"."""

    def references(self) -> dict[str, Metrics]:
        jacobians = self.world.jacobians(self.scene.test.z)
        sigma = cancellation_margin(jacobians, self.mask)
        return {"world": {"sigma": sigma, "no_cancellation": float(no_cancellation(sigma, jacobians))}}


class PairSpan(MaskProbe):
    """Whether latents with one footprint, which no count can tell apart, are recovered as a subspace.

    `pair_cca` is the least canonical correlation between such a group and the coordinates matched to it, averaged
    over the groups. A world without any has no score.
    """

    def score(self, code: Code) -> Metrics:
        groups = identical_groups(self.mask)
        if not groups:
            return {}
        z = self.scene.test.z
        matched = self.scene.h_test @ matched_rows(code, z).T
        matched, z = ((part - part.mean(0)).double() for part in (matched, z))

        def least(group: list[int]) -> float:
            angles = subspace_angles(matched[:, group], z[:, group]) if matched[:, group].any(0).all() else [np.pi / 2]
            return np.cos(max(angles))

        return {"pair_cca": fmean(map(least, groups))}


class Sparsity(Probe):
    """`l1_objective`: the mean |∂x/∂code| on exact Jacobians at the first `anchors` rows of the fit split."""

    needs = EXACT

    def __init__(self, scene: Scene, anchors: int = 128) -> None:
        super().__init__(scene)
        self.jacobians = scene.evidence.exact_jacobians(anchors)

    def score(self, code: Code) -> Metrics:
        return {"l1_objective": (self.jacobians @ torch.linalg.pinv(code.solution.matrix)).abs().mean().item()}
