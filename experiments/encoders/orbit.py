"""The paper's stand-in for a perfect JEPA."""

from collections.abc import Sequence

from torch import Tensor

from dsreg.benchmarks.world import Split, stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.stages import Encoder


class Orbit(Encoder):
    """h = Qz, with a random orthogonal Q for each seed."""

    def __init__(self, seed: int, n_latents: int, shape: Sequence[int]) -> None:
        super().__init__()
        self.rotation = haar(n_latents, stream(seed, "orbit"))

    def embed(self, split: Split) -> Tensor:
        return split.z @ self.rotation.T
