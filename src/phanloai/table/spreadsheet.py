"""Predictions as an .xlsx workbook, in which the user's own cells are as they were."""

from contextlib import suppress
from itertools import count
from typing import BinaryIO

from phanloai.output.xlsx import Heading, workbook
from phanloai.progress import log
from phanloai.sources.records import fold
from phanloai.table.prediction import ADDED, Predictions

HEADINGS = {"en": ADDED, "vi": ("Dự đoán", "Độ tin cậy", "Lưu ý", "Cách tính")}
_WIDTHS = (18, 12, 50, 80)


def write_spreadsheet(
    stream: BinaryIO, predictions: Predictions, language: str = "en", explanations: list[str] | None = None
) -> None:
    """A copy of the workbook that was read, with the answers beside its rows. Of CSV, its cells as text."""
    table, columns = predictions.table, [*predictions.answers(language), *filter(None, [explanations])]
    own = table.columns if table.workbook or language != "en" else predictions.column_names[:-3]
    added = [
        Heading(_unused(name, own), width, "0.00%" if place == 1 else "")
        for place, (name, width) in enumerate(zip(HEADINGS[language][: len(columns)], _WIDTHS, strict=False))
    ]
    if table.workbook:
        from phanloai.table.marked_copy import CannotCopy, write_marked_copy  # lxml and calamine are slow to import

        with suppress(CannotCopy):
            return write_marked_copy(stream, table, added, columns)
        log.warning(f"The layout of {table.source} cannot be copied, so the result has its rows as plain text.")
    with workbook(stream) as book:
        rows = zip(*(cells[:] for cells in table.cells.values()), *columns, strict=True)
        return book.add_table(None, [*map(Heading, own), *added], rows)


def _unused(name: str, own: list[str]) -> str:
    taken = set(map(fold, own))
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(one for one in names if fold(one) not in taken)
