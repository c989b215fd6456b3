"""From `FILE` or `FILE:KEY` to the reader for its format."""

import csv
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import av
from safetensors import SafetensorError

from dsreg.files import arrays, media, tables
from dsreg.files.source import Source, UnreadableError

_READERS = {
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".pt": arrays.read_torch,
    ".pth": arrays.read_torch,
    ".safetensors": arrays.read_safetensors,
    ".h5": arrays.read_hdf5,
    ".hdf5": arrays.read_hdf5,
    ".csv": tables.read_text,
    ".tsv": tables.read_text,
    ".txt": tables.read_text,
    ".parquet": tables.read_parquet,
}
_VIDEOS = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ogv", ".gif")
# What the libraries raise for a file that is cut short or is not what its suffix says.
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    csv.Error,
    zipfile.BadZipFile,
    zlib.error,
    SafetensorError,
    av.FFmpegError,
)


def read(location: str | Path, *, pool: int = 16, progress: bool = False) -> Source:
    """The samples at `FILE`, `FILE:KEY` or `FOLDER`. The key names an array, or the columns of a table.

    A video is pooled onto a `pool` x `pool` grid as it is decoded, with a progress bar if asked.
    Raises UnreadableError, a ValueError that names the file, the cause and the remedy.
    """
    path, key = _locate(location)
    try:
        source = _read(path, key, pool, progress)
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from error
    except PermissionError as error:
        raise UnreadableError(f"{path}: you have no permission to read it") from error
    except _DAMAGE as error:
        detail = str(error).strip().partition("\n")[0][:160]
        raise UnreadableError(
            f"{path}: it cannot be read as {path.suffix} ({detail}); if it is cut short or damaged, write it again"
        ) from error
    shape = tuple(source.values.shape)
    if len(shape) < 2 or 0 in shape:
        raise UnreadableError(f"{location}: it has the shape {shape}; save a row of numbers for each sample")
    return replace(source, name=str(location))


def _locate(location: str | Path) -> tuple[Path, str | None]:
    """The path and the key in `FILE:KEY`. Either may hold colons of its own."""
    text = str(location)
    for end in [len(text), *(position for position, letter in enumerate(text) if letter == ":")]:
        path = Path(text[:end]).expanduser()
        if text[:end] and path.exists():
            return path, text[end + 1 :] or None
    raise UnreadableError(f"{text}: there is no such file or folder; check the path")


def _read(path: Path, key: str | None, pool: int, progress: bool) -> Source:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in _VIDEOS:
        if key is not None:
            raise UnreadableError(f"frames have no keys; leave out ':{key}'")
        return media.read_folder(path) if path.is_dir() else media.read_video(path, pool, progress)
    if suffix not in _READERS:
        raise UnreadableError(f"unknown format; use {', '.join(_READERS)}, a folder of images or a video")
    if path.stat().st_size == 0:
        raise UnreadableError("it is empty; write it again")
    return _READERS[suffix](path, key)
