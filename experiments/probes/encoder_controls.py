"""What a trained encoder is to be read against."""

from dsreg.benchmarks.world import GaussianWorld
from dsreg.experiments.needs import GAUSSIAN, VECTORS
from dsreg.experiments.stages import Metrics, Probe
from dsreg.metrics import dense_r2, mcc


class RawObservations(Probe):
    """Recovery by x itself, with no encoder and no rotation, as rows of "raw_x"."""

    needs = (VECTORS,)

    def references(self) -> dict[str, Metrics]:
        test = self.scene.test
        return {"raw_x": {"mcc": mcc(test.x, test.z), "dense_r2": dense_r2(test.x, test.z)}}


class AlignmentBound(Probe):
    """Theorem 1's least E‖h⁺ − h‖² / d, which is 2(1 − ρ), to set beside the encoder's own `alignment`."""

    needs = (GAUSSIAN,)

    def references(self) -> dict[str, Metrics]:
        assert isinstance(self.scene.world, GaussianWorld)
        return {"theorem1": {"alignment": 2 * (1 - self.scene.world.rho.mean().item())}}
