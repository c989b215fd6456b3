"""Array files. None is unpickled, and none is loaded whole where its format lets it stay on disk."""

import math
import pickle
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import safetensors
import torch
from numpy.lib import format as npy

from dsreg.files.columns import Table
from dsreg.files.rows import Joined, Rows, in_order
from dsreg.files.source import AbsentKeyError, Source, UnreadableError, listing


def read_npy(path: Path, key: str | None) -> Source | Table:
    with path.open("rb") as file:
        _, _, dtype = _npy_header(file)
    if dtype.hasobject:
        raise UnreadableError("it holds pickled Python objects; save one array of numbers, as with np.stack(rows)")
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    if dtype.names:
        return Table(pd.DataFrame(array))
    if key is not None:
        raise UnreadableError(f"a .npy file holds one array; leave out ':{key}'")
    return Source(array)


def read_npz(path: Path, key: str | None) -> Source:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        members = {name.removesuffix(".npy"): ZippedArray(path, archive.open(name)) for name in names}
    return pick(path, {name: member for name, member in members.items() if not member.dtype.hasobject}, key)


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
    return pick(path, dict(_tensors(content)), key)


def read_safetensors(path: Path, key: str | None) -> Source:
    with safetensors.safe_open(path, framework="pt") as file:
        names = file.keys()
        return pick(path, {name: file.get_tensor(name) for name in names}, key)


class ZippedArray(Rows):
    """One array of an .npz file. NumPy would load it whole; this inflates only as far as the rows asked for."""

    def __init__(self, path: Path, member: Any) -> None:
        self.path, self._file = path, member  # an open member outlives its archive
        self.shape, self._column_major, self.dtype = _npy_header(member)
        self._start, self._whole = member.tell(), None

    def _read(self, start: int, stop: int) -> np.ndarray:
        if self._column_major:  # no stretch of the file is a row
            if self._whole is None:
                self._whole = np.frombuffer(self._file.read(), self.dtype).reshape(self.shape, order="F")
            return self._whole[start:stop]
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
        yield prefix.rstrip("/"), content.detach()
    elif isinstance(content, Mapping | list | tuple):
        for name, item in content.items() if isinstance(content, Mapping) else enumerate(content):
            yield from _tensors(item, f"{prefix}{name}/")


def is_numeric(array: Any) -> bool:
    return isinstance(array, torch.Tensor) or array.dtype.kind in "biuf"


def pick(path: Path, arrays: Mapping[str, Any], key: str | None) -> Source:
    """The array called `key`, the episodes that match it as a pattern, or the only array of numbers.

    Single numbers, such as a stored frame rate, do not count.
    """
    arrays = {name: array for name, array in arrays.items() if array.shape}
    if key in arrays:
        return Source(arrays[key])
    numeric = {name: array for name, array in arrays.items() if is_numeric(array)}
    if not numeric:
        raise UnreadableError("it holds no array of numbers; save one with a row for each sample")
    if key is None and len(numeric) == 1:
        return Source(*numeric.values())
    if list(numeric) == [""]:
        raise UnreadableError(f"it holds one tensor without a name; leave out ':{key}'")
    if key and (matching := in_order(name for name in numeric if PurePosixPath(name).full_match(key))):
        joined = Joined(path, {name: numeric[name] for name in matching})
        return Source(joined, episodes=joined.episodes)
    families = defaultdict(list)
    for name in numeric:
        families[re.sub(r"\d+(?=/)", "*", name, count=1)].append(name)
    choices = [
        f"{pattern} ({len(names)} episodes)" if names[1:] else f"{names[0]} {tuple(numeric[names[0]].shape)}"
        for pattern, names in families.items()
    ]
    cause = "it holds several arrays" if key is None else f"it holds no array of numbers called {key!r}"
    raise AbsentKeyError(f"{cause}; pick one with FILE:KEY from {listing(choices)}")
