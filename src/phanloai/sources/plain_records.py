"""Records that are not articles, such as another system's predictions, from CSV, a workbook, JSON or Parquet."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.sources.formats import FAULTS, format_by_name, open_file, reason_for
from phanloai.sources.json_records import read_values
from phanloai.sources.lines import Stream
from phanloai.sources.rows import read_sheets
from phanloai.sources.sheet import Sheet, as_text
from phanloai.sources.tables import open_parquet, parquet_records

Cells = dict[str, str]


class Records(NamedTuple):
    sheet: str
    """Its name in a workbook, and otherwise empty."""
    rows: list[tuple[int, Cells]]
    """Each record's line, and its cells as text."""


def read_records(path: str, names: Collection[str]) -> list[Records]:
    """Each table in a file. `names` are columns that help to find its header. Any fault raises InputError."""
    if (kind := format_by_name(path)) not in (None, "text", "csv", "xlsx", "json", "parquet"):
        raise InputError(f"Cannot read {path}: give CSV, a workbook, JSON Lines or Parquet.")
    try:
        if kind == "parquet":
            with open_parquet(path) as table:
                return [Records("", list(_objects(parquet_records(table))))]
        with open_file(path) as file:
            stream = Stream(file)
            if kind == "json" or stream.start.lstrip().startswith("{"):
                return [Records("", list(_objects(read_values(stream))))]
            return [Records(sheet.name, list(_rows(sheet))) for sheet in read_sheets(stream, names)]
    except FAULTS as error:
        raise InputError(f"Cannot read {path}: {reason_for(error)}") from error


def _objects(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Cells]]:
    for number, value in values:
        if type(value) is not dict:
            raise InputError(f'Record {number} is not a JSON object. Write each as {{"id": …}}.')
        yield number, {name: as_text(cell) for name, cell in value.items()}


def _rows(sheet: Sheet) -> Iterator[tuple[int, Cells]]:
    if twice := [name for name in sheet.header if name and sheet.header.count(name) > 1]:
        raise InputError(f"Several columns are named {twice[0]!r}. Rename all but one.")
    for row in sheet.rows:
        if row.error:
            raise InputError(f"Line {row.line}: {row.error}")
        yield row.line, dict.fromkeys(sheet.header, "") | dict(zip(sheet.header, row.cells, strict=False))
