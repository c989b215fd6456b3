"""Where the table is in a text file: its delimiter, decimal mark, header and first row of data.

The sniffers of `csv`, pandas and DuckDB lose rows or invent them without a word: below a title, above a row that is
too long, or under the header `,0,1,2` that pandas writes. Here the lower half of the first lines says what each column
holds, and the data start at the first row that agrees.
"""

import csv
import re
from statistics import mode
from typing import NamedTuple

from dsreg.files.columns import MISSING, TIME
from dsreg.files.source import UnreadableError

_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_INTEGER = re.compile(r"[-+]?\d+")
_DELIMITERS = "\t;|, "  # a comma or a space may be part of a cell, so they come last
_FEWEST_NUMBERED = 8  # no row of whole-number data counts from 0 this far by chance
EMPTY, NUMBER, CLOCK, TEXT = "-nct"  # the kinds of cell; those of a row make a string


class Layout(NamedTuple):
    delimiter: str
    decimal: str
    width: int
    first_line: int  # of the data, from 1; a line break inside quotes does not count
    header: list[str] | None
    skipped: list[int]  # lines above the data that are neither blank nor the header


def find_layout(lines: list[str]) -> Layout:
    """The layout of a file that starts with these lines."""
    delimiter, rows = _split(lines)
    body = [*rows.values()][len(rows) // 2 :]
    width = mode(map(len, body))
    columns = list(zip(*(row for row in body if len(row) == width), strict=True))
    # The data's lines may end in a delimiter where the header's does not.
    kinds = "".join(mode("".join(map(_kind, column)).replace(EMPTY, "") or EMPTY) for column in columns).rstrip(EMPTY)

    first = next((line for line, row in rows.items() if _is_data(row, kinds)), max(rows))
    below = [line for line in rows if line > first]
    able = [line for line, row in rows.items() if line < first and _can_name(row, columns, kinds)]
    # Of a row of names and a row of units, the names come first.
    header = max(able, key=lambda line: sum(map(bool, rows[line])), default=None)
    if header is None and below and _is_numbered_header(first, rows[first], [rows[line] for line in below], kinds):
        header, first = first, below[0]
    if len(rows[first]) > width:  # pandas refuses a long row, unless it is the first
        raise UnreadableError(f"line {first} has more than {width} cells; give every row as many")
    # R leaves out the cell above its row names.
    names = None if header is None else ([""] * (len(kinds) - len(rows[header])) + rows[header] + [""] * width)[:width]
    skipped = [line for line in rows if line < first and line != header]
    return Layout(delimiter, _decimal(body, delimiter), width, first, names, skipped)


def _kind(cell: str) -> str:
    if cell.lower() in MISSING:
        return EMPTY
    return NUMBER if _NUMBER.fullmatch(cell) else CLOCK if TIME.search(cell) else TEXT


def _split(lines: list[str]) -> tuple[str, dict[int, list[str]]]:
    """The first delimiter that cuts most of the later lines into cells with a number among them, and rows by line."""
    for delimiter in _DELIMITERS:
        # NumPy starts its header with "# ".
        trimmed = (line.strip(" \n") if delimiter == " " else line for line in lines)
        split = csv.reader((line.removeprefix("# ") for line in trimmed), delimiter=delimiter, skipinitialspace=True)
        rows = {line: [cell.strip() for cell in row] for line, row in enumerate(split, 1) if "".join(row).strip()}
        body = [*rows.values()][len(rows) // 2 :]
        if 2 * sum(len(row) > 1 and any(map(_NUMBER.fullmatch, row)) for row in body) > len(body):
            return delimiter, rows
    raise UnreadableError(
        "no rows of numbers were found; save UTF-8 text with a sample on each line and commas, semicolons or tabs "
        "between plain numbers"
    )


def _is_data(row: list[str], kinds: str) -> bool:
    """A row with a gap or a bad cell still counts, so that it is reported and not taken for a header."""
    if _kind(row[0]) == TEXT and not any(row[len(kinds) - 1 :]):
        return False  # a title such as "Sample rate,100,,,"
    found = "".join(_kind(cell) for cell, kind in zip(row, kinds, strict=False) if kind == NUMBER).replace(EMPTY, "")
    if not found:  # a sample that was lost, unless it is a line of dashes for units
        return len(row) >= len(kinds) and _kind(row[0]) != TEXT and "-" not in row
    return 2 * found.count(NUMBER) >= len(found)


def _can_name(row: list[str], columns: list[tuple[str, ...]], kinds: str) -> bool:
    """Whether the row has a name for each column of numbers, bar an index."""
    cells = [""] * (len(kinds) - len(row)) + row
    unnamed = [position for position, kind in enumerate(kinds) if kind == NUMBER and not cells[position]]
    indexed = unnamed == [0] and (len(row) == len(kinds) or all(map(_INTEGER.fullmatch, columns[0])))
    return (not unnamed or indexed) and len(row) >= len(kinds) - 1 and not any(row[len(columns) :])


def _is_numbered_header(line: int, row: list[str], below: list[list[str]], kinds: str) -> bool:
    """Whether a first row that is mostly numbers names the columns, as `,0,1,2`, `nm,400,410` and `0,1,2` do."""
    numbers = list(filter(_NUMBER.fullmatch, row))
    counts = numbers == [str(count) for count in range(len(numbers))]
    if not row[0] and (counts or kinds[0] != NUMBER or all(_INTEGER.fullmatch(cells[0]) for cells in below)):
        return True
    if any(_kind(cell) == TEXT and kind in (NUMBER, CLOCK) for cell, kind in zip(row, kinds, strict=False)):
        return all(map(_INTEGER.fullmatch, numbers)) or _kind(row[0]) == TEXT
    if not counts or len(numbers) < 2:
        return False
    whole = any(_INTEGER.fullmatch(cell) for cell, kind in zip(below[0], kinds, strict=False) if kind == NUMBER)
    if len(numbers) >= _FEWEST_NUMBERED or (len(numbers) > 2 and not whole):
        return True
    raise UnreadableError(
        f"line {line} ({', '.join(row)}) could be column numbers or the first sample; "
        "replace it with column names if it is a header, or put names above it if it is not"
    )


def _decimal(rows: list[list[str]], delimiter: str) -> str:
    marked = {mark: [cell for row in rows for cell in row if mark in cell and _NUMBER.fullmatch(cell)] for mark in ".,"}
    decimal = max(marked, key=lambda mark: len(marked[mark]))
    unusual = (decimal == ",") != (delimiter == ";")
    if unusual and marked[decimal] and all(map(_GROUPED.fullmatch, marked[decimal])):
        raise UnreadableError(
            f"{marked[decimal][0]!r} could have a decimal mark or a thousands separator; "
            "save the table with commas between cells, decimal points and no thousands separators"
        )
    return decimal
