"""The one reader of rows, for articles and for tables: CSV or a workbook, as people save them."""

from collections.abc import Collection, Iterator

from phanloai.errors import InputError
from phanloai.limits import TABLE_BYTES
from phanloai.sources.decoding import OFFICE_STARTS
from phanloai.sources.delimited import read_delimited
from phanloai.sources.lines import Stream
from phanloai.sources.sheet import Sheet


def read_sheets(stream: Stream, names: Collection[str] = (), wanted: str | None = None) -> Iterator[Sheet]:
    """The one table of CSV, or a workbook's `wanted` sheet, or else its visible sheets, the best fit first.

    The contents tell the format. `names` are columns that the header should have: they help to find it. Empty rows
    and repeats of the header are left out.
    """
    return map(_without_empty_rows, read_whole_sheets(stream, names, wanted))


def read_whole_sheets(
    stream: Stream, names: Collection[str], wanted: str | None, header: range | None = None
) -> Iterator[Sheet]:
    """As `read_sheets`, with every row. `header` is the header's rows, counted from 0, where the user chose them."""
    if stream.head.startswith(OFFICE_STARTS):
        from phanloai.sources.workbook import read_workbook

        return read_workbook(stream.read(TABLE_BYTES), names, wanted, header)
    if wanted is not None:
        raise InputError(
            "It is not an .xlsx workbook, so it has no sheets. Leave out --sheet.",
            vietnamese="Tệp không phải bảng tính .xlsx, nên không có trang tính nào.",
            on_page="It is not an .xlsx workbook, so it has no sheets.",
        )
    return iter([read_delimited(stream, names, header)])


def _without_empty_rows(sheet: Sheet) -> Sheet:
    return sheet._replace(
        rows=(row for row in sheet.rows if row.error or (any(row.cells) and row.cells != sheet.header))
    )
