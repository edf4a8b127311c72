"""Writing results together with the input's own columns, which come last."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from phanloai.drafts import temporary_folder
from phanloai.errors import OutputError
from phanloai.limits import TABLE_COLUMNS
from phanloai.output.formats import Field, Record, write_records
from phanloai.output.values import ColumnType, to_cell
from phanloai.sources.article import InputRow

CLASH_PREFIX = "input_"

Block = tuple[list[Record], list[InputRow | None]]
"""Some records, and the row that each was made from."""


def write_with_columns(stream: BinaryIO, output_format: str, fields: Sequence[Field], blocks: Iterable[Block]) -> None:
    """Any row may bring a new column or another type, so the rows are kept in a temporary file until the last."""
    types: dict[str, ColumnType] = {}
    with temporary_folder() as folder, (folder / "rows").open("w+b") as file:
        for ours, rows in blocks:
            _note_types(filter(None, rows), types)
            pairs = [(record, row.values if row else {}) for record, row in zip(ours, rows, strict=True)]
            try:
                pickle.dump(pairs, file)
            except RecursionError as error:
                raise OutputError("Cannot keep a value that is nested hundreds deep. Remove it.") from error
        file.seek(0)
        names = _free_names(list(types), {field.name for field in fields})
        kept = [Field(names[name], types[name].chosen(), to_cell) for name in types]
        blanks = {} if output_format == "jsonl" else dict.fromkeys(names.values())
        records = (
            record | blanks | {names[name]: value for name, value in values.items()} for record, values in _rows(file)
        )
        write_records(stream, output_format, [*fields, *kept], records)


def _note_types(rows: Iterable[InputRow], types: dict[str, ColumnType]) -> None:
    for values, declared, _ in rows:
        for name, value in values.items():
            if name not in types:
                types[name] = ColumnType()
            types[name].add(value, declared.get(name))
        if len(types) > TABLE_COLUMNS - 20:  # room for ours
            raise OutputError(f"The input has {len(types):,} columns or more, too many to keep. Remove some.")


def _free_names(names: list[str], ours: set[str]) -> dict[str, str]:
    """Each column's name in the output. Only those that clash with `ours` change."""
    taken, free = {*ours, *names}, {name: name for name in names}
    for name in filter(ours.__contains__, names):
        while free[name] in taken:
            free[name] = CLASH_PREFIX + free[name]
        taken.add(free[name])
    return free


def _rows(file: BinaryIO) -> Iterator[tuple[Record, Record]]:
    while file.read(1):
        file.seek(-1, 1)
        yield from pickle.load(file)
