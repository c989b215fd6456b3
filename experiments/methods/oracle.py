"""The supervised bounds on what a rotation can do."""

from torch import Tensor

from dsreg.experiments.methods.estimated import paper
from dsreg.experiments.stages import Evidence, Solution, Supervised
from dsreg.metrics import procrustes


class Procrustes(Supervised):
    """The rotation of h closest to z. For an unwhitened h = Qz it is Qᵀ."""

    def __call__(self, evidence: Evidence, z: Tensor) -> Solution:
        return Solution(procrustes(evidence.h, z))


class CutProcrustes(Supervised):
    """The rotation closest to z, within the `n_components` directions that the paper's method keeps."""

    def __call__(self, evidence: Evidence, z: Tensor) -> Solution:
        kept = paper(evidence).matrix
        return Solution(procrustes(evidence.h @ kept.T, z) @ kept)
