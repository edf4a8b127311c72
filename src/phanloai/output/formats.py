"""Which format a file's name asks for, and the one way to write records in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from phanloai.errors import OutputError
from phanloai.output.csv import write_csv
from phanloai.output.jsonl import write_jsonl
from phanloai.output.parquet import write_parquet
from phanloai.output.xlsx import write_xlsx

Record = dict[str, Any]

RECORD_FORMATS = ("jsonl", "csv", "xlsx", "parquet")
PICTURE_FORMATS = ("png", "svg", "pdf")
_SUFFIXES = {"table": [".txt"], "text": [".txt"], "jsonl": [".jsonl", ".ndjson"]}
"""Any other format's suffix is its name."""
_NEVER_WRITTEN = (".xls", ".xlsm", ".ods", ".tsv", ".gz", ".bz2", ".xz", ".zip", ".html", ".xml", ".pdf", ".docx")


class Field(NamedTuple):
    """A key of the records."""

    name: str
    type: Any = str
    """For Parquet: str, int, float, bool, a type of `datetime`, a list of one type, a dict of types, or Arrow's own."""
    to_cell: Callable[[Any], Any] | None = None
    """How a value, such as a list, fits in one cell of a spreadsheet."""


def format_of(path: str, formats: Sequence[str], otherwise: str | None = None) -> str:
    """The one of `formats` that the suffix of `path` names, or `otherwise` if it names no format. Else OutputError."""
    by_suffix = {one: name for name in formats for one in _SUFFIXES.get(name, [f".{name}"])}
    suffix = Path(path).suffix.lower()
    if named := by_suffix.get(suffix, None if suffix in _NEVER_WRITTEN else otherwise):
        return named
    raise OutputError(f"Cannot tell the format of {path}. End its name in {', '.join(by_suffix)}.")


def write_records(stream: BinaryIO, output_format: str, fields: Sequence[Field], records: Iterable[Record]) -> None:
    """Write `records`, whose keys are the `fields` in order, as they come."""
    if output_format == "jsonl":
        write_jsonl(stream, records)
    elif output_format == "parquet":
        write_parquet(stream, {field.name: field.type for field in fields}, records)
    else:
        write_rows = write_csv if output_format == "csv" else write_xlsx
        write_rows(stream, [field.name for field in fields], _rows(fields, records))


def _rows(fields: Sequence[Field], records: Iterable[Record]) -> Iterator[list[Any]]:
    lists = [(place, field.to_cell) for place, field in enumerate(fields) if field.to_cell]
    for record in records:
        row = list(record.values())
        for place, to_cell in lists:
            row[place] = to_cell(row[place])
        yield row
