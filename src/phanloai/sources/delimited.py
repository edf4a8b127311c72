"""CSV and TSV: finding the separator, and splitting rows despite stray quotation marks."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import chain, count
from typing import Any

from phanloai.errors import InputError
from phanloai.formulas import restored
from phanloai.limits import ARTICLE_BYTES, HEADER_ROWS
from phanloai.messages import Message
from phanloai.sources.header import Header, find_header
from phanloai.sources.lines import Stream
from phanloai.sources.row_shape import RowShape
from phanloai.sources.sheet import Row, Sheet

SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"
"""The separator for a table of one column, so that commas do not split its cells."""

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*$', re.IGNORECASE)
# One row, whose quoted cells may hold line breaks.
_ROW = re.compile(r'(?:(?<![^,;\t|\n])"(?:[^"]|""){0,10000}+"(?![^,;\t|\r\n])|[^\n"]++|")*+\n')
_LONGEST_HEADER = 100_000
_FIRST_LINES = 4 * HEADER_ROWS
_EXAMPLE_ROWS = 200
_OPEN_QUOTE = Message(
    'A quotation mark in this row is never closed. Close it, or write it twice ("") inside a quoted cell.',
    'Có một dấu ngoặc kép chưa đóng. Hãy đóng nó, hoặc viết nó hai lần ("") nếu nằm trong một ô có ngoặc kép.',
)

Line = str | InputError


def read_delimited(stream: Stream, names: Collection[str], chosen: range | None = None) -> Sheet:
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
    tops = (_ROW.findall(start), re.findall(".*\n", start))
    by_rows, by_lines = (_guess(top[:HEADER_ROWS], names, chosen) for top in tops)
    # A stray quotation mark in a title would make the header part of a cell.
    header, separator, taken = by_lines if by_lines[0].fit[:1] > by_rows[0].fit[:1] else by_rows
    separator = separator if len(header.headings) > 1 else _ONE_COLUMN
    feed = _Feed(lines, blocks, taken, separator)
    is_spaced = start.split("\n")[taken - 1].count(f"{separator} ") >= len(header.headings) - 1
    rows = _rows(feed, RowShape(separator, len(header.headings), is_spaced), header.rows)
    return Sheet(restored(header.headings), header.rows, rows, separator, tiers=header.tiers)


def _guess(top: list[str], names: Collection[str], chosen: range | None) -> tuple[Header, str, int]:
    """The header among these first rows, the separator, and how many lines the header and those above it take."""
    declared = _DECLARED.match(top[0]) if top else None
    rows = [" ".join(row.splitlines()) if index or not declared else "" for index, row in enumerate(top)]
    separators = declared[1] if declared else SEPARATORS
    headers = {mark: find_header([_split(row, mark) for row in rows], names, chosen) for mark in separators}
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
    """Blocks of lines for `csv.reader`. It keeps the current row's lines, so that a broken row can give them back.

    Lines are counted from 0, and the current row has those from `start` up to `_end`.
    """

    def __init__(self, lines: list[Line], more: Iterator[list[Line]], start: int, separator: str) -> None:
        self._lines: list[Any] = lines
        self._more, self._separator = more, separator
        self._dropped = self._returned = 0
        self.start = start
        self._read_from(start)

    def next_row(self) -> tuple[list[str], list[str]]:
        """A row's cells and its lines. Raises csv.Error for a broken row, and StopIteration after the last."""
        self.start = self._end
        cells = next(self._reader)
        lines = self._lines[self.start - self._dropped : self._end - self._dropped]
        if sum(map(len, lines)) > ARTICLE_BYTES:
            raise csv.Error
        return cells, lines

    def give_back(self) -> Line:
        """Keep the row's first line; the others are read again as rows of their own."""
        self._returned += max(self._end - self.start - 1, 0)
        if self._returned > 4 * (self._end + 1):
            raise InputError(
                f"Too many quotation marks are never closed, up to line {self.start + 1}. Close them.",
                vietnamese=f"Tính đến dòng {self.start + 1}, có quá nhiều dấu ngoặc kép chưa đóng. Hãy đóng chúng.",
            )
        self._read_from(self.start + 1)
        return self._lines[self.start - self._dropped]

    @property
    def _end(self) -> int:
        return self._first + self._reader.line_num

    def _read_from(self, first: int) -> None:
        """The reader raises csv.Error at a line that is an InputError, as at anything but a string."""
        held = map(self._lines.__getitem__, range(first - self._dropped, len(self._lines)))
        lines = chain(held, chain.from_iterable(self._blocks()))
        self._first = first
        self._reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)

    def _blocks(self) -> Iterator[list[Any]]:
        size = counted = 0
        while True:
            if self.start > self._dropped:
                del self._lines[: self.start - self._dropped]
                self._dropped, size, counted = self.start, 0, 0
            size, counted = size + sum(map(len, self._lines[counted:])), len(self._lines)
            if size > ARTICLE_BYTES:  # of one row, which has not ended
                raise csv.Error
            if not (block := next(self._more, None)):
                return
            self._lines += block
            yield block


def _rows(feed: _Feed, shape: RowShape, header_row: int) -> Iterator[Row]:
    separator, width = shape.separator, shape.width
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    for number in count(header_row + 1):
        try:
            values, lines = feed.next_row()
            cells = list(map(str.strip, values))
            if len(lines) > 1 and (any(cells[width:]) or shape.are_rows(lines, cells)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            line = feed.give_back()
            if not isinstance(line, str) or line.count('"') % 2:
                yield Row(number, feed.start + 1, [], _OPEN_QUOTE if isinstance(line, str) else line.message)
                continue
            cells = values = _split(line, separator)
        if len(cells) > width and any(cells[width:]):
            reason = Message(
                f"It has {len(cells)} cells under {width} headings. Put quotes around text that holds {separator!r}.",
                f"Có {len(cells)} ô nhưng chỉ có {width} cột. Hãy đặt những ô chứa {separator!r} trong dấu ngoặc kép.",
            )
            yield Row(number, feed.start + 1, [], reason)
        else:
            if number - header_row <= _EXAMPLE_ROWS:
                shape.learn(cells)
            yield Row(number, feed.start + 1, restored(cells[:width]), None, values)
