"""The sheets of an .xlsx workbook, read by calamine."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from phanloai.errors import InputError
from phanloai.limits import HEADER_ROWS, MEGABYTE, SHEET_CELLS, TABLE_BYTES
from phanloai.sources.decoding import OLD_OFFICE
from phanloai.sources.files import too_large
from phanloai.sources.header import Header, count_named, find_header
from phanloai.sources.records import fold
from phanloai.sources.sheet import Sheet, Tab, as_text, check_size, sheet_of_values
from phanloai.strings import some_of, some_of_in_vietnamese

_SUMMARY_ROWS = 20
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, OSError)
FILLED_CELL = re.compile(rb"""<(?:\w++:)?c\s(?:[^<>]*?\s)??r=["']([A-Za-z]++)([0-9]++)["'](?=[^<>]*+(?<!/)>)""")


class _Fit(NamedTuple):
    """How well a sheet suits the wanted columns. The better one is the larger."""

    named: int
    is_table: bool
    """Whether it is more than a cover note."""
    rows: int
    columns: int


def read_workbook(
    data: bytes, names: Collection[str], wanted: str | None, header: range | None = None
) -> Iterator[Sheet]:
    """The `wanted` sheet; by default each visible one, those whose header has most of `names` first."""
    with _opened(data) as book:
        _check_extent(data)
        tabs = _tabs(book)
        candidates = _candidates(tabs, wanted)
        if len(candidates) > 1:
            fits = {name: _fit(book.get_sheet_by_name(name, load_merged_cells=False), names) for name in candidates}
            fitting = _fitting(fits, len(names))
            tabs = [tab._replace(fits=tab.name in fitting) for tab in tabs]
            candidates.sort(key=lambda name: (name in fitting, *fits[name][:2]), reverse=True)
        for name in candidates:
            sheet = _read_sheet(book.get_sheet_by_name(name, load_merged_cells=True), names, header)
            yield sheet._replace(name=name, position=book.sheet_names.index(name), tabs=tabs)


def list_sheets(data: bytes) -> list[Tab]:
    """Without reading them."""
    with _opened(data) as book:
        return _tabs(book)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    if data.startswith(OLD_OFFICE):
        raise InputError(
            "It is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV.",
            vietnamese="Đây là tệp .xls kiểu cũ, hoặc có mật khẩu. Hãy lưu thành .xlsx không mật khẩu, hoặc CSV.",
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > TABLE_BYTES:
                raise too_large(TABLE_BYTES)
            archive.getinfo("xl/workbook.xml")
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            "It is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV.",
            vietnamese="Tệp bị hỏng, hoặc không phải bảng tính .xlsx. Hãy mở hoặc chép bảng vào Excel,"
            " rồi lưu thành .xlsx hoặc CSV.",
            on_page="It is damaged, or is not an .xlsx workbook. Open or copy the table in Excel,"
            " and save it as .xlsx or CSV.",
        ) from error


def _read_sheet(sheet: CalamineSheet, names: Collection[str], chosen: range | None) -> Sheet:
    """Below the header, a cell merged down several rows belongs to each of them."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    header = _header(rows, names, chosen and range(chosen.start - top, chosen.stop - top))
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return sheet_of_values(header.headings, top + header.rows, rows[header.rows :])._replace(tiers=header.tiers)


def _header(rows: list[list[Any]], names: Collection[str], chosen: range | None = None) -> Header:
    return find_header([list(map(as_text, row)) for row in rows[:HEADER_ROWS]], names, chosen)


def _check_extent(data: bytes) -> None:
    """Refuse what would unpack past the limits. One stray cell in the far corner spans 17 billion."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in (member for member in archive.infolist() if "sheet" in member.filename):
            with archive.open(member) as xml:
                rows, columns, rest = 0, 0, b""
                while block := xml.read(MEGABYTE):
                    cells, rest = FILLED_CELL.findall(rest + block), block[-4096:]
                    rows = max(rows, *map(int, {digits for _, digits in cells}), 0)
                    columns = max(columns, *map(column_number, {letters for letters, _ in cells}), 0)
                    check_size(rows, columns, SHEET_CELLS)


def column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum(letter % 32 * 26**power for power, letter in enumerate(reversed(letters[:8])))


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _tabs(book: CalamineWorkbook) -> list[Tab]:
    return [Tab(sheet.name, sheet.visible != SheetVisibleEnum.Visible) for sheet in book.sheets_metadata]


def _candidates(tabs: list[Tab], wanted: str | None) -> list[str]:
    names = [tab.name for tab in tabs]
    if wanted is None:
        return [tab.name for tab in tabs if not tab.is_hidden] or [names[0]]
    if found := [name for name in names if name == wanted] or [name for name in names if fold(name) == fold(wanted)]:
        return found
    raise InputError(
        f"It has no sheet {wanted!r}. Choose from: {some_of(names)}.",
        vietnamese=f"Tệp không có trang tính {wanted!r}. Hãy chọn trong: {some_of_in_vietnamese(names)}.",
    )


def _fit(sheet: CalamineSheet, names: Collection[str]) -> _Fit:
    top = sheet.to_python(nrows=HEADER_ROWS)
    header = _header(top, names)
    below, columns = top[header.rows :], sum(map(bool, header.headings))
    is_table = columns > 1 and any(sum(value != "" for value in row) > 1 for row in below)
    named = count_named(header, names) if is_table or len(names) == sheet.width else 0
    if len(names) == 1:  # the one column that is asked for should hold something
        places = [place for place, heading in enumerate(header.headings) if fold(heading) in map(fold, names)]
        if places and all(row[places[0]] == "" for row in sheet.to_python()[header.rows :]):
            named = 0
    return _Fit(named, is_table, sheet.height - header.rows, columns)


def _fitting(fits: dict[str, _Fit], names: int) -> list[str]:
    """The sheets that have all the names. With one name or none, a summary beside a far larger table is left out."""
    best = max(fit[:2] for fit in fits.values())
    found = {name: fit for name, fit in fits.items() if fit[:2] == best and fit.is_table and fit.named >= names}
    if names > 1 or not found:
        return list(found)
    largest = max(found.values(), key=lambda fit: fit.rows * fit.columns)
    return [
        name
        for name, fit in found.items()
        if fit.rows > min(largest.rows / 3, _SUMMARY_ROWS) or fit.columns > 0.7 * largest.columns
    ]
