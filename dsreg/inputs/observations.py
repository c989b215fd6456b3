"""From raw observations to the (n, p) matrix whose Jacobian is made sparse."""

from dataclasses import dataclass
from math import prod

import torch
from torch import Tensor
from tqdm import tqdm

from dsreg.core.arrays import Array, as_tensor, blocks


def channels_last(images: Tensor) -> Tensor:
    """View (n, H, W), (n, H, W, C) or (n, C, H, W) as (n, H, W, C). Of the two ends, the shorter holds the channels."""
    if images.ndim == 3:
        return images[..., None]
    if images.ndim != 4:
        raise ValueError(
            f"x has shape {tuple(images.shape[1:])} in each row; give (n, p), (n, H, W), (n, H, W, C) or (n, C, H, W)"
        )
    return images.permute(0, 2, 3, 1) if images.shape[1] < images.shape[3] else images


def _cells(size: int, grid: int | None, like: Tensor) -> Tensor:
    """(cells, size) matrix of zeros and ones that puts each pixel of one axis in a cell."""
    cells = min(grid or size, size)
    pixels = torch.arange(size, device=like.device)
    return (pixels * cells // size == pixels[:cells, None]).to(like.dtype)


def pool_images(images: Array, grid: int | None) -> Tensor:
    """Average images onto at most grid × grid cells: (n, g, g, C), or (n, g, g) if they have no channel axis."""
    images = as_tensor(images, "x")
    frames = channels_last(images).to(torch.promote_types(images.dtype, torch.float32)).contiguous()
    n, height, width, channels = frames.shape
    down, across = _cells(height, grid, frames), _cells(width, grid, frames)
    # Sums by matrix products are several times faster than adaptive_avg_pool2d, and exact for 8-bit pixels.
    rows = (down @ frames.view(n, height, -1)).view(n, len(down), width, channels)
    sums = (rows.mT.flatten(0, 2) @ across.T).view(n, len(down), channels, len(across)).mT
    pooled = sums / torch.outer(down.sum(1), across.sum(1))[..., None]
    return pooled[..., 0] if images.ndim == 3 else pooled


def pooled_shape(x: Array, grid: int | None) -> tuple[int, ...]:
    """The shape of one observation as the fit sees it. Only images are pooled."""
    if len(x.shape) <= 2:
        return (prod(x.shape[1:]),)
    return tuple(pool_images(x[:1], grid).shape[1:])


@dataclass(frozen=True)
class Observations:
    """The columns of the pooled observations that vary: centred, and of unit variance."""

    values: Tensor  # (n, p) float32
    scale: Tensor  # (p,) float64: each column's standard deviation in the units of x
    varies: Tensor  # the pooled shape, bool: where the p columns came from

    @property
    def units(self) -> Tensor:
        """(p,): `scale`, at a mean square of 1."""
        return (self.scale / self.scale.square().mean().sqrt()).float()

    @property
    def weights(self) -> Tensor:
        """(p,): how much each column counts. The pixels of an image share a unit, and readings may not."""
        return self.units if self.varies.ndim > 1 else torch.ones_like(self.units)

    def of_rows(self, rows: Tensor) -> Observations:
        """The same for the rows in a mask, without the columns that only varied in the others."""
        fewer = _standardise(self.values[rows], self.scale.shape)
        varies = self.varies.masked_scatter(self.varies, fewer.varies)
        return Observations(fewer.values, self.scale[fewer.varies] * fewer.scale, varies)

    def spread(self, columns: Tensor) -> Tensor:
        """(d, p) values per standard deviation, back in the units and the pooled shape of x, 0 where x is constant."""
        full = self.scale.new_zeros(len(columns), *self.varies.shape)
        full[:, self.varies] = columns * self.scale
        return full


def read_observations(x: Array, keep: Tensor, grid: int | None, verbose: bool = False) -> Observations:
    """Stream over x and hold the pooled rows marked in the (n,) mask `keep`, on the mask's device."""
    shape = pooled_shape(x, grid)
    values = torch.empty(int(keep.sum()), prod(shape), device=keep.device)
    origin, filled = None, 0
    with tqdm(total=len(keep), desc="Reading x", unit="row", delay=1, leave=False, disable=not verbose) as bar:
        for span, block in blocks(x, "x", keep.device, keep=keep):
            bar.update(span.stop - bar.n)
            if block.dtype != torch.uint8:
                # An offset must go before float32 rounds the variation away. Constant columns become exactly 0.
                block = block if block.dtype == torch.float32 else block.double()
                origin = block[0] if origin is None else origin
                block = block - origin
            pooled = pool_images(block, grid) if block.ndim > 2 else block
            values[filled : filled + len(block)] = pooled.reshape(len(block), -1)
            filled += len(block)
    return _standardise(values, shape)


def _standardise(values: Tensor, shape: tuple[int, ...]) -> Observations:
    extent = values.amax(0) - values.amin(0)
    varies = extent > 0
    if not varies.any():
        raise ValueError(
            "x is the same in every row, so it says nothing of the latents; pass the observations behind h"
        )
    if not varies.all():
        values, extent = values[:, varies], extent[varies]
    # Dividing by the range first keeps the squares inside float32 in any units.
    values.div_(extent).sub_(values.mean(0))
    deviation = (sum(block.square().sum(0) for _, block in blocks(values, "x", values.device)) / len(values)) ** 0.5
    return Observations(values.div_(deviation), extent.double() * deviation, varies.view(shape))
