"""Arrays whose rows stay on disk until they are sliced, and the order in which numbered parts follow each other."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dsreg.files.source import UnreadableError, naming


class Rows(ABC):
    """A read-only array. A run of rows costs only those; any other index reads them all first."""

    path: Path | str  # for errors
    shape: tuple[int, ...]
    dtype: Any

    @abstractmethod
    def _read(self, start: int, stop: int) -> np.ndarray:
        """At least one row."""

    def __getitem__(self, index: Any) -> np.ndarray:
        if isinstance(index, int | np.integer):
            row = range(len(self))[index]
            return self[row : row + 1][0]
        if not isinstance(index, slice) or index.step not in (None, 1):
            return self[:][index]
        start, stop, _ = index.indices(len(self))
        with naming(self.path):
            return self._read(start, stop) if start < stop else np.empty((0, *self.shape[1:]), self.dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self[:], dtype)


class Joined(Rows):
    """Arrays one after another, such as the episodes of a recording."""

    def __init__(self, path: Path, parts: Mapping[str, Any]) -> None:
        self._parts = [_as_numpy(part) for part in parts.values()]
        first = self._parts[0]
        for name, part in zip(parts, self._parts, strict=True):
            if (part.shape[1:], part.dtype) != (first.shape[1:], first.dtype):
                raise UnreadableError(
                    f"the rows of {name} are {part.shape[1:]} {part.dtype}, and those of {next(iter(parts))} "
                    f"{first.shape[1:]} {first.dtype}; give episodes of one shape and type"
                )
        lengths = [len(part) for part in self._parts]
        self.episodes = np.arange(len(lengths)).repeat(lengths)
        self._starts = np.cumsum([0, *lengths]).tolist()
        self.path, self.shape, self.dtype = path, (sum(lengths), *first.shape[1:]), first.dtype
        self._open = 0

    def _read(self, start: int, stop: int) -> np.ndarray:
        blocks = []
        for part in range(self.episodes[start], self.episodes[stop - 1] + 1):
            if part != self._open:  # thousands of episodes must not each hold a file or a buffer
                getattr(self._parts[self._open], "release", lambda: None)()
                self._open = part
            blocks.append(self._parts[part][max(0, start - self._starts[part]) : stop - self._starts[part]])
        return np.concatenate(blocks)


def _as_numpy(part: Any) -> Any:
    if not isinstance(part, torch.Tensor):
        return part
    return (part.float() if part.dtype == torch.bfloat16 else part).detach().numpy()


def in_order(names: Iterable[str]) -> list[str]:
    """Names by the numbers in them: 2 before 10, and the time 7.05 before 7.1.

    Where 7.1 and 7.10 could both be meant, and nothing is written like 7.05, the digits after the point count frames.
    """
    names = list(names)
    fractions = {digits for name in names for digits in re.findall(r"\d\.(\d\d+)", name)}
    counted = any(digits[-1] == "0" for digits in fractions) and not any(digits[0] == "0" for digits in fractions)
    number = re.compile(r"(\d+)" if counted else r"(\d+(?:\.\d+)?)")

    def key(name: str) -> tuple[list[Any], str]:
        return [Decimal(part) if odd % 2 else part for odd, part in enumerate(number.split(name.lower()))], name

    return sorted(names, key=key)
