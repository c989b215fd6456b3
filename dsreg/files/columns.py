"""Which columns of a table are measurements, and which only label or count its rows."""

import re
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
from pandas.api import types

from dsreg.files.source import Source, UnreadableError, listing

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
_SAMPLE_CELLS = 1000
_FEWEST_FOR_A_TREND = 12  # fewer rows rise by chance


def features(table: pd.DataFrame, key: str | None, *, named: bool = True, unit: str = "row") -> Source:
    """A table's measurements as an (n, p) array.

    `key` lists the columns to take, by name or pattern, with commas between. Without it, indices, clocks and text are
    left out. Messages place a row by `unit` and its label in the table's index.
    """
    names = [str(name) for name in table.columns]
    kept, notes = (_chosen(names, key), []) if key is not None else _measurements(table, names)
    blocks = [_numbers(table.iloc[:, position], names[position], unit) for position in kept]
    columns = [
        names[position] if block.shape[1] == 1 else f"{names[position]}[{entry}]"
        for position, block in zip(kept, blocks, strict=True)
        for entry in range(block.shape[1])
    ]
    return Source(np.hstack(blocks), columns if named else None, notes)


def _chosen(names: list[str], key: str) -> list[int]:
    chosen: list[int] = []
    for wanted in [key] if key in names else [part.strip() for part in key.split(",")]:
        found = [position for position, name in enumerate(names) if name == wanted]
        found = found or [position for position, name in enumerate(names) if fnmatchcase(name, wanted)]
        if not found:
            raise UnreadableError(f"no column matches {wanted!r}; choose from {listing([repr(n) for n in names])}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _measurements(table: pd.DataFrame, names: list[str]) -> tuple[list[int], list[str]]:
    reasons = [_reason_to_skip(table.iloc[:, position], name, position) for position, name in enumerate(names)]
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
    if _holds_lists(column):
        return None
    if not types.is_numeric_dtype(column) and not _mostly_numbers(column):
        return "text"
    if _BOOKKEEPING.fullmatch(name) or (position == 0 and not name):
        return "index or time"
    if column.dtype.kind in "iuf" and _counts_rows(column.to_numpy(np.float64, na_value=np.nan), position):
        return "index or time"
    return None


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
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    if (steps >= 0).all() and steps.any() and values.min() > 1e9:  # Unix time, whose readings may repeat
        return True
    if not (steps > 0).all():
        return False
    # A table sorted by a measurement rises too, but by steps of every size.
    typical = np.median(steps)
    return bool((values % 1 == 0).all() or np.median(np.abs(steps - typical)) < 0.1 * typical)


def _holds_lists(column: pd.Series) -> bool:
    first = next(iter(column.dropna()), None) if column.dtype == object else None
    return isinstance(first, np.ndarray) and first.dtype.kind in "biuf"


def _numbers(column: pd.Series, name: str, unit: str) -> np.ndarray:
    """(n, 1) finite numbers, or (n, k) where each cell is a list of k, as embeddings often are in Parquet."""
    if _holds_lists(column):
        if column.map(np.shape).nunique() > 1:
            raise UnreadableError(f"the lists in column {name!r} differ in length; give every row as many numbers")
        values = np.stack(column.tolist()).astype(np.float64)
    else:
        values = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)[:, None]
    bad = np.flatnonzero(~np.isfinite(values).all(axis=1))
    if len(bad):
        cell = column.iloc[bad[0]]
        found = repr(cell[:40]) if isinstance(cell, str) else "a missing or infinite value"
        others = f" ({len(bad)} such rows)" if len(bad) > 1 else ""
        raise UnreadableError(
            f"{unit} {column.index[bad[0]]} has {found} in column {name!r}{others}; write a plain finite number, "
            "drop the row from every input, or pick other columns with FILE:COLUMN,COLUMN"
        )
    return values
