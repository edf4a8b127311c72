"""Excel workbooks, in which text stays text: it never turns into a formula, a number or a link."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO, NamedTuple

from phanloai.drafts import temporary_folder
from phanloai.progress import log
from phanloai.strings import some_of, web_link, well_formed

CELL_CHARACTERS = 32_767
SHEET_ROWS = 1_048_576
LINKS = 65_530
"""Excel's limit for a sheet. It is applied to the whole workbook, since links stay in memory until it is closed."""

_LINK_CHARACTERS = 2_079
_DIGITS = 15
"""Excel keeps only this many significant digits."""
_FIRST_YEAR = 1901
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
"""For a column that has no format of its own. Without one, Excel shows a count of days."""


class Link(NamedTuple):
    """A cell whose text opens an address. One that is no web address, or too long for Excel, is left out."""

    text: str
    url: str


class Heading(NamedTuple):
    """A column, with its width in characters and Excel's format for its numbers."""

    text: str
    width: int = 20
    number_format: str = ""


def write_xlsx(stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with workbook(stream) as book:
        book.add_table(None, list(map(Heading, header)), rows)


@contextmanager
def workbook(stream: BinaryIO) -> Iterator["Workbook"]:
    """Rows are kept in temporary files, so memory use is constant. At the end, the log names what did not fit."""
    import xlsxwriter  # slow to import

    with temporary_folder() as folder:
        file = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        file.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        yield (book := Workbook(file))
        try:
            file.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    if book.cut:
        advice = "Write .csv or .jsonl to keep the whole text."
        log.warning(f"Too long for Excel, and cut to {CELL_CHARACTERS:,} characters: {some_of(book.cut, 5)}. {advice}")
    if book.links > LINKS:
        log.warning(
            f"Only the first {LINKS:,} links can be clicked, which is Excel's limit. Export fewer days at once."
        )


class Workbook:
    """`cut` names the cells that were too long, and `links` counts those that were asked for."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.cut: list[str] = []
        self.links = 0
        self._time_styles = {kind: file.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}

    def add_table(self, name: str | None, header: Sequence[Heading], rows: Iterable[Sequence[object]]) -> None:
        """A sheet with a frozen header and a filter. When it is full, the rows continue in a new sheet.

        Cells are text, numbers, dates and times without a zone, Links or None.
        """
        sheet, number, sheets = self._add_sheet(name, header), 0, 1
        for row in rows:
            if (number := number + 1) == SHEET_ROWS:
                sheet.autofilter(0, 0, number - 1, len(header) - 1)
                sheet, number = self._add_sheet(name and f"{name} {(sheets := sheets + 1)}", header), 1
            for column, value in enumerate(row):
                self._write(sheet, number, column, value, bool(header[column].number_format))
        sheet.autofilter(0, 0, number, len(header) - 1)

    def _add_sheet(self, name: str | None, header: Sequence[Heading]) -> Any:
        sheet = self._file.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.set_default_row(16)  # a set height, as some programs would make room for all the lines of a text
        sheet.set_row(0, None, self._file.add_format({"bold": True, "bottom": 1}))
        for column, (text, width, number_format) in enumerate(header):
            style = self._file.add_format({"num_format": number_format, "align": "left"}) if number_format else None
            sheet.set_column(column, column, width, style)
            _write_text(sheet, 0, column, text)
        return sheet

    def _write(self, sheet: Any, row: int, column: int, value: object, has_format: bool) -> None:
        style = None
        if isinstance(value, Link):
            style, value = self._link(sheet, row, column, value.url), value.text
        is_too_long = (isinstance(value, int) and abs(value) >= 10**_DIGITS) or (
            isinstance(value, Decimal) and Decimal(f"{value:.{_DIGITS}g}") != value
        )
        is_too_early = isinstance(value, date) and value.year < _FIRST_YEAR
        if not (isinstance(value, str) or is_too_long or is_too_early):
            if isinstance(value, date | time | timedelta) and not has_format:
                style = next(style for kind, style in self._time_styles.items() if isinstance(value, kind))
            sheet.write(row, column, value, style)
        elif value and not _write_text(sheet, row, column, str(value), style):
            from xlsxwriter.utility import xl_rowcol_to_cell

            self.cut.append(f"{sheet.name}!{xl_rowcol_to_cell(row, column)}")

    def _link(self, sheet: Any, row: int, column: int, url: str) -> Any:
        """Gives the style for the cell's text, if it has become a link."""
        if not web_link(url) or len(url) > _LINK_CHARACTERS:
            return None
        self.links += 1
        is_linked = self.links <= LINKS and sheet.write_url(row, column, url) == 0
        return self._file.get_default_url_format() if is_linked else None


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> bool:
    """False if it had to be cut. Excel counts UTF-16 code units."""
    text = well_formed(text)
    if not (fits := len(text) <= CELL_CHARACTERS // 2 or len(text.encode("utf-16-le")) <= 2 * CELL_CHARACTERS):
        text = text.encode("utf-16-le")[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
    if text.startswith("<r>"):  # `write_string` may take it for markup
        sheet.write_rich_string(row, column, "<", "r", text[2:], *filter(None, [style]))
    else:
        sheet.write_string(row, column, text, style)
    return fits
