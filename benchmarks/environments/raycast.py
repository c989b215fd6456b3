"""A ray caster for scenes of convex solids, which needs no graphics library."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from dsreg.benchmarks.environments.base import SIZE

MAX_VERTICES = 48  # of a solid; a frame costs time in proportion, and finer outlines differ by less than a pixel
AMBIENT, HEADLIGHT, SKYLIGHT = 0.3, 0.3, 0.4


@dataclass(frozen=True)
class Solid:
    """A convex body in its own coordinates: the points p with normals @ p ≤ offsets."""

    vertices: np.ndarray  # (v, 3)
    normals: np.ndarray  # (f, 3)
    offsets: np.ndarray  # (f,)
    colour: np.ndarray  # (3,) in [0, 1]

    @classmethod
    def around(cls, points: np.ndarray, colour: np.ndarray) -> Solid:
        """The convex hull of (n, 3) points, grown from the farthest inwards until it has enough vertices."""
        hull = ConvexHull(points, qhull_options=f"TA{MAX_VERTICES - 4}")
        planes = np.unique(hull.equations.round(6), axis=0)
        return cls(points[hull.vertices], planes[:, :3], -planes[:, 3], colour)


class Camera:
    """A pinhole camera outside all solids, placed as MuJoCo places its free camera; angles are in degrees."""

    def __init__(self, lookat: np.ndarray, distance: float, azimuth: float, elevation: float, fovy: float) -> None:
        azimuth, elevation, fovy = np.radians([azimuth, elevation, fovy])
        forward = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
        right = np.array([np.sin(azimuth), -np.cos(azimuth), 0])
        self.axes = np.stack([right, np.cross(forward, right), forward])  # right, down, forward
        self.position = lookat - distance * forward
        self.focal = SIZE / 2 / np.tan(fovy / 2)
        ticks = (np.arange(SIZE) - (SIZE - 1) / 2) / self.focal
        self.rays = (np.stack([*np.meshgrid(ticks, ticks), np.ones((SIZE, SIZE))], -1) @ self.axes).astype(np.float32)

    def draw(
        self, frames: np.ndarray, nearness: np.ndarray, solid: Solid, positions: np.ndarray, rotations: np.ndarray
    ) -> None:
        """Add a solid at (n, 3) positions and (n, 3, 3) rotations to (n, 64, 64, 3) uint8 frames, in place.

        `nearness`, (n, 64, 64), holds 1 / depth of what the frames show, and is updated too.
        """
        normals = solid.normals @ rotations.mT
        clearances = solid.offsets + (normals @ (positions - self.position)[..., None])[..., 0]
        # A ray v meets a face's plane at 1 / depth = v · normal / clearance. It is inside the solid from the last
        # plane that faces the camera (clearance < 0) to the first that faces away.
        planes = (normals / clearances[..., None]).astype(np.float32)
        light = AMBIENT + HEADLIGHT * (-normals @ self.axes[2]).clip(0) + SKYLIGHT * normals[..., 2].clip(0)
        colours = (255 * light[..., None] * solid.colour).round().astype(np.uint8)
        windows = self._windows(solid.vertices @ rotations.mT + positions[:, None])
        for i, (left, top, right, bottom) in enumerate(windows.tolist()):
            if left == right or top == bottom:
                continue
            window = (i, slice(top, bottom), slice(left, right))
            rays, facing = self.rays[window[1:]].reshape(-1, 3), clearances[i] < 0
            entries = planes[i, facing] @ rays.T
            entry, exit_ = entries.min(0), (planes[i, ~facing] @ rays.T).max(0)
            seen = entry > np.maximum(exit_, nearness[window].ravel())
            mask = seen.reshape(bottom - top, right - left)
            nearness[window][mask] = entry[seen]
            frames[window][mask] = colours[i, facing][entries.T[seen].argmin(1)]

    def _windows(self, vertices: np.ndarray) -> np.ndarray:
        """(n, 4) left, top, right and bottom of the pixels that solids with (n, v, 3) vertices can cover."""
        seen = (vertices - self.position) @ self.axes.T
        # A vertex behind the camera opens the window to the edge of the frame, on its own side.
        pixels = self.focal * seen[..., :2] / seen[..., 2:].clip(1e-6) + (SIZE - 1) / 2
        return np.ceil(np.concatenate([pixels.min(1), pixels.max(1)], axis=1)).clip(0, SIZE).astype(int)
