"""Whether an encoder with one output for each factor holds them all, told without labels.

LeJEPA keeps its outputs Gaussian, so an encoder that has lost a factor shows no collapsed direction. It fills the place
with a curve of the factors that it has. Such a curve changes faster than they do, and follows from them.
"""

import torch
from torch import Tensor

from dsreg.inputs.whitening import fit_whitening
from dsreg.trust.redundancy import redundancy

CHECKED_PAIRS = 4096
MAX_REPEATED = 0.14  # whole encoders of 3DShapes reach 0.135, and one that had lost part of a factor 0.16


def repeated_share(h: Tensor, h_next: Tensor) -> float:
    """The largest share of a direction of h that a cubic of the others explains, in the basis of slow features."""
    whiten = fit_whitening(h)
    white = whiten(h)
    step = whiten(h_next) - white
    return redundancy(white, torch.linalg.eigh(step.T @ step).eigenvectors.T).max().item()


def has_lost_a_factor(h: Tensor, h_next: Tensor) -> bool:
    return repeated_share(h, h_next) > MAX_REPEATED
