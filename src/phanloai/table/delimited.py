"""CSV to a grid of text. `sources` finds the encoding, the separator and the header, and Polars splits the rows."""

import io
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phanloai.errors import InputError
from phanloai.limits import HEADER_ROWS
from phanloai.sources.decoding import decode
from phanloai.sources.lines import Stream
from phanloai.sources.rows import find_header, read_table

MOST_COLUMNS = 16_384
MOST_CELLS = 200_000_000
"""Rows times columns, empty ones too."""

# One row, whose quoted cells may hold line breaks.
_ROW = re.compile(r'(?:(?<![^,;\t|\n])"(?:[^"]|""){0,10000}+"(?![^,;\t|\n])|[^\n"]++|")*+\n')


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
    text = decode(data).replace("\ufeff", "") if data else ""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.endswith("\n"):
        text += "\n"
    top = list(islice(_ROW.finditer(text), HEADER_ROWS))
    index, separator, header = find_header([row[0].replace("\n", " ").strip(" ") for row in top], names)
    if not header:
        raise InputError(f"Its first {HEADER_ROWS} rows are empty. Put the columns' names in the first row.")
    check_size(text.count("\n"), len(header))
    body = text[top[index].end() :]
    split = _split if _is_well_quoted(body, separator) else _mend_quotes
    cells, lines = split(body, separator, len(header), index + 1)
    return Grid(header, index + 1, cells, lines, separator)


def check_size(rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    if columns > MOST_COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"It spans {rows:,} rows of {columns:,} columns, over the limit of {most_cells:,} cells or"
            f" {MOST_COLUMNS:,} columns. Delete stray cells and empty rows, or split it."
        )


def text_columns(count: int) -> pl.Schema:
    return pl.Schema({str(place): pl.String() for place in range(count)})


def _is_well_quoted(body: str, separator: str) -> bool:
    """Whether Polars can be trusted with it: a stray quotation mark would make it join rows."""
    if not separator.isascii():
        return False
    if '"' not in body:
        return True
    end = f"\\x{ord(separator):02x}\\n"
    return pl.Series([body]).str.contains(f'\\A(?:(?:"(?:[^"]|"")*"|[^"{end}]*)[{end}])*\\z').item()


def _split(body: str, separator: str, width: int, header_row: int) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    """Two spare columns catch the rows that run past the header."""
    schema = text_columns(width + 2)
    data = f"{separator.join(schema)}\n{body}".encode()
    frame = pl.read_csv(data, separator=separator, schema=schema, truncate_ragged_lines=True)
    spills = frame.select(pl.any_horizontal(pl.nth(width, width + 1).str.strip_chars() != "")).to_series()
    if spills.any():
        raise InputError(
            f"Row {header_row + 1 + spills.arg_true()[0]} has more cells than the {width} headings of row {header_row}."
            f" Put quotes round a cell that holds {separator!r}, or give each column a heading."
        )
    return frame[:, :width], np.arange(len(frame)) + header_row + 1


def _mend_quotes(body: str, separator: str, width: int, header_row: int) -> tuple[pl.DataFrame, NDArray[np.int64]]:
    """Quotation marks as people type them are left to the forgiving reader of `sources`."""
    schema = text_columns(width)
    names = [f"heading {name}" for name in schema]
    data = f"sep={separator}\n{separator.join(names)}\n{body}".encode()
    rows, lines = [], []
    for line, cells, error in read_table(Stream(io.BytesIO(data)), names).rows:
        lines.append(line - 2 + header_row)
        if error:
            raise InputError(f"Row {lines[-1]}: {error}")
        rows.append(cells + [""] * (width - len(cells)))
    return pl.DataFrame(rows, schema, orient="row"), np.array(lines, np.int64)
