"""3DShapes (Burgess and Kim, 2018): one object in a square room, seen from a camera that circles it."""

import functools
import math
from typing import ClassVar

import torch
from torch import Tensor

from dsreg.benchmarks.pixels.archives import Archive
from dsreg.benchmarks.pixels.drawing import SIZE, hues, pixel_centres, to_bytes
from dsreg.benchmarks.pixels.grid import GridWorld

# The stand-in's geometry and light are fitted to published frames. x is right, y is up and z is towards the camera.
ANGLES = torch.linspace(-30, 30, 15).deg2rad()
HALF_SIDES = torch.linspace(0.457, 0.768, 8).tolist()  # of the cube; the other shapes are in proportion
SHAPES = ("cube", "cylinder", "sphere", "capsule")
CAMERA_DISTANCE, CAMERA_HEIGHT, FOCAL_LENGTH, HORIZON = 4.0, 1.18, 63.3, 34.1
ROOM_HALF_WIDTH, WALL_HEIGHT = 7.36, 4.25
SKY = torch.tensor([153, 226, 249], dtype=torch.uint8)
SUN = torch.nn.functional.normalize(torch.tensor([-0.27, 1.0, -0.03]), dim=0)
AMBIENT = 0.33
SUNLIGHT, HEADLIGHT = torch.tensor([0.72, 0.0, 0.6]), torch.tensor([0.0, 0.8, 0.62])  # on floor, wall and object

Span = tuple[Tensor, Tensor]  # the distances at which rays enter and leave a convex solid; a miss has enter > leave


def _slab(origin: Tensor, direction: Tensor, low: float, high: float) -> Span:
    a, b = (low - origin) / direction, (high - origin) / direction
    return a.minimum(b), a.maximum(b)


def _ball(origin: Tensor, direction: Tensor, radius: float) -> Span:
    """A ball about zero; given two of the three coordinates, an endless cylinder."""
    speed = direction.square().sum(0)
    middle = -(origin * direction).sum(0) / speed
    square = middle**2 - (origin.square().sum(0) - radius**2) / speed
    half = square.abs().sqrt().copysign(square)
    return middle - half, middle + half


def _entry(*spans: Span) -> Tensor:
    """The distance to the intersection of convex solids, or infinity."""
    enter, leave = (torch.stack(torch.broadcast_tensors(*ends)) for ends in zip(*spans, strict=True))
    return enter.amax(0).where((enter.amax(0) <= leave.amin(0)) & (leave.amin(0) > 0), math.inf)


def _cast(shape: str, r: float, origin: Tensor, direction: Tensor) -> tuple[Tensor, Tensor]:
    """The distance along rays (3, ...) to an object that stands on the floor, and its unit normal there."""
    up = torch.tensor([0.0, 1.0, 0.0]).view(3, 1, 1, 1)
    if shape in ("cube", "cylinder"):
        top = _slab(origin[1], direction[1], 0, 2 * r)
        if shape == "cube":
            distance = _entry(top, *(_slab(origin[axis], direction[axis], -r, r) for axis in (0, 2)))
            point = origin + distance * direction
            side = point.sign() * (point.abs() == point[::2].abs().amax(0)) * (1 - up)
        else:
            distance = _entry(top, _ball(origin[::2], direction[::2], 1.114 * r))
            side = (origin + distance * direction) * (1 - up)
        normal = up.where(distance == top[0], side)
    else:  # a sphere is a capsule with no shaft
        radius, shaft = (1.218 * r, 0.0) if shape == "sphere" else (0.907 * r, 1.91 * r)
        low, high = radius, radius + shaft
        distance = _entry(_slab(origin[1], direction[1], low, high), _ball(origin[::2], direction[::2], radius))
        for centre in (low, high):
            distance = distance.minimum(_entry(_ball(origin - centre * up, direction, radius)))
        point = origin + distance * direction
        normal = point - up * point[1].clamp(low, high)
    return distance, normal / normal.square().sum(0).sqrt()


def _rays() -> tuple[Tensor, Tensor]:
    """The camera's position (3, angle, 1, 1) and the direction of each pixel (3, angle, H, W)."""
    sin, cos = ANGLES.sin()[:, None, None], ANGLES.cos()[:, None, None]
    right = (pixel_centres() - SIZE / 2) / FOCAL_LENGTH
    up = (HORIZON - pixel_centres()[:, None]) / FOCAL_LENGTH
    origin = torch.stack([CAMERA_DISTANCE * sin, torch.full_like(sin, CAMERA_HEIGHT), CAMERA_DISTANCE * cos])
    return origin, torch.stack(torch.broadcast_tensors(right * cos - sin, up, -right * sin - cos))


def _surfaces(shape: str, r: float) -> tuple[Tensor, Tensor]:
    """What each pixel (angle, H, W) shows (0 floor, 1 wall, 2 object, 3 sky), and how brightly that is lit."""
    origin, direction = _rays()
    sides, back = (_slab(origin[axis], direction[axis], -ROOM_HALF_WIDTH, ROOM_HALF_WIDTH)[1] for axis in (0, 2))
    wall = sides.minimum(back)
    floor = (-origin[1] / direction[1]).where(direction[1] < 0, math.inf)
    solid, solid_normal = _cast(shape, r, origin, direction)
    distance, region = torch.stack([floor, wall, solid]).min(0)
    point = origin + distance * direction
    room_normal = torch.stack([-direction[0].sign() * (distance == sides), region == 0, distance == back])
    normal = solid_normal.where(region == 2, room_normal)

    sun = SUN.view(3, 1, 1, 1)
    sunlit = (region != 0) | _cast(shape, r, point, sun)[0].isinf()
    facing = (normal[::2] * origin[::2]).sum(0) / CAMERA_DISTANCE
    light = AMBIENT + SUNLIGHT[region] * sunlit * (normal * sun).sum(0).relu() + HEADLIGHT[region] * facing.relu()
    return region.where((region != 1) | (point[1] < WALL_HEIGHT), 3), light


@functools.cache
def _layers() -> Tensor:
    """(3, hue · geometry, H, W, 3): the floor, the wall with the sky, and the object, each black elsewhere.

    A frame is the sum of one image from each layer, which costs far less than colouring it pixel by pixel.
    """
    views = [_surfaces(shape, r) for r in HALF_SIDES for shape in SHAPES]
    region, light = (torch.cat(part) for part in zip(*views, strict=True))
    layers = torch.empty(3, 10, *region.shape, 3, dtype=torch.uint8)
    masks = [(region == i)[..., None].repeat(1, 1, 1, 3) for i in range(4)]
    for hue, colour in enumerate(hues(10)):
        painted = to_bytes(light[..., None] * colour)
        for layer in range(3):
            torch.mul(painted, masks[layer], out=layers[layer, hue])
    layers[1] += masks[3] * SKY
    return layers.flatten(1, 2)


class Shapes3D(GridWorld):
    factors: ClassVar = {"floor hue": 10, "wall hue": 10, "object hue": 10, "scale": 8, "shape": 4, "orientation": 15}
    archive = Archive(
        name="3DShapes",
        url="https://storage.googleapis.com/3d-shapes/3dshapes.h5",
        sha256="0a0f6ed98baff276a50f3a081a7434d788da63cb135a98189b2a5b5769be1785",
        key="images",
        grid=tuple(factors.values()),
        frame=(SIZE, SIZE, 3),
    )

    @staticmethod
    def render(levels: Tensor) -> Tensor:
        scale, shape, angle = levels.T[3:]
        geometry = (scale * len(SHAPES) + shape) * len(ANGLES) + angle
        rows = levels.T[:3] * (len(HALF_SIDES) * len(SHAPES) * len(ANGLES)) + geometry
        floor, wall, solid = (layer.index_select(0, row) for layer, row in zip(_layers(), rows, strict=True))
        return floor.add_(wall).add_(solid)
