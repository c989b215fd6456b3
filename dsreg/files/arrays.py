"""Array files. None is unpickled, and none is loaded whole where its format lets it stay on disk."""

import math
import pickle
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors
import torch
from numpy.lib import format as npy

from dsreg.files.columns import features
from dsreg.files.source import Source, UnreadableError, listing

_NUMERIC = "biuf"


def read_npy(path: Path, key: str | None) -> Source:
    with path.open("rb") as file:
        _, _, dtype = _npy_header(file)
    if dtype.hasobject:
        raise UnreadableError("it holds pickled Python objects; save one array of numbers, as with np.stack(rows)")
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    if dtype.names:
        return features(pd.DataFrame(array), key)
    if dtype.kind not in _NUMERIC:
        raise UnreadableError(f"it holds {dtype} values; save real numbers")
    if key is not None:
        raise UnreadableError(f"a .npy file holds one array; leave out ':{key}'")
    return Source(array)


def read_npz(path: Path, key: str | None) -> Source:
    with zipfile.ZipFile(path) as archive:
        members = {
            name.removesuffix(".npy"): ZippedArray(path, name) for name in archive.namelist() if name.endswith(".npy")
        }
    array = _pick({name: member for name, member in members.items() if member.dtype.kind in _NUMERIC}, key)
    # In column-major order no stretch of the file is a row.
    return Source(np.load(path, allow_pickle=False)[array.member] if array.column_major else array)


def read_torch(path: Path, key: str | None) -> Source:
    if not zipfile.is_zipfile(path):
        raise UnreadableError("it is damaged, or in the format before torch 1.6, which is unsafe; save it again")
    try:
        content = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except pickle.UnpicklingError as error:
        raise UnreadableError(
            "it is damaged or holds more than tensors, and unpickling could run code; "
            "save a tensor or a dict of tensors with torch.save"
        ) from error
    return Source(_pick(dict(_tensors(content)), key).detach())


def read_safetensors(path: Path, key: str | None) -> Source:
    with safetensors.safe_open(path, framework="pt") as file:
        names = file.keys()
        return Source(_pick({name: file.get_tensor(name) for name in names}, key))


def read_hdf5(path: Path, key: str | None) -> Source:
    h5py = import_h5py()
    file = h5py.File(path, "r")  # stays open for as long as one of its datasets is held
    datasets = {}

    def collect(name: str, node: Any) -> None:
        if isinstance(node, h5py.Dataset) and node.dtype.kind in _NUMERIC:
            datasets[name] = node

    file.visititems(collect)
    return Source(_pick(datasets, key and key.lstrip("/")))


def import_h5py() -> Any:
    try:
        import h5py
    except ModuleNotFoundError:
        raise UnreadableError("HDF5 needs h5py, which has no build for Python 3.15; use Python 3.14") from None
    return h5py


class ZippedArray:
    """One array of an .npz file. NumPy would load it whole; this inflates only as far as the rows asked for."""

    def __init__(self, path: Path, member: str) -> None:
        self.member = member
        with zipfile.ZipFile(path) as archive:
            self._file = archive.open(member)  # an open member outlives its archive
        self.shape, self.column_major, self.dtype = _npy_header(self._file)
        self._start = self._file.tell()

    def __getitem__(self, rows: slice) -> np.ndarray:
        start, stop, _ = rows.indices(self.shape[0])
        row_bytes = math.prod(self.shape[1:]) * self.dtype.itemsize
        self._file.seek(self._start + start * row_bytes)
        data = bytearray(self._file.read((stop - start) * row_bytes))
        return np.frombuffer(data, self.dtype).reshape(stop - start, *self.shape[1:])


def _npy_header(file: Any) -> tuple[tuple[int, ...], bool, np.dtype]:
    """Shape, whether column-major, and dtype."""
    read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    return read(file)


def _tensors(content: Any, prefix: str = "") -> Iterator[tuple[str, torch.Tensor]]:
    """The tensors in nested dicts and lists, named like `train/h`."""
    if isinstance(content, torch.Tensor):
        yield prefix.rstrip("/"), content
    elif isinstance(content, Mapping | list | tuple):
        for name, item in content.items() if isinstance(content, Mapping) else enumerate(content):
            yield from _tensors(item, f"{prefix}{name}/")


def _pick(arrays: Mapping[str, Any], key: str | None) -> Any:
    """The array called `key`, or the only one. Single numbers, such as a stored frame rate, do not count."""
    arrays = {name: array for name, array in arrays.items() if array.shape}
    if not arrays:
        raise UnreadableError("it holds no array of numbers; save one with a row for each sample")
    if key in arrays:
        return arrays[key]
    if key is None and len(arrays) == 1:
        return next(iter(arrays.values()))
    if list(arrays) == [""]:
        raise UnreadableError(f"it holds one tensor without a name; leave out ':{key}'")
    cause = "it holds several arrays" if key is None else f"it holds no array of numbers called {key!r}"
    choices = listing([f"{name} {tuple(array.shape)}" for name, array in arrays.items()])
    raise UnreadableError(f"{cause}; pick one with FILE:KEY from {choices}")
