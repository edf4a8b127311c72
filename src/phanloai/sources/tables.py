"""Articles in the rows of CSV, workbooks and Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from phanloai.errors import InputError
from phanloai.formulas import restored
from phanloai.messages import Message
from phanloai.progress import log
from phanloai.sources.article import Article, InputRow, Layout
from phanloai.sources.extras import import_extra
from phanloai.sources.lines import Stream
from phanloai.sources.records import Columns, find_layout, to_article
from phanloai.sources.rows import read_sheets
from phanloai.sources.sheet import Sheet

COUNTS = ["Articles", "Without reprints"]
"""The last headings of the sheets of counts in an exported workbook, which are skipped without a warning."""
_BLANK = ("", None)


def read_rows(stream: Stream, source: str, columns: Columns) -> Iterator[Article]:
    """The rows of CSV, or of a workbook's sheets of articles. Where there are several, the ids name them."""
    sheets = [sheet for sheet in read_sheets(stream, columns.names) if sheet.header and sheet.header[1:] != COUNTS]
    layouts = {sheet.name: _layout(sheet, columns) for sheet in sheets}
    found = {name: layout for name, layout in layouts.items() if isinstance(layout, Layout)}
    chosen = {name: layout for name, layout in found.items() if layout.text} or found  # a contents page has titles
    if sheets and not chosen and isinstance(problem := layouts[sheets[0].name], Message):
        raise InputError(problem)
    for sheet in sorted(sheets, key=lambda sheet: sheet.position):
        if not (layout := chosen.get(sheet.name)):
            reason = "It has titles alone." if sheet.name in found else layouts[sheet.name]
            log.warning("Skipped the sheet %r of %s: %s", sheet.name, source, reason)
            continue
        place = f"{source}:{sheet.name}" if len(chosen) > 1 else source
        yield from _read_sheet(sheet, layout, place, columns.with_rows)


def _read_sheet(sheet: Sheet, layout: Layout, place: str, with_rows: bool) -> Iterator[Article]:
    names = _distinct(sheet.header) if with_rows else []
    for row in sheet.rows:
        record, problem, line = dict(zip(sheet.header, row.cells, strict=False)), row.error, row.line
        if problem is None and layout.text and layout.text not in record:
            problem = Message(
                f"The row ends before its {layout.text!r} cell. Complete or remove it.",
                f"Dòng này thiếu ô {layout.text!r}. Hãy điền đủ, hoặc xóa dòng.",
            )
        article = Article(f"{place}:{line}", error=problem) if problem else to_article(record, layout, place, line)
        if with_rows:
            values = restored(list(row.values)) if sheet.separator else list(map(_as_typed, row.values))
            cells = zip(names, sheet.header, values, strict=False)
            kept = {name: value for name, heading, value in cells if heading or value not in _BLANK}
            article.row = InputRow(kept, layout=layout)
        yield article


def _distinct(headings: Sequence[str]) -> list[str]:
    """A name for each column: `column 3` for one without a heading, and `Note (2)` for a second `Note`."""
    taken, names, last = set(headings), dict[str, None](), dict[str, int]()
    for place, heading in enumerate(headings, 1):
        name = stem = heading or f"column {place}"
        while name in names or (name != heading and name in taken):
            last[stem] = last.get(stem, 1) + 1
            name = f"{stem} ({last[stem]})"
        names[name] = None
    return list(names)


def _as_typed(value: Any) -> Any:
    """A workbook stores 7 as 7.0, and its reader gives an empty cell as empty text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


def _layout(sheet: Sheet, columns: Columns) -> Layout | Message:
    try:
        return find_layout(tuple(sheet.header), columns)
    except InputError as error:
        return error.message


def read_parquet(path: str, columns: Columns) -> Iterator[Article]:
    """Only the wanted columns are read, a few rows at a time."""
    with open_parquet(path) as table:
        layout = find_layout(tuple(table.schema_arrow.names), columns)
        wanted = list(dict.fromkeys(name for name in layout if name))
        types = {field.name: field.type for field in table.schema_arrow}
        for number, record in parquet_records(table, None if columns.with_rows or not layout.text else wanted):
            article = to_article(record, layout, path, number)
            article.row = InputRow(record, types, layout) if columns.with_rows else None
            yield article


def parquet_records(table: Any, wanted: list[str] | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record of an open file, with its number."""
    batches = table.iter_batches(batch_size=256, columns=wanted, use_threads=False)
    return enumerate((record for batch in batches for record in batch.to_pylist()), 1)


@contextmanager
def open_parquet(path: str) -> Iterator[Any]:
    """Arrow's reader of the file. What it raises in the block becomes InputError."""
    arrow = import_extra("pyarrow", "parquet")
    parquet = import_extra("pyarrow.parquet", "parquet")
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (InputError, PermissionError):
        raise
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        if "nanosecond" in str(error).lower():
            raise InputError(
                "It has times in nanoseconds, which need pandas. Run: pip install pandas",
                vietnamese="Tệp có thời gian tính đến nano giây, nên máy chủ cần gói pandas. Hãy chạy: pip install"
                " pandas",
            ) from error
        raise InputError(
            "It is not Parquet, or it is damaged. Write it again.",
            vietnamese="Đây không phải tệp Parquet, hoặc tệp bị hỏng. Hãy xuất lại tệp.",
        ) from error
