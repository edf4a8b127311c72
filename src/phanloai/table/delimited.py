"""CSV to a grid of text. `sources` finds the encoding, the separator and the header, and Polars splits the rows."""

import codecs
import csv
import io
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phanloai.errors import InputError
from phanloai.limits import HEADER_ROWS, TABLE_CELLS, TABLE_COLUMNS
from phanloai.sources.decoding import decode
from phanloai.sources.lines import Stream
from phanloai.sources.rows import find_header, read_table
from phanloai.table.header import settle_header

_LONGEST_HEADER = 100_000
# One row, whose quoted cells may hold line breaks.
_ROW = re.compile(rb'(?:(?<![^,;\t|\n])"(?:[^"]|""){0,10000}+"(?![^,;\t|\n])|[^\n"]++|")*+\n')


class Grid(NamedTuple):
    """The header, and a column of `cells` for each heading."""

    header: list[str]
    header_row: int
    cells: pl.DataFrame
    row_numbers: NDArray[np.int64]
    separator: str = ""
    exact: Collection[int] = ()
    """The columns whose fractions were stored as numbers, and so are written with a decimal point."""


def read_delimited(data: bytes, names: Collection[str]) -> Grid:
    """`names` are columns that the header is expected to have."""
    data = _as_utf8(data)
    top = list(islice(_ROW.finditer(data), HEADER_ROWS))
    lines = [row[0].decode().replace("\n", " ").strip(" ") for row in top]
    index, separator, header = find_header(lines, names)
    if not header:
        raise InputError("It is empty, or its first rows are. Put the columns' names in the first row.")
    index, header = settle_header([_cells(line, separator) for line in lines], index, names)
    check_size(data.count(b"\n"), len(header))
    body = data[top[index].end() :]
    split = _split if _is_well_quoted(body, separator) else _forgive
    try:
        cells, row_numbers = split(body, separator, len(header), index + 1)
    except pl.exceptions.ComputeError:  # a row runs past the header
        cells, row_numbers = _forgive(body, separator, len(header), index + 1)
    return Grid(header, index + 1, cells, row_numbers, separator)


def check_size(rows: int, columns: int, most_cells: int = TABLE_CELLS) -> None:
    if columns > TABLE_COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"It spans {rows:,} rows of {columns:,} columns, over the limit of {most_cells:,} cells or"
            f" {TABLE_COLUMNS:,} columns. Delete stray cells and empty rows, or split it."
        )


def text_columns(count: int) -> pl.Schema:
    return pl.Schema({str(place): pl.String() for place in range(count)})


def _as_utf8(data: bytes) -> bytes:
    """Without byte-order marks, and with every line ended by a line feed."""
    data = decode(data).encode().replace(codecs.BOM_UTF8, b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _cells(line: str, separator: str) -> list[str]:
    start = line[:_LONGEST_HEADER]
    return [cell.strip() for cell in next(csv.reader([start], delimiter=separator, skipinitialspace=True), [])]


def _is_well_quoted(body: bytes, separator: str) -> bool:
    """Whether Polars can be trusted with it: a stray quotation mark would make it join rows."""
    if not separator.isascii():
        return False
    if b'"' not in body:
        return True
    end = f"\\x{ord(separator):02x}\\n"
    return pl.Series([body]).cast(pl.String).str.contains(f'\\A(?:(?:"(?:[^"]|"")*"|[^"{end}]*)[{end}])*\\z').item()


def _split(body: bytes, separator: str, width: int, header_row: int) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    schema = text_columns(width)
    frame = pl.read_csv(f"{separator.join(schema)}\n".encode() + body, separator=separator, schema=schema)
    return frame, np.arange(len(frame)) + header_row + 1


def _forgive(body: bytes, separator: str, width: int, header_row: int) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    """Stray quotation marks and long rows are left to the reader of `sources`, which forgives or names them."""
    schema = text_columns(width)
    names = [f"heading {name}" for name in schema]
    data = f"sep={separator}\n{separator.join(names)}\n".encode() + body
    rows, lines = [], []
    for line, cells, error in read_table(Stream(io.BytesIO(data)), names).rows:
        lines.append(line - 2 + header_row)
        if error:
            raise InputError(f"Row {lines[-1]}: {error}")
        rows.append(cells + [""] * (width - len(cells)))
    return pl.DataFrame(rows, schema, orient="row"), np.array(lines, np.int64)
