"""HDF5 files: behind links, compressed by any common filter, chunked in any way, or holding encoded images."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dsreg.core.arrays import MEMORY_BUDGET
from dsreg.files.arrays import pick
from dsreg.files.images import EncodedImages, is_encoded
from dsreg.files.rows import Rows
from dsreg.files.source import Source, UnreadableError

_BLOSC = 32001


def import_h5py() -> Any:
    try:
        import h5py
        import hdf5plugin  # noqa: F401  (registers Blosc, Zstd, LZ4 and other filters)
    except ModuleNotFoundError:
        raise UnreadableError("HDF5 needs h5py, which has no build for Python 3.15; use Python 3.14") from None
    return h5py


def read_hdf5(path: Path, key: str | None) -> Source:
    h5py = import_h5py()
    # The file stays open for as long as one of its data sets is held. `Chunked` does the caching.
    file, key = h5py.File(path, "r", rdcc_nbytes=0), key and key.lstrip("/")

    def walk(group: Any, prefix: str, above: list[Any]) -> Iterator[tuple[str, Any]]:
        """Unlike h5py's own visitors, this follows soft and external links."""
        for name, node in group.items():
            if isinstance(node, h5py.Group) and node not in above:
                yield from walk(node, f"{prefix}{name}/", [*above, node])
            elif isinstance(node, h5py.Dataset):
                yield prefix + name, node

    if key and file.get(key, getlink=True) is not None and file.get(key) is None:
        raise UnreadableError(f"{key!r} is a link to something that is missing; keep the linked files together")
    found = {key: file[key]} if key and isinstance(file.get(key), h5py.Dataset) else dict(walk(file, "", [file["/"]]))
    return pick(path, {name: _rows(path, node) for name, node in found.items() if node.shape}, key)


def _rows(path: Path, dataset: Any) -> Rows:
    blosc = dataset.id.get_create_plist().get_filter_by_id(_BLOSC) if dataset.chunks else None
    if blosc and len(blosc[1]) < 4:  # the filter reads its settings without looking, and would crash the process
        raise UnreadableError(f"{dataset.name} is marked as Blosc but lacks its settings; write it with hdf5plugin")
    rows = Chunked(path, dataset)
    may_be_bytes = rows.dtype.kind in "OSV" if len(rows.shape) == 1 else len(rows.shape) == 2 and rows.dtype == np.uint8
    if may_be_bytes and len(rows) and is_encoded(dataset[0]) and is_encoded(dataset[-1]):
        return EncodedImages(path, rows)
    return rows


class Chunked(Rows):
    """A data set that is read a whole band of chunks at a time, so that no chunk is inflated twice in a pass."""

    def __init__(self, path: Path, dataset: Any) -> None:
        self.path, self.shape, self.dtype, self._dataset = path, dataset.shape, dataset.dtype, dataset
        most = MEMORY_BUDGET // 4 // max(1, math.prod(self.shape[1:]) * self.dtype.itemsize)
        self._step = max(1, min(most, dataset.chunks[0])) if dataset.chunks else 1
        self.release()

    def release(self) -> None:
        self._first, self._band = 0, np.empty((0, *self.shape[1:]), self.dtype)

    def _read(self, start: int, stop: int) -> np.ndarray:
        if self._step == 1:
            return self._dataset[start:stop]
        blocks = []
        while start < stop:
            if not self._first <= start < self._first + len(self._band):
                first = start - start % self._step
                self._band, self._first = self._dataset[first : stop + -stop % self._step], first
            blocks.append(self._band[start - self._first : stop - self._first])
            start += len(blocks[-1])
        return np.concatenate(blocks)
