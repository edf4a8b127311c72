"""A sheet of an .xlsx workbook, or any rows of Python values, to a grid of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from phanloai.errors import InputError
from phanloai.excerpts import some_of
from phanloai.limits import HEADER_ROWS, SHEET_CELLS
from phanloai.output.blocks import well_formed
from phanloai.sources.files import too_large
from phanloai.sources.records import fold
from phanloai.sources.rows import find_header
from phanloai.table.delimited import Grid, check_size
from phanloai.table.header import settle_header
from phanloai.table.values import tidy

_ZIP, _OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, OSError)
_FILLED_CELL = r"""<(?:\w+:)?c\s(?:[^>]*\s)?r=["'][A-Za-z]+[0-9]+["'](?:[^>]*[^/>])?>"""
_FRACTION = re.compile(r"[0-9][.,][0-9]")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_LOCKED))


def read_workbook(data: bytes, names: Collection[str], sheet: str | None, most_bytes: int) -> Grid:
    """The named sheet; by default the first visible one of those whose header has most of `names`."""
    if data.startswith(_OLD_OR_LOCKED):
        raise InputError("It is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV.")
    try:
        _check_extent(data, most_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in _candidates(book, sheet))
        chosen = max(sheets, key=lambda one: _merit(one, names))
        rows = _rows(chosen)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV.") from error
    top = [[tidy(as_text(value)) for value in row] for row in rows[:HEADER_ROWS]]
    index = _header_index(top, names)
    if index < 0:
        raise InputError(f"Its sheet {chosen.name!r} is empty. Name another with --sheet.")
    index, header = settle_header(top, index, names)
    above = chosen.start[0] if chosen.start else 0
    return grid_of_values(header, rows[index + 1 :], above + index + 1)


def grid_of_values(header: list[str], rows: Sequence[Sequence[Any]], header_row: int) -> Grid:
    """`rows` hold text, numbers, dates or None, and are as wide as the header."""
    cells, exact = {}, []
    for place in range(len(header)):
        values = [row[place] for row in rows]
        cells[str(place)] = pl.Series([as_text(value) for value in values], dtype=pl.String)
        if not any(isinstance(value, str) and _FRACTION.search(value) for value in values):
            exact.append(place)
    return Grid(header, header_row, pl.DataFrame(cells), np.arange(len(rows)) + header_row + 1, exact=exact)


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: 15 digits, and 7 for 7.0."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else well_formed(str(value))


def _check_extent(data: bytes, most_bytes: int) -> None:
    """Refuse what would unpack past the limits. One stray cell in the far corner spans 17 billion."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > most_bytes:
            raise too_large(most_bytes)
        archive.getinfo("xl/workbook.xml")
        for member in archive.infolist():
            if "sheet" in member.filename:
                xml = pl.Series([archive.read(member).decode(errors="replace")])
                cells = xml.str.extract_all(_FILLED_CELL).item().str.extract_groups(r"\sr=.([A-Za-z]+)([0-9]+)")
                letters, digits = cells.struct.unnest()
                width = max((_column_number(one) for one in letters.unique()), default=0)
                check_size(max(map(int, digits.unique()), default=0), width, SHEET_CELLS)


def _column_number(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**power for power, letter in enumerate(reversed(letters[:8])))


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is None:
        return [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if found := [name for name in book.sheet_names if fold(name) == fold(wanted)]:
        return found
    raise InputError(f"It has no sheet {wanted!r}. Choose from: {some_of(book.sheet_names)}.")


def _merit(sheet: CalamineSheet, names: Collection[str]) -> tuple[int, bool]:
    """How many of `names` stand in one of its first rows, and whether it is more than a cover note."""
    top = [{fold(as_text(value)) for value in row} - {""} for row in sheet.to_python(nrows=HEADER_ROWS)]
    named = max((len(row.intersection(map(fold, names))) for row in top), default=0)
    is_table = sum(len(row) > 1 for row in top) > 1
    return named if is_table or len(names) == sheet.width else 0, is_table


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """The rows from the first that is used. A cell merged down several rows belongs to each of them."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _header_index(top: list[list[str]], names: Collection[str]) -> int:
    text = io.StringIO()
    csv.writer(text).writerows(top)
    return find_header(["sep=,", *text.getvalue().splitlines()], names)[0] - 1
