"""DeepMind's files: fetched or given, checked, and converted once to a memory map."""

import hashlib
import math
import zipfile
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pooch
from filelock import FileLock
from tqdm import tqdm

from dsreg.core.disk import atomic, cache_dir

BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Archive:
    """A published file that holds one uint8 image for each point of a factor grid, slowest factor first."""

    name: str
    url: str
    sha256: str
    key: str  # of the images inside the file
    grid: tuple[int, ...]
    frame: tuple[int, ...]
    brightest: int = 255  # the value that stands for white

    @property
    def shape(self) -> tuple[int, ...]:
        return (math.prod(self.grid), *self.frame)

    def load(self, path: str | Path | None = None) -> np.ndarray:
        """All images, memory-mapped, with white at 255. They come from `path`, or without one from `url`."""
        folder = cache_dir() / "data"
        given = None if path is None else Path(path).expanduser().resolve()
        if given and not given.is_file():
            raise FileNotFoundError(f"benchmark.path: {given} is not a file. Give {self.name} as {Path(self.url).name}")
        identity = f"{given} {given.stat().st_size} {given.stat().st_mtime_ns}" if given else self.sha256
        converted = folder / f"{self.name}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.npy"
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{self.name}.lock"):  # the runs of a sweep all arrive at once
            if not converted.exists():
                self._convert(given or self._download(folder), converted)
        return np.load(converted, mmap_mode="r")

    def _download(self, folder: Path) -> Path:
        try:
            return Path(pooch.retrieve(self.url, self.sha256, Path(self.url).name, folder, progressbar=True))
        except (OSError, ValueError) as error:
            raise OSError(
                f"Could not download {self.name} from {self.url}. Fetch it another way and set benchmark.path. {error}"
            ) from error

    @contextmanager
    def _open(self, path: Path) -> Generator[Any]:
        # Only `key` is read, so the pickled metadata of the dSprites .npz stays packed.
        try:
            file = np.load(path) if zipfile.is_zipfile(path) else h5py.File(path)
        except OSError as error:
            raise ValueError(f"{path} is not a whole HDF5 or .npz file. Fetch {self.name} from {self.url}") from error
        with file:
            if self.key not in file:
                raise ValueError(f"{path} holds {sorted(file)} but no '{self.key}'. Is it {self.name}?")
            yield file[self.key]

    def _convert(self, path: Path, converted: Path) -> None:
        with self._open(path) as images, atomic(converted) as partial:
            if images.shape != self.shape or images.dtype != np.uint8:
                raise ValueError(
                    f"'{self.key}' in {path} is {images.dtype} {images.shape}, but {self.name} is uint8 {self.shape}. "
                    "Give the whole, unchanged file"
                )
            # A block that ends inside a compressed chunk would make the next block inflate that chunk again.
            chunk = (getattr(images, "chunks", None) or (1,))[0]
            rows = chunk * math.ceil(BLOCK_ROWS / chunk)
            copy = np.lib.format.open_memmap(partial, "w+", np.uint8, self.shape)
            for start in tqdm(range(0, len(copy), rows), f"Converting {self.name}", unit="block"):
                block = images[start : start + rows]
                if block.max() > self.brightest:
                    raise ValueError(f"{path} has pixels above {self.brightest}. Give the unchanged {self.name} file")
                copy[start : start + rows] = block * np.uint8(255 // self.brightest)
            copy.flush()
