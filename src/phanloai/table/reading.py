"""CSV, .xlsx and records to a Table."""

import io
import os
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import InputError, SettingsError
from phanloai.limits import HEADER_ROWS, TABLE_BYTES, TABLE_CELLS
from phanloai.messages import Message
from phanloai.output.blocks import in_blocks
from phanloai.sources.files import explain
from phanloai.sources.lines import Stream
from phanloai.sources.records import fold
from phanloai.sources.rows import read_whole_sheets
from phanloai.sources.sheet import Sheet, check_size, sheet_of_values
from phanloai.strings import short, some_of, some_of_in_vietnamese, tidy
from phanloai.table.advice import Advice, TableError
from phanloai.table.row_ranges import parse_ranges, within
from phanloai.table.stray_rows import split_rows
from phanloai.table.table import UNNAMED, Table, TextColumn
from phanloai.table.values import BLANKS

DECIMAL_MARKS = {"point": ".", "comma": ","}

_PDF = b"%PDF-"


def read(
    source: str | os.PathLike[str] | bytes | BinaryIO,
    columns: Collection[str] = (),
    *,
    name: str | None = None,
    sheet: str | None = None,
    header: int | str | None = None,
    rows: str | None = None,
    keep: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read CSV or .xlsx from a path, bytes or an open binary file. The contents tell the format, not the name.

    `columns` are names that the header should have: they help to find it, and its sheet. `name` is what messages
    call the table. `decimal` is "point" or "comma", for numbers such as 1.234.

    Rows are numbered as in a spreadsheet. `header` is the header's row, or its rows as "3-4". `rows`, such as
    "8-40, 45-90", are the only ones to read. Totals, signatures and the like are left out, except those in `keep`.
    """
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "The table")
    header_rows, chosen, kept = _header_rows(header), parse_ranges(rows), parse_ranges(keep)
    try:
        data = _contents(source)
        found = _sheet(data, columns, sheet, header_rows)
        cells = _read_columns(found, chosen)
    except (OSError, InputError) as error:
        cause = error.message if isinstance(error, InputError) else explain(error)
        raise InputError(Message(f"Cannot read {name}.", f"Không đọc được {name}.").then(cause)) from error
    table = _without_stray_rows(_table(name, found, *cells), found, cells[0], chosen, kept)
    return _with_decimal(replace(table, workbook=data if found.name else b""), decimal)


def from_records(records: Iterable[Mapping[str, Any]], *, name: str = "The cases", decimal: str | None = None) -> Table:
    """A table of typed-in cases, numbered from 1. A value is text, a number or None, and an empty case is kept."""
    cases = list(records)
    header = {fold(str(key)): str(key) for case in cases for key in case}
    folded = ({fold(str(key)): value for key, value in case.items()} for case in cases)
    sheet = sheet_of_values(list(header.values()), 0, [[case.get(key) for key in header] for case in folded])
    if not header:
        raise TableError(
            f"{name}: there are none. Give at least one case, with a value under a column's name.",
            "Chưa có trường hợp nào. Hãy điền ít nhất một ô.",
        )
    return _with_decimal(_table(name, sheet, *_read_columns(sheet)), decimal)


def _contents(source: str | os.PathLike[str] | bytes | BinaryIO) -> bytes:
    file: Any = io.BytesIO(source) if isinstance(source, bytes) else source
    if not isinstance(source, str | os.PathLike):
        return Stream(file).read(TABLE_BYTES)
    with Path(source).open("rb") as file:
        return Stream(file).read(TABLE_BYTES)


def _header_rows(typed: int | str | None) -> range | None:
    """Counted from 0."""
    ranges = parse_ranges(None if typed is None else str(typed))
    if not ranges:
        return None
    first, last = min(one.start for one in ranges), max(one.stop for one in ranges) - 1
    if last > HEADER_ROWS:
        raise SettingsError(
            f"The header must be within the first {HEADER_ROWS} rows. Delete some of the rows above it.",
            vietnamese=f"Dòng tiêu đề phải nằm trong {HEADER_ROWS} dòng đầu. Hãy xóa bớt các dòng phía trên nó.",
        )
    return range(first - 1, last)


def _sheet(data: bytes, columns: Collection[str], wanted: str | None, header: range | None) -> Sheet:
    if data.startswith(_PDF):
        raise TableError(
            "It is a PDF, which has no cells. Use the .xlsx or CSV file that it was printed from.",
            "Đây là tệp PDF, không có các ô. Hãy dùng tệp .xlsx hoặc CSV gốc.",
        )
    found = next(read_whole_sheets(Stream(io.BytesIO(data)), columns, wanted, header))
    if len(fitting := [tab.name for tab in found.tabs if tab.fits]) > 1:
        raise TableError(
            f"Several of its sheets would fit: {some_of(fitting)}.",
            f"Có nhiều trang tính phù hợp: {some_of_in_vietnamese(fitting)}.",
            Advice.SHEET,
        )
    if not found.header and header:
        raise TableError(f"Row {header.stop} is empty.", f"Dòng {header.stop} trống.", Advice.HEADER)
    if not found.header:
        what = f"Its sheet {found.name!r} is empty" if found.name else "It is empty"
        vietnamese = f"Trang tính {found.name!r}" if found.name else "Tệp"
        raise TableError(
            f"{what}, or its first rows are. Put the columns' names in the first row.",
            f"{vietnamese} trống, hoặc các dòng đầu trống. Hãy ghi tên các cột ở dòng đầu tiên.",
        )
    return found


def _read_columns(sheet: Sheet, chosen: Sequence[range] = ()) -> tuple[list[TextColumn], NDArray[np.int64]]:
    """A column for each heading, and the rows' numbers. InputError for a `chosen` row that cannot be read."""
    width, numbers = len(sheet.header), list[int]()
    texts: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes = [array("i") for _ in range(width)]
    for rows in in_blocks(sheet.rows):
        for bad in rows:
            if bad.error and (not chosen or any(bad.number in one for one in chosen)):
                raise InputError(Message(f"Row {bad.number}:", f"Dòng {bad.number}:").then(bad.error))
        numbers += [row.number for row in rows]
        check_size(len(numbers), width, TABLE_CELLS)
        columns = zip_longest(sheet.header, *(row.cells for row in rows), fillvalue="")
        for (_, *cells), its_texts, its_codes in zip(columns, texts, codes, strict=True):
            its_codes.extend(map(its_texts.__getitem__, cells))
    trimmed = (np.array([text.strip(BLANKS) for text in distinct], object) for distinct in texts)
    return list(map(TextColumn, trimmed, map(np.asarray, codes))), np.array(numbers, np.int64)


def _table(source: str, sheet: Sheet, columns: list[TextColumn], row_numbers: NDArray[np.int64]) -> Table:
    cells: dict[str, TextColumn] = {}
    marks, own_headings, taken = {}, {}, set()
    for place, (heading, column) in enumerate(zip(map(tidy, sheet.header), columns, strict=True)):
        if not heading and not any(column.texts):
            continue
        name = heading or UNNAMED.format(place + 1)
        if fold(name) in taken:
            raise TableError(
                f"{source}: row {sheet.header_row} has two columns named {short(name)!r}. Rename one.",
                f"{source}: dòng {sheet.header_row} có hai cột cùng tên {short(name)!r}. Hãy đổi tên một cột.",
                Advice.HEADER,
            )
        taken.add(fold(name))
        cells[name] = column
        if place in sheet.exact_columns:
            marks[name] = "."
        if len(sheet.tiers) > 1 and (own := [tier[place] for tier in sheet.tiers if any(tier[place : place + 1])]):
            own_headings[name] = tidy(own[-1])
    header_rows = range(sheet.header_row - len(sheet.tiers) + 1, sheet.header_row + 1)
    return Table(
        source, cells, row_numbers, header_rows, sheet.separator, marks, own_headings, (), sheet.name, sheet.tabs
    )


def _without_stray_rows(
    table: Table, sheet: Sheet, columns: list[TextColumn], chosen: Sequence[range], kept: Sequence[range]
) -> Table:
    numbers = table.row_numbers
    is_chosen = within(numbers, chosen) if chosen else np.ones(len(table), bool)
    is_data, left_out = split_rows(columns, numbers, sheet.tiers, is_chosen, within(numbers, kept))
    if not is_data.any():
        raise TableError(
            f"{table.source} has no rows under its header, row {sheet.header_row}"
            + (", among those that you chose." if chosen else ". Add some."),
            f"{table.source} không có dòng nào dưới dòng tiêu đề (dòng {sheet.header_row})"
            + (" trong các dòng bạn đã chọn." if chosen else ". Hãy thêm dữ liệu."),
        )
    table = table.take(is_data)
    # A signature may stand beside the table, in a column of its own.
    named = set(map(tidy, sheet.header))
    cells = {name: column for name, column in table.cells.items() if name in named or any(column.texts)}
    return replace(table, cells=cells, left_out=left_out)


def _with_decimal(table: Table, decimal: str | None) -> Table:
    if decimal is None:
        return table
    if decimal not in DECIMAL_MARKS:
        raise SettingsError(
            f"The decimal mark cannot be {decimal!r}. Choose from: {', '.join(DECIMAL_MARKS)}.",
            vietnamese=f"Dấu thập phân không thể là {decimal!r}. Hãy chọn lại ở ô “Dấu thập phân”.",
        )
    return replace(table, decimal_marks=dict.fromkeys(table.cells, DECIMAL_MARKS[decimal]) | table.decimal_marks)
