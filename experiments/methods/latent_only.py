"""Baselines that see the embedding and not the observations.

Of a wide embedding they get as many principal components as DSReg keeps directions.
"""

import warnings

import torch
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar, polar
from dsreg.experiments.stages import Evidence, Solution


def unrotated(evidence: Evidence) -> Solution:
    """The embedding as it is, however wide: each factor is matched with the best of all its coordinates."""
    return Solution(torch.eye(evidence.h.shape[1]))


def pca(evidence: Evidence) -> Solution:
    """The principal components of the embedding before whitening, after which all directions would tie."""
    h, raw = (part.double() for part in (evidence.h, evidence.h if evidence.raw is None else evidence.raw))
    return Solution(torch.linalg.svd((h - h.mean(0)).T @ raw, full_matrices=False).U.T[: evidence.count].float())


def _kept(evidence: Evidence) -> Tensor:
    """(count, width) orthonormal rows."""
    return (pca if evidence.count < evidence.h.shape[1] else unrotated)(evidence).matrix


def random_rotation(evidence: Evidence) -> Solution:
    return Solution(haar(evidence.count, stream(evidence.seed, "random rotation")) @ _kept(evidence))


def varimax(evidence: Evidence, max_iter: int = 500, tolerance: float = 1e-7) -> Solution:
    """Kaiser's rotation of the scores, which maximises the variance of their squares."""
    kept = _kept(evidence)
    h = ((evidence.h - evidence.h.mean(0)) @ kept.T).double()
    rotation, previous = torch.eye(h.shape[1]).to(h), 0.0
    for _ in range(max_iter):
        y = h @ rotation.T
        ascent = (y * (y * y - (y * y).mean(0))).T @ h
        rotation = polar(ascent)
        value = (rotation * ascent).sum().item()
        if value - previous < tolerance * value:
            break
        previous = value
    return Solution(rotation.float() @ kept)


def fastica(evidence: Evidence, max_iter: int = 200) -> Solution:
    """scikit-learn's FastICA. It whitens for itself, so on an unwhitened h its map is not a rotation."""
    ica, kept = FastICA(max_iter=max_iter, random_state=evidence.seed), _kept(evidence)
    # On Gaussian latents its contrast is flat and it cannot converge, which is the point of the comparison.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        ica.fit((evidence.h @ kept.T).double().numpy())
    return Solution(torch.from_numpy(ica.components_).float() @ kept)
