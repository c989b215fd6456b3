"""The supervised bound on rotations of a wide embedding once it is cut."""

from torch import Tensor

from dsreg.experiments.methods.estimated import paper
from dsreg.experiments.stages import Evidence, Solution, Supervised
from dsreg.metrics import procrustes


class CutProcrustes(Supervised):
    """The rotation closest to z, within the `n_components` directions that the paper's method keeps."""

    def __call__(self, evidence: Evidence, z: Tensor) -> Solution:
        kept = paper(evidence).matrix
        return Solution(procrustes(evidence.h @ kept.T, z) @ kept)
