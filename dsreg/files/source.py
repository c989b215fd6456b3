"""What every reader returns, and how it fails."""

import csv
import zipfile
import zlib
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import numpy as np
from safetensors import SafetensorError

_MOST_LISTED = 8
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


class UnreadableError(ValueError):
    """A file cannot be used as it is. The message gives the cause and the remedy."""

    named = False  # whether it starts with the file's name yet


class AbsentKeyError(UnreadableError):
    """The file is readable, but has no such array or column."""


@dataclass(frozen=True)
class Source:
    """The samples in a file or folder, one to a row."""

    values: Any  # (n, ...) anything with `.shape` and row slicing; large files stay on disk
    columns: list[str] | None = None  # a table's column names, if it has any
    notes: list[str] = field(default_factory=list)  # what was left out, for the user to check
    unpooled: Any = None  # (n, H, W, C) the real frames, where `values` holds them already pooled
    name: str = ""  # FILE or FILE:KEY, as the user gave it
    episodes: np.ndarray | None = None  # (n,) the video or the group that each row came from

    @property
    def frames(self) -> Any:
        """The samples as a person would look at them."""
        return self.values if self.unpooled is None else self.unpooled


@contextmanager
def naming(path: Path | str) -> Generator[None]:
    """Turn whatever goes wrong in reading `path` into one line that starts with its name."""
    try:
        yield
    except (*_DAMAGE, MemoryError) as error:
        detail = str(error).strip().partition("\n")[0][:160]
        match error:
            case UnreadableError(named=True):
                raise
            case UnreadableError():
                cause = str(error)
            case PermissionError():
                cause = "you have no permission to read it"
            case MemoryError():
                cause = f"no memory is left to read it{f' ({detail})' if detail else ''}; free some, or read fewer rows"
            case _:
                cause = f"it cannot be read ({detail}); if it is cut short or damaged, write it again"
        failure = UnreadableError(f"{path}: {cause}")
        failure.named = True
        raise failure from error


def listing(items: Sequence[str]) -> str:
    """The first few items, short enough for a one-line message."""
    rest = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + rest
