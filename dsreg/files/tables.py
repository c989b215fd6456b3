"""Tables, as text or Parquet."""

from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dsreg.files.columns import Table
from dsreg.files.layout import find_layout
from dsreg.files.rows import in_order
from dsreg.files.source import UnreadableError, listing

MOST_TABLE_BYTES = 2**30  # a table is held in memory, at several times its size on disk
_SAMPLE_LINES = 200
_SUMMARIES = ("total", "totals", "sum", "mean", "average")
# Numbers read the same in every common encoding, so a stray byte in a name need not stop the fit.
_ENCODING, _ERRORS = "utf-8-sig", "replace"


def read_text(path: Path, _key: str | None) -> Table:
    _check_size([path])
    with path.open(encoding=_ENCODING, errors=_ERRORS) as file:
        layout = find_layout([line.replace("−", "-") for line in islice(file, _SAMPLE_LINES)])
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
    # pandas leaves a whole column as text if one cell is bad, or has a Unicode minus sign.
    table = table.replace("−", "-", regex=True)
    if layout.decimal == ",":
        table = table.replace(r"^([-+]?\d*),(\d+)([eE][-+]?\d+)?$", r"\1.\2\3", regex=True)
    table.columns = layout.header or [f"column {position + 1}" for position in range(layout.width)]
    note = f"skipped line{'s' * (len(layout.skipped) > 1)} {listing([str(n) for n in layout.skipped])} above the data"
    return Table(table, layout.header is not None, "line", [note] if layout.skipped else [])


def read_parquet(path: Path, _key: str | None) -> Table:
    """One file, or the parts in a folder and its subfolders, which may be named like `episode=3`."""
    names = in_order(file.relative_to(path).as_posix() for file in path.rglob("*.parquet"))
    names = [name for name in names if not any(part.startswith((".", "_")) for part in name.split("/"))]
    files = [path / name for name in names] if path.is_dir() else [path]
    _check_size(files)
    parts, partitions = [], []
    for file in files:
        with file.open("rb") as opened:
            parts.append(pq.ParquetFile(opened).read())
        if parts[-1].column_names != parts[0].column_names:
            raise UnreadableError(
                f"{file} has other columns than {files[0]}; name the folder of one table, such as data"
            )
        partitions.append(dict(name.split("=", 1) for name in file.relative_to(path).parent.parts if "=" in name))
    table = pa.concat_tables(parts, promote_options="permissive")
    indices = [name for name in (table.schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]
    for position, column in enumerate(table.schema):
        if pa.types.is_struct(column.type) and "bytes" in column.type.names:  # an image, as Hugging Face stores one
            table = table.set_column(position, column.name, table[position].combine_chunks().field("bytes"))
    cells = table.to_pandas(ignore_metadata=True, types_mapper=_as_lists)
    for name in partitions[0]:
        cells[name] = (
            pd.Series([each.get(name) for each in partitions]).repeat([len(part) for part in parts]).to_numpy()
        )
    # Partitioning regroups the rows, and only an index still knows their order.
    order = next((name for name in (*indices, "index") if name in cells and cells[name].is_unique), None)
    if partitions[0] and order:
        cells = cells.sort_values(order, ignore_index=True)
    return Table(cells, indices=frozenset([*indices, *partitions[0]]))


def _as_lists(kind: pa.DataType) -> pd.ArrowDtype | None:
    """Lists stay Arrow's, since pandas would make an object of each."""
    return pd.ArrowDtype(kind) if hasattr(kind, "value_type") and not pa.types.is_dictionary(kind) else None


def _check_size(files: list[Path]) -> None:
    size = sum(file.stat().st_size for file in files)
    if size > MOST_TABLE_BYTES:
        raise UnreadableError(
            f"it has {size / 2**30:.1f} GiB, and tables are read up to {MOST_TABLE_BYTES / 2**30:g} GiB; "
            "save the numbers as .npy or .h5, which stay on disk"
        )
