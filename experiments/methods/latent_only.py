"""Baselines that see the embedding and not the observations."""

import warnings

import torch
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar, polar
from dsreg.experiments.stages import Evidence, Solution


def unrotated(evidence: Evidence) -> Solution:
    return Solution(torch.eye(evidence.h.shape[1]))


def random_rotation(evidence: Evidence) -> Solution:
    return Solution(haar(evidence.h.shape[1], stream(evidence.seed, "random rotation")))


def pca(evidence: Evidence) -> Solution:
    return Solution(torch.linalg.eigh(evidence.h.T.cov()).eigenvectors.T.flip(0))


def varimax(evidence: Evidence, max_iter: int = 500, tolerance: float = 1e-7) -> Solution:
    """Kaiser's rotation of the scores, which maximises the variance of their squares."""
    h = (evidence.h - evidence.h.mean(0)).double()
    rotation, previous = torch.eye(h.shape[1]).to(h), 0.0
    for _ in range(max_iter):
        y = h @ rotation.T
        ascent = (y * (y * y - (y * y).mean(0))).T @ h
        rotation = polar(ascent)
        value = (rotation * ascent).sum().item()
        if value - previous < tolerance * value:
            break
        previous = value
    return Solution(rotation.float())


def fastica(evidence: Evidence, max_iter: int = 200) -> Solution:
    """scikit-learn's FastICA. It whitens for itself, so on an unwhitened h its map is not a rotation."""
    ica = FastICA(max_iter=max_iter, random_state=evidence.seed)
    # On Gaussian latents its contrast is flat and it cannot converge, which is the point of the comparison.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        ica.fit(evidence.h.double().numpy())
    return Solution(torch.from_numpy(ica.components_).float())
