"""The inputs that the benchmarks share."""

from torch import Tensor

from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.masks import banded
from dsreg.benchmarks.synthetic.triangular import TriangularWorld
from dsreg.benchmarks.world import GaussianWorld, stream
from dsreg.core.orthogonal import haar

Line = dict[str, str]


def _sample(world: GaussianWorld, n: int) -> tuple[Tensor, Tensor, Tensor]:
    split = world.split(world.noise(n, stream(world.seed, "speed")))
    return split.z @ haar(world.n_latents, stream(world.seed, "orbit")).T, split.x, split.z


def triangular_sample(d: int, n: int, seed: int = 0) -> tuple[Tensor, Tensor, Tensor]:
    """(h = Qz, x, z) of Figure 3a's world."""
    return _sample(TriangularWorld(seed, d), n)


def banded_sample(d: int, n: int, seed: int = 0) -> tuple[Tensor, Tensor, Tensor]:
    """(h = Qz, x, z) of Table 1's world."""
    return _sample(FootprintWorld(seed, banded, d), n)
