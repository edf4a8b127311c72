"""A table as the reader of rows gives it, from CSV or from one sheet of a workbook."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.limits import TABLE_COLUMNS
from phanloai.messages import Message
from phanloai.strings import well_formed

_FRACTION = re.compile(r"[0-9][.,][0-9]")


class Row(NamedTuple):
    """A row's trimmed cells, never more than the header's, or the reason why it cannot be read."""

    number: int
    """As a spreadsheet numbers it."""
    line: int
    """The line of the file on which it starts."""
    cells: list[str]
    error: Message | None = None
    values: Sequence[Any] = ()
    """The cells as the file has them: untrimmed, and in a workbook also numbers and dates."""


class Tab(NamedTuple):
    """One of a workbook's sheets."""

    name: str
    is_hidden: bool
    fits: bool = False
    """Whether it is a table with the wanted columns."""


class Sheet(NamedTuple):
    header: list[str]
    """Empty if the sheet is empty."""
    header_row: int
    rows: Iterable[Row]
    separator: str = ""
    name: str = ""
    position: int = 0
    """Among the workbook's sheets."""
    exact_columns: Collection[int] = ()
    """The columns whose fractions were stored as numbers, so that their decimal mark is known to be a point."""
    tiers: Sequence[list[str]] = ()
    """The rows that the header was made of. The last is `header_row`."""
    tabs: Sequence[Tab] = ()
    """All of the workbook's sheets."""


def sheet_of_values(header: list[str], header_row: int, rows: Sequence[Sequence[Any]]) -> Sheet:
    """`rows` hold text, numbers, dates or None, and are as wide as the header."""
    exact = [
        place
        for place in range(len(header))
        if not any(isinstance(row[place], str) and _FRACTION.search(row[place]) for row in rows)
    ]
    texts = (Row(line, line, list(map(as_text, row)), None, row) for line, row in enumerate(rows, header_row + 1))
    return Sheet(header, header_row, texts, exact_columns=exact)


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: 15 digits, and 7 for 7.0. A longer whole number stays whole."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.0f}" if 1e15 <= abs(value) < 2**53 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else well_formed(str(value)).strip()


def check_size(rows: int, columns: int, most_cells: int) -> None:
    if columns > TABLE_COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"It spans {rows:,} rows of {columns:,} columns, over the limit of {most_cells:,} cells or"
            f" {TABLE_COLUMNS:,} columns. Delete stray cells and empty rows, or split it.",
            vietnamese=f"Bảng trải trên {rows} dòng và {columns} cột, quá giới hạn {most_cells} ô hoặc {TABLE_COLUMNS}"
            " cột. Hãy xóa các ô lạc và dòng trống, hoặc chia nhỏ bảng.",
        )
