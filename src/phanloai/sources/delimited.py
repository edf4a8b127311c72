"""CSV and TSV: finding the separator, and splitting rows despite stray quotation marks."""

import csv
import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, count
from typing import Any

from phanloai.errors import InputError
from phanloai.formulas import restored
from phanloai.limits import ARTICLE_BYTES, HEADER_ROWS
from phanloai.sources.header import Header, find_header
from phanloai.sources.lines import Stream
from phanloai.sources.row_shape import RowShape
from phanloai.sources.sheet import Row, Sheet

SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"
"""The separator of a table with one column, where a comma is only a comma."""

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*$', re.IGNORECASE)
# One row, whose quoted cells may hold line breaks.
_ROW = re.compile(r'(?:(?<![^,;\t|\n])"(?:[^"]|""){0,10000}+"(?![^,;\t|\r\n])|[^\n"]++|")*+\n')
_LONGEST_HEADER = 100_000
_FIRST_LINES = 4 * HEADER_ROWS
_EXAMPLE_ROWS = 200
_OPEN_QUOTE = 'A quotation mark in this row is never closed. Close it, or write it twice ("") inside a quoted cell.'

Line = str | InputError


def read_delimited(stream: Stream, names: Collection[str]) -> Sheet:
    """The header, and a stream of the rows below it."""
    # A byte-order mark may start any line, since people join files with `cat`.
    blocks = (
        [line.removeprefix("\ufeff") + "\n" if isinstance(line, str) else line for line in block]
        for block in stream.text_lines()
    )
    lines: list[Line] = []
    while len(lines) < _FIRST_LINES and (block := next(blocks, None)):
        lines += block
    first = lines[:_FIRST_LINES]
    start = "".join(line[:-1][:_LONGEST_HEADER] + "\n" if isinstance(line, str) else "\n" for line in first)
    by_rows, by_lines = (_guess(top[:HEADER_ROWS], names) for top in (_ROW.findall(start), re.findall(".*\n", start)))
    # A stray quotation mark in a title would make the header part of a cell.
    header, separator, taken = by_lines if by_lines[0].fit[:1] > by_rows[0].fit[:1] else by_rows
    separator = separator if len(header.headings) > 1 else _ONE_COLUMN
    feed = _Feed(lines, blocks, taken)
    is_spaced = start.split("\n")[taken - 1].count(f"{separator} ") >= len(header.headings) - 1
    rows = _rows(feed, RowShape(separator, len(header.headings), is_spaced), header.rows)
    return Sheet(restored(header.headings), header.rows, rows, separator)


def _guess(top: list[str], names: Collection[str]) -> tuple[Header, str, int]:
    """The header among these first rows, the separator, and how many lines the header and those above it take."""
    declared = _DECLARED.match(top[0]) if top else None
    rows = [" ".join(row.splitlines()) if index or not declared else "" for index, row in enumerate(top)]
    separators = declared[1] if declared else SEPARATORS
    headers = {separator: find_header([_split(row, separator) for row in rows], names) for separator in separators}
    separator, header = max(headers.items(), key=lambda pair: pair[1].fit)
    return header, separator, "".join(top[: header.rows]).count("\n")


def _split(line: str, separator: str) -> list[str]:
    """One line's cells, forgiving stray quotation marks."""
    try:
        cells = next(csv.reader([line.replace("\r", " ")], delimiter=separator, skipinitialspace=True), [])
    except (csv.Error, ValueError):
        return []
    return [cell.strip() for cell in cells]


class _Feed:
    """Lines for `csv.reader`. It keeps those of the current row, so that a broken row can give them back.

    Lines are counted from 0. The current row is `start` up to `end`.
    """

    def __init__(self, lines: list[Line], more: Iterator[list[Line]], start: int) -> None:
        self._lines, self._more = lines, more
        self._dropped = self._returned = 0
        self.start = self.end = start

    def rest(self) -> Iterator[Any]:
        """The lines after the current row. `csv.reader` raises its error for one that is not a string."""
        held = map(self._lines.__getitem__, range(self.end - self._dropped, len(self._lines)))
        return chain(held, chain.from_iterable(self._blocks()))

    def taken(self) -> list[Any]:
        """The lines of the current row."""
        return self._lines[self.start - self._dropped : self.end - self._dropped]

    def give_back(self) -> Line:
        """Keep the row's first line; the others are read again as rows of their own."""
        self.end = max(self.end, self.start + 1)  # `csv.reader` does not count a line that is not a string
        self._returned += self.end - self.start - 1
        if self._returned > 4 * (self.end + 1):
            raise InputError(f"Too many quotation marks are never closed, up to line {self.start + 1}. Close them.")
        self.end = self.start + 1
        return self._lines[self.start - self._dropped]

    def _blocks(self) -> Iterator[list[Line]]:
        size, block = 0, self._lines
        while True:
            if self.start > self._dropped:
                del self._lines[: self.start - self._dropped]
                self._dropped, size, block = self.start, 0, self._lines
            if (size := size + _size(block)) > ARTICLE_BYTES:  # all of it is one row that has not ended
                raise csv.Error
            if not (block := next(self._more, [])):
                return
            self._lines += block
            yield block


def _size(lines: list[Any]) -> int:
    return sum(map(len, lines))


def _rows(feed: _Feed, shape: RowShape, header_row: int) -> Iterator[Row]:
    separator, width = shape.separator, shape.width
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    reader, before = read(feed.rest()), feed.end
    for number in count(header_row + 1):
        feed.start = feed.end
        try:
            try:
                cells = list(map(str.strip, values := next(reader)))
            finally:
                feed.end = before + reader.line_num
            lines = feed.taken()
            if len(lines) > 1 and (any(cells[width:]) or _size(lines) > ARTICLE_BYTES or shape.are_rows(lines, cells)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            line = feed.give_back()
            reader, before = read(feed.rest()), feed.end
            if not isinstance(line, str) or line.count('"') % 2:
                yield Row(number, feed.start + 1, [], _OPEN_QUOTE if isinstance(line, str) else str(line))
                continue
            cells = values = _split(line, separator)
        if len(cells) > width and any(cells[width:]):
            reason = (
                f"It has {len(cells)} cells under {width} headings. Put quotes round text that holds {separator!r}."
            )
            yield Row(number, feed.start + 1, [], reason)
        else:
            if number - header_row <= _EXAMPLE_ROWS:
                shape.learn(cells)
            yield Row(number, feed.start + 1, restored(cells[:width]), None, values)
