"""The supervised bound on every rotation."""

from torch import Tensor

from dsreg.experiments.stages import Evidence, Solution, Supervised
from dsreg.metrics import procrustes


class Procrustes(Supervised):
    """The rotation of h closest to z. For an unwhitened h = Qz it is Qᵀ."""

    def __call__(self, evidence: Evidence, z: Tensor) -> Solution:
        return Solution(procrustes(evidence.h, z))
