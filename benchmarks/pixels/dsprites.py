"""dSprites (Matthey, Higgins, Hassabis and Lerchner, 2017), with orientation cut to a quarter turn."""

import functools
import math
from typing import ClassVar

import torch
from torch import Tensor

from dsreg.benchmarks.pixels.archives import Archive
from dsreg.benchmarks.pixels.drawing import SIZE, pixel_centres
from dsreg.benchmarks.pixels.grid import GridWorld

SCALES = torch.linspace(0.5, 1, 6)
ANGLES = 2 * math.pi * torch.arange(10) / 39  # counter-clockwise; the first 10 of the file's 40
CENTRES = torch.linspace(16, 48, 32)
MOST_CROSSINGS = 4  # a row can pass through both lobes of the heart


def _outlines() -> list[Tensor]:
    """The square, the ellipse and the heart at scale 1, as polygons x + iy in pixels, with y upwards."""
    t = 2 * math.pi * torch.arange(96) / 96
    square = 9.6 * torch.tensor([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    ellipse = torch.complex(12.8 * t.cos(), 7.2 * t.sin())
    height = 13 * t.cos() - 5 * (2 * t).cos() - 2 * (3 * t).cos() - (4 * t).cos()
    return [square, ellipse, torch.complex(9.6 * t.sin() ** 3, 0.662 * height + 1.44)]


@functools.cache
def _crossings() -> Tensor:
    """(shape, scale, angle, y position, row, MOST_CROSSINGS): where each row of pixels meets the outline.

    Each is an x relative to the sprite's centre, or infinity where a row has fewer crossings.
    """
    heights = (CENTRES[:, None] - pixel_centres())[..., None]
    tables = []
    for outline in _outlines():
        for scale in SCALES:
            start = (outline * scale * torch.exp(1j * ANGLES)[:, None])[:, None, None]
            end = start.roll(1, -1)
            x = start.real + (heights - start.imag) * ((end - start).real / (end - start).imag)
            x = x.where((start.imag > heights) != (end.imag > heights), math.inf)
            tables.append(x.topk(MOST_CROSSINGS, largest=False).values)
    return torch.stack(tables).unflatten(0, (-1, len(SCALES)))


@functools.cache
def _runs() -> Tensor:
    """((SIZE + 1)², SIZE): row i·(SIZE + 1) + j is white from column i up to, but not at, column j."""
    past = torch.arange(SIZE) >= torch.arange(SIZE + 1)[:, None]
    return 255 * (past[:, None] & ~past).flatten(0, 1).to(torch.uint8)


class DSprites(GridWorld):
    """One white sprite on black. A full turn is no function of the image, since the sprites are symmetric."""

    factors: ClassVar = {"shape": 3, "scale": 6, "orientation": 10, "x": 32, "y": 32}
    archive = Archive(
        name="dSprites",
        url="https://github.com/google-deepmind/dsprites-dataset/raw/master/"
        "dsprites_ndarray_co1sh3sc6or40x32y32_64x64.hdf5",
        sha256="729fa22e884c9c500e1f17415d580746b4c5894fbbb780a1319bbcfa39a745bb",
        key="imgs",
        grid=(3, 6, 40, 32, 32),
        frame=(SIZE, SIZE),
        brightest=1,
    )

    @staticmethod
    def render(levels: Tensor) -> Tensor:
        shape, scale, angle, x, y = levels.T
        crossings = _crossings()[shape, scale, angle, y] + CENTRES[x, None, None]
        columns = (crossings - 0.5).ceil().clamp(0, SIZE).long().view(-1, MOST_CROSSINGS)
        first, second = (_runs().index_select(0, columns[:, i] * (SIZE + 1) + columns[:, i + 1]) for i in (0, 2))
        return (first | second).view(len(levels), SIZE, SIZE, 1)
