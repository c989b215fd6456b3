"""Tables, as text or Parquet."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from dsreg.files.columns import features
from dsreg.files.layout import find_layout
from dsreg.files.source import Source, UnreadableError, listing

MOST_TABLE_BYTES = 2**30  # a table is held in memory, at several times its size on disk
_SAMPLE_LINES = 200
_SUMMARIES = ("total", "totals", "sum", "mean", "average")
# Numbers read the same in every common encoding, so a stray byte in a name need not stop the fit.
_ENCODING, _ERRORS = "utf-8-sig", "replace"


def read_text(path: Path, key: str | None) -> Source:
    _check_size(path)
    with path.open(encoding=_ENCODING, errors=_ERRORS) as file:
        layout = find_layout(list(islice(file, _SAMPLE_LINES)))
    try:
        table = pd.read_csv(
            path,
            encoding=_ENCODING,
            encoding_errors=_ERRORS,
            sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
            decimal=layout.decimal,
            skiprows=layout.first_line - 1,
            header=None,
            names=range(layout.width),
            skipinitialspace=True,
            skip_blank_lines=False,  # so that the index counts lines
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise UnreadableError(f"{cause}; give every row as many cells, and close every quote") from error
    table.index += layout.first_line
    table = table.dropna(how="all")
    if str(table.iloc[-1, 0]).strip(" :").lower() in _SUMMARIES and table[0].eq(table.iloc[-1, 0]).sum() == 1:
        raise UnreadableError(f"line {table.index[-1]} ({table.iloc[-1, 0]}) sums up the others; remove it")
    if layout.decimal == ",":  # pandas leaves a whole column as text if one cell is bad
        table = table.replace(r"^([-+]?\d*),(\d+)(?![\d.,])", r"\1.\2", regex=True)
    table.columns = layout.header or [f"column {position + 1}" for position in range(layout.width)]
    source = features(table, key, named=layout.header is not None, unit="line")
    if not layout.skipped:
        return source
    note = f"skipped line{'s' * (len(layout.skipped) > 1)} {listing([str(n) for n in layout.skipped])} above the data"
    return replace(source, notes=[note, *source.notes])


def read_parquet(path: Path, key: str | None) -> Source:
    _check_size(path)
    with path.open("rb") as file:
        return features(pd.read_parquet(file).reset_index(drop=True), key)


def _check_size(path: Path) -> None:
    size = path.stat().st_size
    if size > MOST_TABLE_BYTES:
        raise UnreadableError(
            f"it has {size / 2**30:.1f} GiB, and tables are read up to {MOST_TABLE_BYTES / 2**30:g} GiB; "
            "save the numbers as .npy or .h5, which stay on disk"
        )
