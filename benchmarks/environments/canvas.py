"""Anti-aliased drawing of flat scenes, many frames at once."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from dsreg.benchmarks.environments.base import SIZE, choose

ROLLS = {"top": 0.0, "rolled": np.pi / 6}

Layer = tuple[np.ndarray, Sequence[float]]  # the share of each pixel that is covered, and the RGB colour


def blend(pixels: np.ndarray, layers: Iterable[Layer]) -> np.ndarray:
    """(..., 3) uint8 pixels with the layers laid over them in order."""
    # With channels first, NumPy's inner loops run along the image and not along three colours.
    planes = np.moveaxis(pixels, -1, 0).astype(np.float32, order="C")
    for cover, colour in layers:
        for plane, value in zip(planes, colour, strict=True):
            plane += cover * (value - plane)
    return np.moveaxis(planes.round().astype(np.uint8), 0, -1)


class Canvas:
    """A view from above of a square arena, `side` units across, with y pointing down.

    The "rolled" camera is turned by 30° and drawn back until the whole arena fits.
    """

    def __init__(self, side: float, camera: str) -> None:
        roll = choose("camera", camera, ROLLS)
        cos, sin = np.cos(roll), np.sin(roll)
        self.pixel = float(side * (cos + sin) / SIZE)
        self.middle = side / 2
        self.axes = np.array([[cos, sin], [-sin, cos]])
        ticks = (np.arange(SIZE) - (SIZE - 1) / 2) * self.pixel
        centres = np.stack(np.meshgrid(ticks, ticks), -1) @ self.axes + self.middle
        self.x, self.y = (centres[..., axis].astype(np.float32) for axis in (0, 1))

    def box(self, x: np.ndarray, y: np.ndarray, left: float, top: float, right: float, bottom: float) -> np.ndarray:
        """The share of the pixels centred at (x, y) that a rectangle covers."""

        def overlap(centre: np.ndarray, low: float, high: float) -> np.ndarray:
            return ((high - centre) / self.pixel).clip(-0.5, 0.5) - ((low - centre) / self.pixel).clip(-0.5, 0.5)

        return overlap(x, left, right) * overlap(y, top, bottom)

    def disc(self, x: np.ndarray, y: np.ndarray, radius: float) -> np.ndarray:
        """The share of the pixels centred at (x, y) that a disc about the origin covers."""
        return ((radius - np.sqrt(x * x + y * y)) / self.pixel + 0.5).clip(0, 1)

    def frames(self, n: int, background: Iterable[Layer]) -> np.ndarray:
        """(n, 64, 64, 3) copies of the layers on white."""
        return np.tile(blend(np.full((SIZE, SIZE, 3), 255, np.uint8), background), (n, 1, 1, 1))

    def stamp(
        self,
        frames: np.ndarray,
        poses: np.ndarray,
        radius: float,
        sprite: Callable[[np.ndarray, np.ndarray], Iterable[Layer]],
    ) -> None:
        """Draw on each frame, in place, a sprite that lies within `radius` of its origin.

        `poses` is (n, 2) positions, or (n, 3) with an angle. `sprite` gets pixel centres in its own coordinates.
        """
        width = 2 * int(np.ceil(radius / self.pixel)) + 2
        centres = (poses[:, :2] - self.middle) @ self.axes.T / self.pixel + SIZE / 2
        corners = (centres - width / 2).round().astype(int).clip(0, SIZE - width)
        windows, xs, ys = (
            np.lib.stride_tricks.sliding_window_view(array, (width, width), axes, writeable=True)
            for array, axes in ((frames, (1, 2)), (self.x, (0, 1)), (self.y, (0, 1)))
        )
        for block in np.array_split(np.arange(len(frames)), len(frames) // 128 + 1):
            column, row = corners[block].T
            pose = poses[block].T[..., None, None].astype(np.float32)
            x, y = xs[row, column] - pose[0], ys[row, column] - pose[1]
            if len(pose) == 3:
                cos, sin = np.cos(pose[2]), np.sin(pose[2])
                x, y = cos * x + sin * y, cos * y - sin * x
            drawn = blend(np.moveaxis(windows[block, row, column], 1, -1), sprite(x, y))
            windows[block, row, column] = np.moveaxis(drawn, -1, 1)
