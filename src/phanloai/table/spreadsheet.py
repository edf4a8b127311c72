"""Predictions for a spreadsheet, as .xlsx or CSV: the user's own cells as they were, and the answers beside them."""

from contextlib import suppress
from typing import BinaryIO

from phanloai.output.csv import write_csv
from phanloai.output.xlsx import Heading, workbook
from phanloai.progress import log
from phanloai.table.added_columns import HEADINGS, unused_heading
from phanloai.table.prediction import Predictions

_WIDTHS = (18, 12, 50, 80)


def write_spreadsheet(
    stream: BinaryIO, predictions: Predictions, output_format: str, language: str, explanations: list[str]
) -> None:
    """From a workbook to "xlsx", a copy of it with the answers added. Otherwise its rows, as text."""
    table, columns = predictions.table, [*predictions.answers(language), *filter(None, [explanations])]
    is_copy = bool(table.workbook) and output_format == "xlsx"
    own = table.columns if is_copy or language != "en" else predictions.column_names[:-3]
    added = [
        Heading(unused_heading(name, own), width, "0.00%" if place == 1 else "")
        for place, (name, width) in enumerate(zip(HEADINGS[language][: len(columns)], _WIDTHS, strict=False))
    ]
    if is_copy:
        from phanloai.table.marked_copy import CannotCopy, write_marked_copy  # lxml and calamine are slow to import

        with suppress(CannotCopy):
            return write_marked_copy(stream, table, added, columns)
        log.warning(f"The layout of {table.source} cannot be copied, so the result has its rows as plain text.")
    rows = zip(*(cells[:] for cells in table.cells.values()), *columns, strict=True)
    if output_format == "csv":
        return write_csv(stream, [*own, *(heading.text for heading in added)], rows)
    with workbook(stream) as book:
        return book.add_table(None, [*map(Heading, own), *added], rows)
