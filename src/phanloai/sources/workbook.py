"""The sheets of an .xlsx workbook, read by calamine."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from phanloai.errors import InputError
from phanloai.limits import HEADER_ROWS, MEGABYTE, SHEET_CELLS, TABLE_BYTES
from phanloai.sources.decoding import OLD_OFFICE
from phanloai.sources.files import too_large
from phanloai.sources.header import find_header
from phanloai.sources.records import fold
from phanloai.sources.sheet import Sheet, as_text, check_size, sheet_of_values
from phanloai.strings import some_of

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, OSError)
_FILLED_CELL = re.compile(rb"""<(?:\w++:)?c\s(?:[^<>]*?\s)??r=["']([A-Za-z]++)([0-9]++)["'](?=[^<>]*+(?<!/)>)""")


def read_workbook(data: bytes, names: Collection[str], wanted: str | None) -> Iterator[Sheet]:
    """The `wanted` sheet; by default each visible one, those whose header has most of `names` first."""
    if data.startswith(OLD_OFFICE):
        raise InputError("It is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV.")
    try:
        _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        fits = {
            name: _fit(book.get_sheet_by_name(name, load_merged_cells=False), names)
            for name in _candidates(book, wanted)
        }
        for name in sorted(fits, key=fits.__getitem__, reverse=True):
            sheet = _read_sheet(book.get_sheet_by_name(name, load_merged_cells=True), names)
            yield sheet._replace(name=name, position=book.sheet_names.index(name))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("It is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV.") from error


def _read_sheet(sheet: CalamineSheet, names: Collection[str]) -> Sheet:
    """A cell merged down several rows belongs to each of them."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    header = find_header([list(map(as_text, row)) for row in rows[:HEADER_ROWS]], names)
    return sheet_of_values(header.headings, top + header.rows, rows[header.rows :])


def _check_extent(data: bytes) -> None:
    """Refuse what would unpack past the limits. One stray cell in the far corner spans 17 billion."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > TABLE_BYTES:
            raise too_large(TABLE_BYTES)
        archive.getinfo("xl/workbook.xml")
        for member in (member for member in archive.infolist() if "sheet" in member.filename):
            with archive.open(member) as xml:
                rows, columns, rest = 0, 0, b""
                while block := xml.read(MEGABYTE):
                    cells, rest = _FILLED_CELL.findall(rest + block), block[-4096:]
                    rows = max(rows, *map(int, {digits for _, digits in cells}), 0)
                    columns = max(columns, *map(_column_number, {letters for letters, _ in cells}), 0)
                    check_size(rows, columns, SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum(letter % 32 * 26**power for power, letter in enumerate(reversed(letters[:8])))


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is None:
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return visible or [book.sheet_names[0]]
    if found := [name for name in book.sheet_names if fold(name) == fold(wanted)]:
        return found
    raise InputError(f"It has no sheet {wanted!r}. Choose from: {some_of(book.sheet_names)}.")


def _fit(sheet: CalamineSheet, names: Collection[str]) -> tuple[int, bool]:
    """How many of `names` appear in one of its first rows, and whether it is more than a cover note."""
    top = [{fold(as_text(value)) for value in row} - {""} for row in sheet.to_python(nrows=HEADER_ROWS)]
    named = max((len(row.intersection(map(fold, names))) for row in top), default=0)
    is_table = sum(len(row) > 1 for row in top) > 1
    return named if is_table or len(names) == sheet.width else 0, is_table
