"""The solver on the world's own Jacobians, which takes estimation error out of a comparison."""

from typing import Any

import torch

from dsreg.benchmarks.world import GaussianWorld, stream
from dsreg.experiments.encoders.orbit import Orbit
from dsreg.experiments.needs import Need, needing
from dsreg.experiments.stages import Evidence, Solution
from dsreg.methods.known_jacobians import fit_rotation

EXACT = (
    Need(
        "a world with exact Jacobians",
        lambda run: getattr(type(run.world), "jacobians", GaussianWorld.jacobians) is not GaussianWorld.jacobians,
    ),
    Need(
        "h = Qz: encoder=orbit with dsreg.whiten=false",
        lambda run: isinstance(run.encoder, Orbit) and not run.settings["whiten"],
    ),
)


@needing(*EXACT)
def exact(evidence: Evidence, criterion: str, anchors: int = 128, noise: float = 0.0, **options: Any) -> Solution:
    """`fit_rotation` on exact Jacobians, with Gaussian noise of sd `noise` added to each entry."""
    if not 1 <= anchors <= len(evidence.h):
        raise ValueError(f"anchors={anchors} must be from 1 to samples.fit, which is {len(evidence.h)}")
    jacobians = evidence.exact_jacobians(anchors)
    jacobians = jacobians + noise * torch.randn(jacobians.shape, generator=stream(evidence.seed, "Jacobian noise"))
    return Solution(torch.as_tensor(fit_rotation(jacobians, criterion, random_state=evidence.seed, **options)))
