"""Scores of a code against true latents. They use labels, so they are for evaluation only."""

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from dsreg.core.arrays import Array, as_array, as_tensor, require_finite
from dsreg.core.orthogonal import polar
from dsreg.inputs.whitening import fit_whitening, project


def _centred(code: Array, z: Array) -> tuple[Tensor, Tensor]:
    pair = []
    for name, data in (("code", code), ("z", z)):
        values = as_tensor(as_array(data, name), name).cpu().double()
        if values.ndim != 2 or len(values) < 3:
            raise ValueError(f"{name} has shape {tuple(values.shape)}; give (n, d) with at least 3 rows")
        require_finite(values, name)
        values = values - values[0]  # a constant column becomes exactly 0
        pair.append(values.sub_(values.mean(0)))
    if len(pair[0]) != len(pair[1]):
        raise ValueError(f"code has {len(pair[0])} rows and z has {len(pair[1])}; give the same samples")
    return pair[0], pair[1]


def correlations(code: Array, z: Array) -> Tensor:
    """(k, d) Pearson correlations of code coordinates with factors; 0 where either is constant."""
    code, z = _centred(code, z)
    return (code.T @ z / torch.outer(code.norm(dim=0), z.norm(dim=0))).nan_to_num(0, 0, 0)


def match(similarity: Tensor) -> tuple[Tensor, Tensor]:
    """(rows, columns) of the one-to-one match with the largest sum of |similarity|, in the order of the columns."""
    columns, rows = linear_sum_assignment(similarity.T.abs().cpu().numpy(), maximize=True)
    return torch.from_numpy(rows), torch.from_numpy(columns)


def mcc(code: Array, z: Array) -> float:
    """Mean |correlation| of each factor with its match. Spare codes are ignored; a factor without one scores 0."""
    similarity = correlations(code, z)
    return similarity[match(similarity)].abs().sum().item() / similarity.shape[1]


def dense_r2(code: Array, z: Array) -> float:
    """R² of the best affine map from all of the code to all of z, pooled over the factors."""
    code, z = _centred(code, z)
    n, k = code.shape
    if n < 2 * (k + 1):
        raise ValueError(f"{n} rows would overfit an affine map from {k} coordinates; give at least {2 * (k + 1)}")
    if not z.any():
        raise ValueError("z is constant, so R² is undefined")
    if not code.any():
        return 0.0
    whitening = fit_whitening(code)
    white = project(code, whitening.mean, whitening.matrix, torch.float64)
    return ((white.T @ z).square().sum() / (n * z.square().sum())).item()


def procrustes(h: Array, z: Array) -> Tensor:
    """The oracle: the (d, k) matrix R with orthonormal rows that brings h @ R.T closest to z."""
    h, z = _centred(h, z)
    return polar(z.T @ h).float()
