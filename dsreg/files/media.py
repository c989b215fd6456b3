"""Folders of images and videos, decoded a few frames at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np
import torch
from natsort import natsorted, ns
from PIL import Image
from tqdm import tqdm

from dsreg.core.arrays import BLOCK_ELEMENTS, MEMORY_BUDGET
from dsreg.core.limits import MAX_OBSERVED
from dsreg.files.source import Source, UnreadableError, listing
from dsreg.inputs.observations import pool_images

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
_SMALLEST_GRID = 4  # a side shorter than the three channels would be taken for them; the estimator pools further


def read_folder(path: Path) -> Source:
    visible = natsorted(
        (file for file in path.iterdir() if not file.name.startswith(".")),
        key=lambda file: file.name,
        alg=ns.IGNORECASE,
    )
    images = [file for file in visible if file.suffix.lower() in IMAGE_SUFFIXES]
    if not images:
        raise UnreadableError(
            f"it holds no images ({', '.join(IMAGE_SUFFIXES)}); name a file, or the folder that holds the frames"
        )
    others = [repr(file.name) for file in visible if file.suffix.lower() not in IMAGE_SUFFIXES]
    return Source(ImageFiles(images), notes=[f"left out {listing(others)} (not images)"] if others else [])


def read_video(path: Path, pool: int, progress: bool) -> Source:
    """Only decoding tells how many frames a video has, so it is pooled here and not by the estimator."""
    grid = max(pool, _SMALLEST_GRID)
    pooled: list[torch.Tensor] = []
    held = 0
    with tqdm(_decode(path), desc="Reading video", unit="frame", disable=not progress, leave=False, delay=1) as bar:
        frames = iter(bar)
        for first in frames:
            if not pooled:
                size = first.width, first.height
            block = [first, *islice(frames, BLOCK_ELEMENTS // (3 * first.width * first.height))]
            pooled.append(pool_images(np.stack([_rgb(frame, size) for frame in block]), grid))
            held += pooled[-1].nbytes
            if pooled[-1][0].numel() > MAX_OBSERVED or held > MEMORY_BUDGET:
                raise UnreadableError(
                    f"its pooled frames pass the limit of {MAX_OBSERVED} values each or {MEMORY_BUDGET // 2**30} GiB "
                    "in all; lower the pool"
                )
    if not pooled:
        raise UnreadableError("it has no frames; check that the recording finished")
    values = torch.cat(pooled)
    return Source(values, unpooled=VideoFrames(path, len(values), size))


class ImageFiles:
    """Images of one size as an (n, H, W, C) array whose rows are decoded when sliced."""

    def __init__(self, files: list[Path]) -> None:
        self._files = files
        first = _image(files[0])
        self.shape = (len(files), *first.shape)
        self.dtype = first.dtype

    def __getitem__(self, rows: slice) -> np.ndarray:
        files = self._files[rows]
        block = np.empty((len(files), *self.shape[1:]), self.dtype)
        for row, file in enumerate(files):
            image = _image(file)
            if image.shape != self.shape[1:]:
                raise UnreadableError(
                    f"{file} has the shape {image.shape}, but {self._files[0].name} has {self.shape[1:]}; "
                    "keep only frames of one size in the folder"
                )
            block[row] = image
        return block


class VideoFrames:
    """A video as an (n, H, W, 3) array. Slices taken in rising order cost one pass in all."""

    def __init__(self, path: Path, n_frames: int, size: tuple[int, int]) -> None:
        self.shape = (n_frames, size[1], size[0], 3)
        self._path, self._size = path, size
        self._frames, self._position = _decode(path), 0

    def __getitem__(self, rows: slice) -> np.ndarray:
        start, stop, _ = rows.indices(self.shape[0])
        if start < self._position:
            self._frames, self._position = _decode(self._path), 0
        frames = islice(self._frames, start - self._position, stop - self._position)
        self._position = stop
        return np.stack([_rgb(frame, self._size) for frame in frames])


def _image(file: Path) -> np.ndarray:
    try:
        with Image.open(file) as image:
            if image.mode == "F" or image.mode.startswith("I"):  # depth maps and microscopy, which RGB would clip
                return np.asarray(image, dtype=np.float32)[..., None]
            return np.asarray(image.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise UnreadableError(f"{file} is not a readable image ({error}); write it again") from error


def _decode(path: Path) -> Iterator[av.VideoFrame]:
    # Given a name, FFmpeg would read "a:b.mp4" as a protocol and "%d" as a pattern.
    with path.open("rb") as file, av.open(file, "r") as container:
        if not container.streams.video:
            raise UnreadableError("it has no video stream; save other recordings as an array or a table")
        yield from container.decode(video=0)


def _rgb(frame: av.VideoFrame, size: tuple[int, int]) -> np.ndarray:
    return frame.to_ndarray(format="rgb24", width=size[0], height=size[1])
