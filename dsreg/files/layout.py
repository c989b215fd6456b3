"""Where the table is in a text file: its delimiter, decimal mark, header and first row of data.

`csv.Sniffer` and pandas each get some of these wrong without a word: title rows derail the first, and the second
takes any first row for a header.
"""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from dsreg.files.columns import MISSING, TIME
from dsreg.files.source import UnreadableError

_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_INTEGER = re.compile(r"[-+]?\d+")
_DELIMITERS = "\t;|, "  # a comma or a space may be part of a cell, so they come last
_FEWEST_NUMBERED = 8  # no row of whole-number data counts from 0 this far by chance


class Kind(Enum):
    MISSING = auto()
    NUMBER = auto()
    TIME = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Row:
    line: int  # from 1; a line break inside quotes does not count
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal: str
    width: int
    first_line: int  # of the data, from 1
    header: list[str] | None
    skipped: list[int]  # lines above the data that are neither blank nor the header


def find_layout(lines: list[str]) -> Layout:
    """The layout of a file that starts with these lines."""
    delimiter, rows = _split(lines)
    body = rows[len(rows) // 2 :]
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    columns = list(zip(*(row.cells for row in body if len(row.cells) == width), strict=True))
    kinds = [_column_kind(column) for column in columns]
    if Kind.NUMBER not in kinds:
        raise _no_numbers()

    while kinds[-1] is Kind.MISSING:  # the data's lines end in a delimiter, and the header's may not
        kinds.pop()

    first = next(position for position, row in enumerate(rows) if _is_data(row, kinds) or row is rows[-1])
    # Of a row of names and a row of units, the names come first.
    header = max((row for row in rows[:first] if _can_name(row, columns, kinds)), key=_filled, default=None)
    if header is None and _is_numbered_header(rows[first], rows[first + 1 :], kinds):
        header, first = rows[first], first + 1
    if len(rows[first].cells) > width:  # pandas refuses a long row, unless it is the first
        raise UnreadableError(f"line {rows[first].line} has more than {width} cells; give every row as many")
    names = None
    if header is not None:
        # R leaves out the cell above its row names, and NumPy starts the header with "#".
        names = ([""] * (len(kinds) - len(header.cells)) + header.cells + [""] * width)[:width]
        names[0] = names[0].lstrip("# ")
    skipped = [row.line for row in rows[:first] if row is not header]
    return Layout(delimiter, _decimal(columns, delimiter), width, rows[first].line, names, skipped)


def _kind(cell: str) -> Kind:
    if cell.lower() in MISSING:
        return Kind.MISSING
    if _NUMBER.fullmatch(cell):
        return Kind.NUMBER
    return Kind.TIME if TIME.search(cell) else Kind.TEXT


def _column_kind(cells: tuple[str, ...]) -> Kind:
    kinds = Counter(kind for kind in map(_kind, cells) if kind is not Kind.MISSING)
    return kinds.most_common(1)[0][0] if kinds else Kind.MISSING


def _no_numbers() -> UnreadableError:
    return UnreadableError(
        "no rows of numbers were found; save UTF-8 text with a sample on each line and commas, semicolons or tabs "
        "between plain numbers"
    )


def _split(lines: list[str]) -> tuple[str, list[Row]]:
    """The first delimiter that cuts most of the later lines into cells with a number among them, and the rows."""
    for delimiter in _DELIMITERS:
        rows = []
        for line, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            cells = [cell.strip() for cell in cells]
            if delimiter == " ":
                cells = [cell for cell in cells if cell not in ("", "#")]
            if any(cells):
                rows.append(Row(line, cells))
        body = rows[len(rows) // 2 :]
        if 2 * sum(len(row.cells) > 1 and any(map(_NUMBER.fullmatch, row.cells)) for row in body) > len(body):
            return delimiter, rows
    raise _no_numbers()


def _over_numbers(row: Row, kinds: list[Kind]) -> list[Kind]:
    """The kinds of the row's cells in the columns that hold numbers."""
    return [_kind(cell) for cell, kind in zip(row.cells, kinds, strict=False) if kind is Kind.NUMBER]


def _is_data(row: Row, kinds: list[Kind]) -> bool:
    """A row with a gap or a bad cell still counts, so that it is reported and not taken for a header."""
    cells = _over_numbers(row, kinds)
    if _kind(row.cells[0]) is Kind.TEXT and not any(row.cells[len(kinds) - 1 :]):
        return False  # a title such as "Sample rate,100,,,"
    if all(cell is Kind.MISSING for cell in cells):  # a sample that was lost, unless it is a line of dashes for units
        return len(row.cells) >= len(kinds) and _kind(row.cells[0]) is not Kind.TEXT and "-" not in row.cells
    return cells.count(Kind.NUMBER) >= max(1, cells.count(Kind.TEXT) + cells.count(Kind.TIME))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _can_name(row: Row, columns: list[tuple[str, ...]], kinds: list[Kind]) -> bool:
    """Whether the row has a name for each column of numbers, bar an index."""
    cells = [""] * (len(kinds) - len(row.cells)) + row.cells
    unnamed = [position for position, kind in enumerate(kinds) if kind is Kind.NUMBER and not cells[position]]
    indexed = unnamed == [0] and (len(row.cells) == len(kinds) or all(map(_INTEGER.fullmatch, columns[0])))
    return (not unnamed or indexed) and len(row.cells) >= len(kinds) - 1 and not any(row.cells[len(columns) :])


def _is_numbered_header(row: Row, below: list[Row], kinds: list[Kind]) -> bool:
    """Whether a first row that is mostly numbers names the columns, as `,0,1,2`, `nm,400,410` and `0,1,2` do."""
    if not below:
        return False
    numbers = [cell for cell in row.cells if _kind(cell) is Kind.NUMBER]
    whole = all(map(_INTEGER.fullmatch, numbers))
    counts = whole and [int(cell) for cell in numbers] == list(range(len(numbers)))
    others = [(cell, kind) for cell, kind in zip(row.cells, kinds, strict=False) if _kind(cell) is not Kind.NUMBER]
    if not row.cells[0] and (
        counts or kinds[0] is not Kind.NUMBER or all(_INTEGER.fullmatch(r.cells[0]) for r in below)
    ):
        return True
    if any(_kind(cell) is Kind.TEXT and kind in (Kind.NUMBER, Kind.TIME) for cell, kind in others):
        return whole or _kind(row.cells[0]) is Kind.TEXT
    if not counts or len(numbers) < 2:
        return False
    fractional = [
        not _INTEGER.fullmatch(cell) for cell, kind in zip(below[0].cells, kinds, strict=False) if kind is Kind.NUMBER
    ]
    if len(numbers) >= _FEWEST_NUMBERED or (len(numbers) > 2 and all(fractional)):
        return True
    raise UnreadableError(
        f"line {row.line} ({', '.join(row.cells)}) could be column numbers or the first sample; "
        "replace it with column names if it is a header, or put names above it if it is not"
    )


def _decimal(columns: list[tuple[str, ...]], delimiter: str) -> str:
    numbers = [[cell for cell in column if _NUMBER.fullmatch(cell)] for column in columns]
    marked = {mark: [cell for column in numbers for cell in column if mark in cell] for mark in ".,"}
    decimal = "," if len(marked[","]) > len(marked["."]) else "."
    unusual = (decimal == ",") != (delimiter == ";")
    if unusual and marked[decimal] and all(map(_GROUPED.fullmatch, marked[decimal])):
        raise UnreadableError(
            f"{marked[decimal][0]!r} could have a decimal mark or a thousands separator; "
            "save the table with commas between cells, decimal points and no thousands separators"
        )
    return decimal
