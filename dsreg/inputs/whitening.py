"""The affine map that gives an embedding zero mean and identity covariance."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dsreg.core.arrays import Array, blocks
from dsreg.core.products import product

# Below this share of the largest eigenvalue a direction is arithmetic noise. A condition number of 10⁴ is 10⁻⁸ here.
RANK_FLOOR = 1e-11
COLLAPSED = "h is the same in every row: the embedding has collapsed, and there is nothing to rotate"
_GRAM_ROWS = 2048  # wide embeddings need tall blocks to keep the matrix product efficient


def project(
    data: Array,
    mean: Tensor,
    matrix: Tensor,
    dtype: torch.dtype = torch.float32,
    name: str = "h",
    keep: Tensor | None = None,
) -> Tensor:
    """(data − mean) @ matrix.T for the rows in the mask `keep`, streamed. Centring is done in float64."""
    out = matrix.new_empty(data.shape[0] if keep is None else int(keep.sum()), len(matrix), dtype=dtype)
    matrix, filled = matrix.to(dtype), 0
    for _, block in blocks(data, name, matrix.device, _GRAM_ROWS, keep):
        out[filled : filled + len(block)] = product((block - mean).to(dtype), matrix.T)
        filled += len(block)
    return out


@dataclass(frozen=True)
class Whitening:
    """white = (h − mean) @ matrix.T and h ≈ white @ inverse.T + mean, in float64."""

    mean: Tensor  # (d,)
    matrix: Tensor  # (rank, d)
    inverse: Tensor  # (d, rank)
    scale: float = 1.0  # the RMS of the result

    def __call__(self, h: Array, name: str = "h") -> Tensor:
        return project(h, self.mean, self.matrix, name=name)

    def normalised(self, h: Array, name: str, keep: Tensor) -> Tensor:
        """The kept rows at unit RMS, so that a ridge means the same in any units."""
        return project(h, self.mean, self.matrix / self.scale, name=name, keep=keep)

    def within(self, basis: Tensor) -> Whitening:
        """Then onto the subspace that (k, rank) orthonormal rows span."""
        return replace(self, matrix=basis @ self.matrix, inverse=self.inverse @ basis.T)


def _moments(h: Array, device: torch.device | str, keep: Tensor | None) -> tuple[Tensor, Tensor, float]:
    """The mean, the covariance, and the relative precision in which h is stored."""
    n, d = h.shape[0] if keep is None else int(keep.sum()), h.shape[1]
    total = torch.zeros(d, dtype=torch.float64, device=device)
    gram = torch.zeros(d, d, dtype=torch.float64, device=device)
    for index, (_, block) in enumerate(blocks(h, "h", device, _GRAM_ROWS, keep)):
        if index == 0:
            origin = block[0].double()  # a large offset would otherwise cancel in the covariance
            precision = torch.finfo(block.dtype if block.is_floating_point() else torch.float64).eps
        shifted = block.double() - origin
        total += shifted.sum(0)
        gram.addmm_(shifted.T, shifted)
    mean = total / n
    return origin + mean, gram / n - torch.outer(mean, mean), precision


def fit_whitening(
    h: Array, whiten: bool = True, device: torch.device | str = "cpu", keep: Tensor | None = None
) -> Whitening:
    """Whiten the rows in the mask `keep` symmetrically, which moves h least, within the subspace that has variance.

    With `whiten=False` the map only centres h and drops the directions without variance.
    """
    mean, covariance, precision = _moments(h, device, keep)
    deviation = covariance.diagonal().clamp(min=0).sqrt()
    varies = deviation > precision * mean.abs()
    if not varies.any():
        raise ValueError(COLLAPSED)
    standardise = torch.where(varies, 1 / deviation, 0)
    values, vectors = torch.linalg.eigh(covariance * torch.outer(standardise, standardise))
    # Rounding h to its type adds a variance of about a twentieth of this to each direction.
    rounding = precision**2 * (1 + (mean * standardise) ** 2) @ vectors**2
    kept = values > (rounding / 4).clamp(min=RANK_FLOOR * values[-1])
    values, vectors = values[kept], vectors[:, kept]
    matrix, inverse = (vectors / values.sqrt()).T * standardise, deviation[:, None] * vectors * values.sqrt()
    if not whiten:
        basis = torch.eye(len(mean)).to(mean) if kept.all() else torch.linalg.qr(inverse).Q
        return Whitening(mean, basis.T, basis, (covariance.trace().item() / len(values)) ** 0.5)
    if kept.all():
        matrix, inverse = vectors @ matrix, inverse @ vectors.T
    return Whitening(mean, matrix, inverse)
