"""Which columns of a table are measurements, and which only label or count its rows."""

import math
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from dsreg.files.images import EncodedImages, is_encoded
from dsreg.files.source import AbsentKeyError, Source, UnreadableError, listing

MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"})
TIME = re.compile(r"\d:\d\d|\d[-/.](?:\d\d?|[A-Za-z]+)[-/.]\d|^\d{4}-\d\d$")
# Also as spreadsheets print them: 1,234.5 or 1 234,5 or (1.5) or 1.5- or −1.5 or 15%.
_LIKE_A_NUMBER = re.compile(r"[-+−(]?[.,]?\d[\d.,'\s]*(?:[eE][-+−]?\d+)?[-)%]?")

# A first word such as "time" is not enough, since "time of flight" is a measurement; a unit may follow it.
_BOOKKEEPING = re.compile(
    r"(unnamed: \d+|level_\d|__index_level_\d+__|index|idx|id|row|frame|step|episode|date|datetime"
    r"|time[ _]?(stamp|step)?|(row|frame|step|sample|episode)[ _]?(id|idx|index|no|number))"
    r"([ _]?[(\[]?(s|sec|seconds|ms|us|µs|ns|utc)[)\]]?)?",
    re.IGNORECASE,
)
# Such a name is bookkeeping only above whole numbers: a refractive index is a measurement.
_LABEL = re.compile(
    r".*[ _.](index|idx|id)|trial|run|session|subject|task|seed|(next[._])?(done|success|terminated|truncated)",
    re.IGNORECASE,
)
_SAMPLE_CELLS = 1000
_FEWEST_FOR_A_TREND = 12  # fewer rows rise by chance


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame
    named: bool = True  # whether the file names its columns
    unit: str = "row"  # what the index of `cells` counts, for messages
    notes: list[str] = field(default_factory=list)
    indices: frozenset[str] = frozenset()  # columns that the file itself marks as an index or a partition

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.cells.columns]


def features(table: Table, key: str | None, *, gaps: bool = False) -> Source:
    """A table's measurements as an (n, p) array, or the arrays or images in the one column that is taken.

    `key` lists the columns to take, by name or pattern, with commas between. Without it, indices, clocks and text are
    left out. With `gaps`, a missing number is NaN and no error.
    """
    names = table.names
    kept, notes = (chosen(names, key), []) if key is not None else _measurements(table)
    if len(kept) == 1 and len(table.cells) and is_encoded(table.cells.iloc[0, kept[0]]):
        return Source(EncodedImages(f"column {names[kept[0]]!r}", table.cells.iloc[:, kept[0]].to_numpy()))
    blocks = [_numbers(table.cells.iloc[:, position], names[position], table.unit, gaps) for position in kept]
    if len(blocks) == 1 and blocks[0].ndim > 2:
        return Source(blocks[0], notes=table.notes + notes)
    blocks = [block.reshape(len(block), math.prod(block.shape[1:])) for block in blocks]
    columns = [
        names[position] if block.shape[1] == 1 else f"{names[position]}[{entry}]"
        for position, block in zip(kept, blocks, strict=True)
        for entry in range(block.shape[1])
    ]
    return Source(np.hstack(blocks, dtype=np.float64), columns if table.named else None, table.notes + notes)


def chosen(names: list[str], key: str) -> list[int]:
    positions: list[int] = []
    for wanted in [key] if key in names else [part.strip() for part in key.split(",")]:
        found = [position for position, name in enumerate(names) if name == wanted]
        found = found or [position for position, name in enumerate(names) if fnmatchcase(name, wanted)]
        if not found:
            raise AbsentKeyError(f"no column matches {wanted!r}; choose from {listing([repr(n) for n in names])}")
        positions += found
    return list(dict.fromkeys(positions))


def _measurements(table: Table) -> tuple[list[int], list[str]]:
    names = table.names
    reasons = [
        "index" if name in table.indices else _reason_to_skip(table.cells.iloc[:, position], name, position)
        for position, name in enumerate(names)
    ]
    kept = [position for position, reason in enumerate(reasons) if reason is None]
    skipped = [
        f"{name!r} ({reason})" if name else f"column {position + 1} ({reason})"
        for position, (name, reason) in enumerate(zip(names, reasons, strict=True))
        if reason and (name or reason != "empty")
    ]
    if not kept:
        raise UnreadableError(f"no column holds measurements: {listing(skipped)}; name them with FILE:COLUMN,COLUMN")
    return kept, [f"left out {listing(skipped)}"] if skipped else []


def _reason_to_skip(column: pd.Series, name: str, position: int) -> str | None:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "mM":
        return "time"
    if isinstance(column.dtype, pd.ArrowDtype):
        return None if _holds_numbers(column.dtype.pyarrow_dtype) else "text"
    if not types.is_numeric_dtype(column) and not _mostly_numbers(column):
        return "text"
    if _BOOKKEEPING.fullmatch(name) or (position == 0 and not name):
        return "index or time"
    if column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy(np.float64, na_value=np.nan)
    labels = _LABEL.fullmatch(name) and not (values % 1).any()
    return "index or time" if labels or _counts_rows(values, position) else None


def _mostly_numbers(column: pd.Series) -> bool:
    """Such a column is kept although pandas took it for text, so that an error can point at the cell to blame."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    cells = [
        cell for cell in map(str.strip, map(str, column.dropna().head(_SAMPLE_CELLS))) if cell.lower() not in MISSING
    ]
    return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(cell)) and not TIME.search(cell) for cell in cells) > len(cells)


def _counts_rows(values: np.ndarray, position: int) -> bool:
    """Whether the values are row numbers, perhaps shuffled or with gaps, or the readings of a clock."""
    if not np.isfinite(values).all():
        return False
    if position == 0 and len(values) > 1:
        ordered = np.sort(values)
        if ordered[0] in (0, 1) and (np.diff(ordered) == 1).all():
            return True
    if len(values) < _FEWEST_FOR_A_TREND:
        return False
    ticks = np.diff(values)[values[1:] != values[0]]  # without those of a clock's restarts
    if 0.75 * len(values) < len(ticks) < len(values) - 1 and np.ptp(ticks) < 0.1 * ticks.min():
        return True
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    if (steps >= 0).all() and steps.any() and values.min() > 1e9:  # Unix time, whose readings may repeat
        return True
    if not (steps > 0).all():
        return False
    # A table sorted by a measurement rises too, but by steps of every size.
    typical = np.median(steps)
    return bool((values % 1 == 0).all() or np.median(np.abs(steps - typical)) < 0.1 * typical)


def _holds_numbers(kind: pa.DataType) -> bool:
    """Whether an Arrow type is numbers, or lists of them to any depth."""
    if hasattr(kind, "value_type"):
        return _holds_numbers(kind.value_type)
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)


def _unnested(column: pd.Series, name: str) -> np.ndarray:
    """(n, ...) from a column of equally long lists, as embeddings often are in Parquet."""
    cells, shape = pa.chunked_array(pa.array(column)).combine_chunks(), [len(column)]
    if isinstance(cells, pa.FixedShapeTensorArray):
        return cells.to_numpy_ndarray()
    while hasattr(cells.type, "value_type"):
        lengths = pd.unique(cells.value_lengths().to_numpy(zero_copy_only=False))
        if len(lengths) > 1 or cells.null_count:
            raise UnreadableError(f"the lists in column {name!r} differ in length; give every row as many numbers")
        shape.append(int(lengths.max(initial=0)))
        cells = cells.flatten()
    return cells.to_numpy(zero_copy_only=False).reshape(shape)


def _numbers(column: pd.Series, name: str, unit: str, gaps: bool) -> np.ndarray:
    """(n, 1) numbers, or (n, ...) where each cell is a list."""
    if not isinstance(column.dtype, pd.ArrowDtype):
        values = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)[:, None]
    elif _holds_numbers(column.dtype.pyarrow_dtype):
        values = _unnested(column, name)
    else:
        raise UnreadableError(f"column {name!r} holds {column.dtype.pyarrow_dtype}; pick columns of numbers")
    bad = np.flatnonzero(~np.isfinite(values).all(axis=tuple(range(1, values.ndim))))
    if len(bad) and not gaps:
        cell = column.iloc[bad[0]]
        found = repr(cell[:40]) if isinstance(cell, str) else "a missing or infinite value"
        others = f" ({len(bad)} such rows)" if len(bad) > 1 else ""
        raise UnreadableError(
            f"{unit} {column.index[bad[0]]} has {found} in column {name!r}{others}; write a plain finite number, "
            "drop the row from every input, or pick other columns with FILE:COLUMN,COLUMN"
        )
    return values
