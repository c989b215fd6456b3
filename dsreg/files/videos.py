"""Videos, decoded a few frames at a time: upright, at full depth, and with no frame lost unnoticed."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any

import av
import numpy as np
import torch
from tqdm import tqdm

from dsreg.core.arrays import BLOCK_ELEMENTS, MEMORY_BUDGET
from dsreg.core.limits import MAX_OBSERVED
from dsreg.files.rows import Joined, Rows
from dsreg.files.source import Source, UnreadableError, naming
from dsreg.inputs.observations import pool_images

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ogv", ".gif")
_MPEG_JITTER = 4.5  # frames; in a whole .mpg file, FFmpeg's timestamps jump by as many as 3
_SMALLEST_GRID = 4  # a side shorter than the three channels would be taken for them; the estimator pools further


def read_videos(path: Path, files: Sequence[Path], pool: int, progress: bool) -> Source:
    """Each video is an episode. Only decoding tells how many frames it has, so it is pooled here, in the same pass."""
    pooled: list[torch.Tensor] = []
    videos, held = {}, 0
    with tqdm(desc="Reading video", unit="frame", disable=not progress, leave=False, delay=1) as bar:
        for file in files:
            with naming(file):
                frames, n_frames = _decode(file), 0
                if (first := next(frames, None)) is None:
                    raise UnreadableError("it has no frames; check that the recording finished")
                size = first.width, first.height
                for block in batched(
                    chain([first], frames), 1 + BLOCK_ELEMENTS // (3 * size[0] * size[1]), strict=False
                ):
                    pooled.append(
                        pool_images(np.stack([pixels(each, size) for each in block]), max(pool, _SMALLEST_GRID))
                    )
                    held, n_frames = held + pooled[-1].nbytes, n_frames + len(block)
                    bar.update(len(block))
                    if pooled[-1][0].numel() > MAX_OBSERVED or held > MEMORY_BUDGET:
                        raise UnreadableError(
                            f"its pooled frames pass the limit of {MAX_OBSERVED} values each or "
                            f"{MEMORY_BUDGET // 2**30} GiB in all; lower the pool"
                        )
                videos[file.name] = VideoFrames(file, n_frames, first)
    joined = Joined(path, videos)
    return Source(torch.cat(pooled), unpooled=joined, episodes=joined.episodes)


class VideoFrames(Rows):
    """A video as an (n, H, W, C) array. Slices taken in rising order cost one pass in all."""

    def __init__(self, path: Path, n_frames: int, first: av.VideoFrame) -> None:
        array = pixels(first)
        self.path, self.shape, self.dtype = path, (n_frames, *array.shape), array.dtype
        self._size = first.width, first.height
        self.release()

    def release(self) -> None:
        self._frames, self._position = _decode(Path(self.path)), 0

    def _read(self, start: int, stop: int) -> np.ndarray:
        if start < self._position:
            self.release()
        frames = islice(self._frames, start - self._position, stop - self._position)
        self._position = stop
        return np.stack([pixels(frame, self._size) for frame in frames])


def pixels(frame: av.VideoFrame, size: tuple[int, int] | None = None) -> np.ndarray:
    """(H, W, C) as a player would show it: uint8 RGB, or uint16 grey or RGB if it has more than 8 bits."""
    parts = frame.format.components
    form = "rgb24" if parts[0].bits <= 8 else "gray16le" if len(parts) < 3 else "rgb48le"
    width, height = size or (None, None)
    array = np.atleast_3d(frame.to_ndarray(format=form, width=width, height=height))
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return array
    # Set from a video's display rotation or an image's EXIF orientation. It maps (x, y) to (ax + cy, bx + dy).
    a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
    array, across, down = (array.swapaxes(0, 1), c, b) if abs(b) > abs(a) else (array, a, d)
    return array[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]


def _decode(path: Path) -> Iterator[av.VideoFrame]:
    # Given a name, FFmpeg would read "a:b.mp4" as a protocol and "%d" as a pattern.
    with path.open("rb") as file:
        with _logged_errors() as opening:
            container = av.open(file, "r")
        with container:
            if not container.streams.video:
                raise UnreadableError("it has no video stream; save other recordings as an array or a table")
            count = 0
            try:
                for frame in _checked(container, opening):
                    yield frame
                    count += 1
            except (av.FFmpegError, _LostFramesError) as error:
                raise UnreadableError(
                    f"it is damaged or cut short near frame {count}, so frames would be lost; copy it again, or "
                    "encode what is left anew with ffmpeg and embed that"
                ) from error


class _LostFramesError(Exception):
    pass


def _checked(container: Any, opening: list[str]) -> Iterator[av.VideoFrame]:
    """FFmpeg skips what is damaged, which would shift every later row, and says so only in flags and in its log.

    Only the demuxer's complaints count, since decoders also log harmless ones. `opening` has those made so far.
    """
    stream, demuxer = container.streams.video[0], container.format.name
    packets, end, due = container.demux(stream), 0, None
    while True:
        with _logged_errors() as complaining:
            packet = next(packets, None)
        if demuxer in complaining or (packet is not None and packet.is_corrupt):
            raise _LostFramesError
        if packet is None:
            break
        end = max(end, (packet.dts or 0) + (packet.duration or 1))
        for frame in packet.decode():
            # An .mpg file has no index but a steady rate, so a loss shows as a gap in time.
            timed = demuxer == "mpeg" and frame.pts is not None and frame.duration
            if frame.is_corrupt or (timed and due is not None and frame.pts > due):
                raise _LostFramesError
            due = frame.pts + _MPEG_JITTER * frame.duration if timed else None
            yield frame
    # An index tells where the last frame lies, and an AVI file's header its length, in the units of its timestamps.
    last = stream.index_entries[-1] if len(stream.index_entries) else None
    cut = (last and last.pos + last.size > container.size) or (demuxer == "avi" and end < stream.frames - 1)
    if cut or demuxer in opening:
        raise _LostFramesError


@contextmanager
def _logged_errors() -> Generator[list[str]]:
    """Afterwards the list names the parts of FFmpeg that logged an error."""
    names: list[str] = []
    level, skip = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as log:
            yield names
        names += [name for _, name, _ in log]
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skip)
