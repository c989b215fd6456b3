"""How far an embedding is from the Gaussian that the method's guarantee assumes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

_MOST_ROWS = 10_000
_N_DIRECTIONS = 64
_EXPECTED = np.linspace(-2.5, 2.5, 41)


@dataclass(frozen=True)
class Gaussianity:
    """Distances are Kolmogorov–Smirnov: the largest gap between two distribution functions, from 0 to 1."""

    distances: np.ndarray  # (d,) of each standardised latent from N(0, 1)
    expected: np.ndarray  # (q,) quantiles of N(0, 1)
    quantiles: np.ndarray  # (q, d) the same quantiles of each standardised latent
    largest: float  # over the latents and random directions, which see what lies between the latents
    chance: float  # `largest` for as many independent Gaussian rows


def measure_gaussianity(z: np.ndarray) -> Gaussianity:
    generator = np.random.default_rng(0)
    z = z[generator.permutation(len(z))[:_MOST_ROWS]].astype(np.float64)
    directions = generator.normal(size=(z.shape[1], _N_DIRECTIONS))
    projections, reference = (
        _standardised(np.hstack([sample, sample @ directions])) for sample in (z, generator.normal(size=z.shape))
    )
    distances = _distances(projections)
    return Gaussianity(
        distances[: z.shape[1]],
        _EXPECTED,
        np.quantile(projections[:, : z.shape[1]], ndtr(_EXPECTED), axis=0),
        float(distances.max()),
        float(_distances(reference).max()),
    )


def _standardised(columns: np.ndarray) -> np.ndarray:
    columns = np.asfortranarray(columns)  # for the sorts that follow
    return (columns - columns.mean(0)) / columns.std(0).clip(1e-300)


def _distances(columns: np.ndarray) -> np.ndarray:
    n = len(columns)
    return np.abs(ndtr(np.sort(columns, axis=0)) - (np.arange(n)[:, None] + 0.5) / n).max(0) + 0.5 / n
