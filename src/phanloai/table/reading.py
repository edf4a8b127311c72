"""CSV, .xlsx and records to a Table."""

import io
import os
import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import InputError, SettingsError
from phanloai.limits import TABLE_BYTES, TABLE_CELLS
from phanloai.output.blocks import in_blocks
from phanloai.sources.files import explain
from phanloai.sources.lines import Stream
from phanloai.sources.records import fold
from phanloai.sources.rows import read_sheets
from phanloai.sources.sheet import Sheet, check_size, sheet_of_values
from phanloai.strings import short, tidy
from phanloai.table.table import UNNAMED, Table, TextColumn
from phanloai.table.values import BLANKS, NO_VALUE, key_of

DECIMAL_MARKS = {"point": ".", "comma": ","}

_RULED_LINE = re.compile(r"(?:[-=_`]{3,})?")
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT = re.compile(r"[^0-9?]{1,10}")


def read(
    source: str | os.PathLike[str] | bytes | BinaryIO,
    columns: Collection[str] = (),
    *,
    name: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read CSV or .xlsx from a path, bytes or an open binary file. The contents tell the format, not the name.

    `columns` are names that the header should have: they help to find it, and its sheet. `name` is what messages
    call the table. `decimal` is "point" or "comma", for numbers such as 1.234.
    """
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "The table")
    try:
        found = next(read_sheets(Stream(io.BytesIO(_contents(source))), columns, sheet))
        if not found.header:
            what = f"Its sheet {found.name!r} is empty" if found.name else "It is empty"
            raise InputError(f"{what}, or its first rows are. Put the columns' names in the first row.")
        cells = _read_columns(found)
    except OSError as error:
        raise InputError(f"Cannot read {name}. {explain(error)}") from error
    except InputError as error:
        raise InputError(f"Cannot read {name}. {error}") from error
    return _with_decimal(_table(name, found, *cells), decimal)


def from_records(records: Iterable[Mapping[str, Any]], *, name: str = "The cases", decimal: str | None = None) -> Table:
    """A table of typed-in cases, numbered from 1. A value is text, a number or None, and an empty case is kept."""
    cases = list(records)
    header = {fold(str(key)): str(key) for case in cases for key in case}
    folded = ({fold(str(key)): value for key, value in case.items()} for case in cases)
    sheet = sheet_of_values(list(header.values()), 0, [[case.get(key) for key in header] for case in folded])
    if not header:
        raise InputError(f"{name}: there are none. Give at least one case, with a value under a column's name.")
    return _with_decimal(_table(name, sheet, *_read_columns(sheet)), decimal)


def _contents(source: str | os.PathLike[str] | bytes | BinaryIO) -> bytes:
    file: Any = io.BytesIO(source) if isinstance(source, bytes) else source
    if not isinstance(source, str | os.PathLike):
        return Stream(file).read(TABLE_BYTES)
    with Path(source).open("rb") as file:
        return Stream(file).read(TABLE_BYTES)


def _read_columns(sheet: Sheet) -> tuple[list[TextColumn], NDArray[np.int64]]:
    """A column for each heading, and the rows' numbers. InputError for a row that cannot be read."""
    width, numbers = len(sheet.header), list[int]()
    texts: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes = [array("i") for _ in range(width)]
    for rows in in_blocks(sheet.rows):
        if bad := next((row for row in rows if row.error), None):
            raise InputError(f"Row {bad.number}: {bad.error}")
        numbers += [row.number for row in rows]
        check_size(len(numbers), width, TABLE_CELLS)
        columns = zip_longest(sheet.header, *(row.cells for row in rows), fillvalue="")
        for (_, *cells), its_texts, its_codes in zip(columns, texts, codes, strict=True):
            its_codes.extend(map(its_texts.__getitem__, cells))
    trimmed = (np.array([text.strip(BLANKS) for text in distinct], object) for distinct in texts)
    return list(map(TextColumn, trimmed, map(np.asarray, codes))), np.array(numbers, np.int64)


def _table(source: str, sheet: Sheet, columns: list[TextColumn], row_numbers: NDArray[np.int64]) -> Table:
    cells: dict[str, TextColumn] = {}
    marks, taken = {}, set()
    for place, (heading, column) in enumerate(zip(map(tidy, sheet.header), columns, strict=True)):
        if not heading and not any(column.texts):
            continue
        name = heading or UNNAMED.format(place + 1)
        if fold(name) in taken:
            raise InputError(f"{source}: row {sheet.header_row} has two columns named {short(name)!r}. Rename one.")
        taken.add(fold(name))
        cells[name] = column
        if place in sheet.exact_columns:
            marks[name] = "."
    table = Table(source, cells, row_numbers, sheet.header_row, sheet.separator, marks)
    if sheet.header_row:
        table = table.take(_holds_data(columns))
    if not len(table):
        raise InputError(f"{source} has no rows under its header, row {sheet.header_row}. Add some.")
    return table


def _holds_data(columns: list[TextColumn]) -> NDArray[np.bool_]:
    """Which rows are not blank, a ruled line, or the units under the header."""
    wanted = np.zeros(len(columns[0]), bool)
    for column in columns:
        if not wanted.all():
            wanted |= ~column.matches(_RULED_LINE.fullmatch)
    if len(wanted) > 1 and _are_units(*zip(*(column[:2] for column in columns), strict=True)):
        wanted[0] = False
    return wanted


def _are_units(row: tuple[str, ...], below: tuple[str, ...]) -> bool:
    """Whether each filled cell is like `kg` or `-` and is above a number, or is like `(kg)`."""
    return all(
        _BRACKETED.fullmatch(cell) or (_UNIT.fullmatch(cell) and under[-1:].isdigit() and key_of(cell) not in NO_VALUE)
        for cell, under in zip(row, below, strict=True)
        if cell
    )


def _with_decimal(table: Table, decimal: str | None) -> Table:
    if decimal is None:
        return table
    if decimal not in DECIMAL_MARKS:
        raise SettingsError(f"The decimal mark cannot be {decimal!r}. Choose from: {', '.join(DECIMAL_MARKS)}.")
    return replace(table, decimal_marks=dict.fromkeys(table.cells, DECIMAL_MARKS[decimal]) | table.decimal_marks)
