"""What a trained encoder is to be read against."""

from dsreg.benchmarks.world import GaussianWorld
from dsreg.experiments.stages import Metrics, Probe, Scene
from dsreg.metrics import dense_r2, mcc


class RawObservations(Probe):
    """Recovery by x itself, with no encoder and no rotation, as rows of "raw_x"."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        if scene.test.x.ndim != 2:
            raise ValueError("the raw_x probe needs observations that are vectors; leave it out of `probes`")

    def references(self) -> dict[str, Metrics]:
        test = self.scene.test
        return {"raw_x": {"mcc": mcc(test.x, test.z), "dense_r2": dense_r2(test.x, test.z)}}


class AlignmentBound(Probe):
    """Theorem 1's least E‖h⁺ − h‖² / d, which is 2(1 − ρ), to set beside the encoder's own `alignment`."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        if not isinstance(scene.world, GaussianWorld):
            raise ValueError("the alignment_bound probe needs Gaussian latents; leave it out of `probes`")
        self.bound = 2 * (1 - scene.world.rho.mean().item())

    def references(self) -> dict[str, Metrics]:
        return {"theorem1": {"alignment": self.bound}}
