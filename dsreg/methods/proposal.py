"""What each of auto's two ways to find axes hands back."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from dsreg.jacobians.smooth import Estimate
from dsreg.solvers.lbfgs import Descent


@dataclass(frozen=True)
class Proposal:
    description: str
    found: Descent  # a rotation
    jacobians: Tensor  # (m, p, d), which it made sparse
    by_footprints: bool  # alone, with no help from independence
    # Axes ↦ sparser ones that may lean, and the smooth model's Jacobians along those
    loosen: Callable[[Tensor], tuple[Tensor, Estimate]]
    # The chosen axes, and whether they lean ↦ the (2, d, d) axes that each half of the rows gives alone
    repeat: Callable[[Tensor, bool], Tensor]
