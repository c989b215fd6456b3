"""From `FILE` or `FILE:KEY` to the reader for its format."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dsreg.files import arrays, hdf5, tables
from dsreg.files.columns import Table, chosen, features
from dsreg.files.images import IMAGE_SUFFIXES, TIFF_SUFFIXES, ImageFiles
from dsreg.files.rows import in_order
from dsreg.files.source import AbsentKeyError, Source, UnreadableError, listing, naming
from dsreg.files.videos import VIDEO_SUFFIXES, read_videos

_READERS = {
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".pt": arrays.read_torch,
    ".pth": arrays.read_torch,
    ".safetensors": arrays.read_safetensors,
    ".h5": hdf5.read_hdf5,
    ".hdf5": hdf5.read_hdf5,
    ".csv": tables.read_text,
    ".tsv": tables.read_text,
    ".txt": tables.read_text,
    ".parquet": tables.read_parquet,
}


def read(location: str | Path, *, pool: int = 16, progress: bool = False) -> Source:
    """The samples at `FILE`, `FILE:KEY` or `FOLDER`. The key names an array, or the columns of a table.

    A video is pooled onto a `pool` x `pool` grid as it is decoded, with a progress bar if asked.
    Raises UnreadableError, a ValueError that names the file, the cause and the remedy.
    """
    path, key = locate(location)
    with naming(path):
        found = stored(path, key, pool, progress)
        source = features(found, key) if isinstance(found, Table) else found
        if not arrays.is_numeric(source.values):
            raise UnreadableError(f"it holds {source.values.dtype} values; save real numbers")
    shape = tuple(source.values.shape)
    if len(shape) < 2 or 0 in shape:
        raise UnreadableError(f"{location}: it has the shape {shape}; save a row of numbers for each sample")
    return replace(source, name=str(location))


def holds(location: str | Path) -> bool:
    """Whether `FILE:KEY` names an array or columns. A file that cannot be read is still an error."""
    path, key = locate(location)
    with naming(path), suppress(AbsentKeyError):
        found = stored(path, key)
        return not isinstance(found, Table) or bool(chosen(found.names, key or "*"))
    return False


def locate(location: str | Path) -> tuple[Path, str | None]:
    """The path and the key in `FILE:KEY`. Either may hold colons of its own."""
    text = str(location)
    for end in [len(text), *(position for position, letter in enumerate(text) if letter == ":")]:
        path = Path(text[:end]).expanduser()
        if text[:end] and path.exists():
            return path, text[end + 1 :] or None
    raise UnreadableError(f"{text}: there is no such file or folder; check the path")


def stored(path: Path, key: str | None, pool: int = 16, progress: bool = False) -> Source | Table:
    """The array that `key` picks, of any shape and type, or the whole table."""
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (*VIDEO_SUFFIXES, *TIFF_SUFFIXES):
        return _read_frames(path, key, pool, progress)
    if suffix not in _READERS:
        raise UnreadableError(f"unknown format; use {', '.join(_READERS)}, a video, a TIFF stack or a folder of frames")
    if path.stat().st_size == 0:
        raise UnreadableError("it is empty; write it again")
    return _READERS[suffix](path, key)


def _read_frames(path: Path, key: str | None, pool: int, progress: bool) -> Source | Table:
    """A folder is read as whatever it has most of: images or videos, or else the parts of a Parquet table."""
    names = in_order(file.name for file in path.iterdir() if not file.name.startswith(".")) if path.is_dir() else []
    visible = [path / name for name in names] if path.is_dir() else [path]
    kinds = {"images": IMAGE_SUFFIXES, "videos": VIDEO_SUFFIXES}
    kind = max(kinds, key=lambda kind: sum(file.suffix.lower() in kinds[kind] for file in visible))
    files = [file for file in visible if file.suffix.lower() in kinds[kind]]
    if not files and any(path.rglob("*.parquet")):
        return tables.read_parquet(path, key)
    if not files:
        raise UnreadableError("it holds no images, videos or Parquet files; name a file, or the folder with the frames")
    if key is not None:
        raise UnreadableError(f"frames have no keys; leave out ':{key}'")
    source = Source(ImageFiles(path, files)) if kind == "images" else read_videos(path, files, pool, progress)
    others = [repr(file.name) for file in visible if file.suffix.lower() not in kinds[kind]]
    return replace(source, notes=[f"left out {listing(others)} (not {kind})"] if others else [])
