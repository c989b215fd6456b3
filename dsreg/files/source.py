"""What every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_MOST_LISTED = 8


class UnreadableError(ValueError):
    """A file cannot be used as it is. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class Source:
    """The samples in a file or folder, one to a row."""

    values: Any  # (n, ...) anything with `.shape` and row slicing; large files stay on disk
    columns: list[str] | None = None  # a table's column names, if it has any
    notes: list[str] = field(default_factory=list)  # what was left out, for the user to check
    unpooled: Any = None  # (n, H, W, C) the real frames, where `values` holds them already pooled
    name: str = ""  # FILE or FILE:KEY, as the user gave it

    @property
    def frames(self) -> Any:
        """The samples as a person would look at them."""
        return self.values if self.unpooled is None else self.unpooled


def listing(items: Sequence[str]) -> str:
    """The first few items, short enough for a one-line message."""
    rest = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + rest
