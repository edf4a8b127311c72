"""Excel workbooks, in which text stays text: never a formula, a number or a link."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, BinaryIO

from phanloai.drafts import temporary_folder
from phanloai.progress import log
from phanloai.strings import some_of, well_formed

CELL_CHARACTERS = 32_767
SHEET_ROWS = 1_048_576


def write_xlsx(stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are text, numbers or None. Rows go on in a new sheet when one is full, and a cell that is cut is named."""
    import xlsxwriter.utility  # slow to import

    cut: list[str] = []
    with temporary_folder() as folder:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        sheet, number = _add_sheet(book, header), 0
        for row in rows:
            if (number := number + 1) == SHEET_ROWS:
                sheet, number = _add_sheet(book, header), 1
            for column, value in enumerate(row):
                is_long_id = isinstance(value, int) and abs(value) >= 10**15  # Excel keeps 15 digits
                if not (isinstance(value, str) or is_long_id):
                    sheet.write(number, column, value)
                elif value and not _write_text(sheet, number, column, str(value)):
                    cut.append(f"{sheet.name}!{xlsxwriter.utility.xl_rowcol_to_cell(number, column)}")
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    if cut:
        advice = "Write .csv or .jsonl to keep the whole text."
        log.warning(f"Too long for Excel, and cut to {CELL_CHARACTERS:,} characters: {some_of(cut, 5)}. {advice}")


def _add_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    sheet.set_column(0, len(header) - 1, 20)
    for column, heading in enumerate(header):
        _write_text(sheet, 0, column, heading)
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str) -> bool:
    """False if it had to be cut. Excel counts UTF-16 code units."""
    text = well_formed(text)
    if not (fits := len(text) <= CELL_CHARACTERS // 2 or len(text.encode("utf-16-le")) <= 2 * CELL_CHARACTERS):
        text = text.encode("utf-16-le")[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
    if text.startswith("<r>"):  # `write_string` may take it for markup
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)
    return fits
