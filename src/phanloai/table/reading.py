"""CSV, .xlsx and records to a Table."""

import io
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phanloai.errors import InputError, SettingsError
from phanloai.excerpts import short
from phanloai.limits import TABLE_BYTES
from phanloai.sources.files import explain
from phanloai.sources.lines import Stream
from phanloai.sources.records import fold
from phanloai.table.delimited import Grid, read_delimited
from phanloai.table.sheet import UNNAMED, Table
from phanloai.table.values import BLANKS, NO_VALUE, key_of, tidy
from phanloai.table.workbook import grid_of_values, is_workbook, read_workbook

DECIMAL_MARKS = {"point": ".", "comma": ","}

_RULED_LINE = r"^(?:[-=_`]{3,})?$"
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
        data = _contents(source)
        if is_workbook(data):
            grid = read_workbook(data, columns, sheet, TABLE_BYTES)
        elif sheet is None:
            grid = read_delimited(data, columns)
        else:
            raise InputError("It is not an .xlsx workbook, so it has no sheets. Leave out --sheet.")
    except OSError as error:
        raise InputError(f"Cannot read {name}. {explain(error)}") from error
    except InputError as error:
        raise InputError(f"Cannot read {name}. {error}") from error
    return _with_decimal(_table(name, grid), decimal)


def from_records(records: Iterable[Mapping[str, Any]], *, name: str = "The cases", decimal: str | None = None) -> Table:
    """A table of typed-in cases, numbered from 1. A value is text, a number or None, and an empty case is kept."""
    cases = list(records)
    header = {fold(str(key)): str(key) for case in cases for key in case}
    folded = ({fold(str(key)): value for key, value in case.items()} for case in cases)
    grid = grid_of_values(list(header.values()), [[case.get(key) for key in header] for case in folded], 0)
    if not header:
        raise InputError(f"{name}: there are none. Give at least one case, with a value under a column's name.")
    return _with_decimal(_table(name, grid), decimal)


def _contents(source: str | os.PathLike[str] | bytes | BinaryIO) -> bytes:
    file: Any = io.BytesIO(source) if isinstance(source, bytes) else source
    if not isinstance(source, str | os.PathLike):
        return Stream(file).read(TABLE_BYTES)
    with Path(source).open("rb") as file:
        return Stream(file).read(TABLE_BYTES)


def _table(source: str, grid: Grid) -> Table:
    frame = grid.cells.select(pl.all().fill_null("").str.strip_chars(BLANKS))
    header = [tidy(heading) for heading in grid.header]
    cells: dict[str, pl.Series] = {}
    marks, taken = {}, set()
    for place, (heading, column) in enumerate(zip(header, frame.iter_columns(), strict=True)):
        if not heading and not (column != "").any():
            continue
        name = heading or UNNAMED.format(place + 1)
        if fold(name) in taken:
            raise InputError(f"{source}: row {grid.header_row} has two columns named {short(name)!r}. Rename one.")
        taken.add(fold(name))
        cells[name] = column
        if place in grid.exact:
            marks[name] = "."
    table = Table(source, cells, grid.row_numbers, grid.header_row, grid.separator, marks)
    if grid.header_row:
        table = table.take(_holds_data(frame, grid.header))
    if not len(table):
        raise InputError(f"{source} has no rows under its header, row {grid.header_row}. Add some.")
    return table


def _holds_data(frame: pl.DataFrame, header: list[str]) -> NDArray[np.bool_]:
    """Which rows are not empty, a ruled line, the header again, or the units under it."""
    again = pl.all_horizontal(pl.nth(place) == heading.strip(BLANKS) for place, heading in enumerate(header))
    wanted = frame.select(~again).to_series().to_numpy(writable=True)
    blank = frame.to_series().str.contains(_RULED_LINE).arg_true()
    blank = blank.filter(frame[blank].select(pl.all_horizontal(pl.all().str.contains(_RULED_LINE))).to_series())
    wanted[blank.to_numpy()] = False
    if len(frame) > 1 and _are_units(frame.row(0), frame.row(1)):
        wanted[0] = False
    return wanted


def _are_units(row: tuple[str, ...], below: tuple[str, ...]) -> bool:
    """Whether each filled cell is like `kg` or `-` and stands above a number, or is like `(kg)`."""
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
