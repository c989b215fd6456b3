"""Still images, upright and at full depth: files, the pages of a TIFF, or JPEG and PNG bytes inside an array."""

import io
import warnings
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import ExifTags, Image, ImageOps

from dsreg.files.rows import Rows
from dsreg.files.source import UnreadableError
from dsreg.files.videos import pixels

TIFF_SUFFIXES = (".tif", ".tiff")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", *TIFF_SUFFIXES, ".webp", ".ppm", ".pgm")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")


class ImageFiles(Rows):
    """Every page of these files, as an (n, H, W, C) array."""

    def __init__(self, path: Path, files: Sequence[Path]) -> None:
        self._pages = [(file, page) for file in files for page in range(_count_pages(file))]
        self._file = None
        _, first = self._decode(*self._pages[0])
        self.path, self.shape, self.dtype = path, (len(self._pages), *first.shape), first.dtype

    def _decode(self, file: Path, page: int) -> tuple[str, np.ndarray]:
        name = f"page {page + 1} of {file.name}" if page else file.name
        with _readable(name):
            if file != self._file:  # a TIFF stays open, since finding a page means walking all those before it
                self._image, self._file = Image.open(file), file
                self._deep = file.read_bytes() if _is_deep(self._image) else None
            self._image.seek(page)
            return name, _upright(self._image, self._deep)

    def _read(self, start: int, stop: int) -> np.ndarray:
        return _stacked(self, (self._decode(file, page) for file, page in self._pages[start:stop]))


class EncodedImages(Rows):
    """Rows that each hold the bytes of a JPEG or PNG file, perhaps padded, as an (n, H, W, C) array."""

    def __init__(self, path: Path | str, cells: Any) -> None:
        self._cells = cells
        _, first = self._decode(0, cells[0])
        self.path, self.shape, self.dtype = path, (len(cells), *first.shape), first.dtype

    @staticmethod
    def _decode(row: int, cell: Any) -> tuple[str, np.ndarray]:
        data = bytes(cell)
        with _readable(f"row {row}"), Image.open(io.BytesIO(data)) as image:
            return f"row {row}", _upright(image, data if _is_deep(image) else None)

    def _read(self, start: int, stop: int) -> np.ndarray:
        return _stacked(self, map(self._decode, range(start, stop), self._cells[start:stop], strict=True))


def is_encoded(cell: Any) -> bool:
    return isinstance(cell, bytes | np.ndarray | np.void) and bytes(cell).startswith(_SIGNATURES)


def _count_pages(file: Path) -> int:
    if file.suffix.lower() not in TIFF_SUFFIXES:
        return 1
    with _readable(file.name), warnings.catch_warnings():
        warnings.filterwarnings("error", "Corrupt EXIF|Possibly corrupt|Truncated")  # the later pages would be lost
        with Image.open(file) as image:
            return getattr(image, "n_frames", 1)


@contextmanager
def _readable(name: str) -> Generator[None]:
    try:
        yield
    except (OSError, ValueError, SyntaxError, TypeError, EOFError, UserWarning, Image.DecompressionBombError) as error:
        cause = "its format is unknown" if isinstance(error, Image.UnidentifiedImageError) else error
        raise UnreadableError(f"{name} is not a readable image ({cause}); write it again") from error


def _stacked(rows: Rows, images: Iterable[tuple[str, np.ndarray]]) -> np.ndarray:
    block = []
    for name, image in images:
        if (image.shape, image.dtype) != (rows.shape[1:], rows.dtype):
            raise UnreadableError(
                f"{name} has the shape {image.shape} of {image.dtype}, but the first frame has {rows.shape[1:]} of "
                f"{rows.dtype}; keep only frames of one size and depth"
            )
        block.append(image)
    return np.stack(block)


def _is_deep(image: Any) -> bool:
    """Whether an image that is not loaded yet has colours of 16 bits, which Pillow would cut to 8."""
    match image.format:
        case "PNG":
            return image.mode != "I;16" and ";16" in image.tile[0].args
        case "TIFF":
            return image.mode in ("RGB", "RGBA") and max(image.tag_v2[ExifTags.Base.BitsPerSample]) > 8
        case "PPM":
            return image.mode == "RGB" and image.tile[0].codec_name != "raw" and image.tile[0].args[1] > 255
    return False


def _upright(image: Any, deep: bytes | None) -> np.ndarray:
    """(H, W, C). `deep` is the file's bytes, if FFmpeg has to decode them."""
    if deep is None:
        form, image = image.format, ImageOps.exif_transpose(image)
        if image.mode.startswith("I;16") or (image.mode, form) == ("I", "PPM"):
            return np.asarray(image, np.uint16)[..., None]
        if image.mode in ("I", "F"):  # depth maps and microscopy, which RGB would clip
            return np.asarray(image, np.float32)[..., None]
        return np.asarray(image.convert("RGB"))
    if image.format == "TIFF":  # FFmpeg decodes the page that the header points to
        deep = b"".join([deep[:4], image.tag_v2.offset.to_bytes(4, "little" if deep[:2] == b"II" else "big"), deep[8:]])
    decoder: Any = av.CodecContext.create(image.format.lower(), "r")
    return pixels([*decoder.decode(av.Packet(deep)), *decoder.decode(None)][0])
