"""CSV and TSV: finding the separator, and splitting rows despite stray quotation marks."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, count, islice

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
_EXAMPLE_ROWS = 200
_OPEN_QUOTE = 'A quotation mark in this row is never closed. Close it, or write it twice ("") inside a quoted cell.'

Line = str | InputError


def read_delimited(stream: Stream, names: Collection[str], chosen: range | None = None) -> Sheet:
    """The header, and a stream of the rows below it."""
    # A byte-order mark may start any line, since people join files with `cat`.
    lines = (line.removeprefix("\ufeff") + "\n" if isinstance(line, str) else line for line in stream.text_lines())
    first = list(islice(lines, 4 * HEADER_ROWS))
    start = "".join(line[:-1][:_LONGEST_HEADER] + "\n" if isinstance(line, str) else "\n" for line in first)
    tops = (_ROW.findall(start), re.findall(".*\n", start))
    by_rows, by_lines = (_guess(top[:HEADER_ROWS], names, chosen) for top in tops)
    # A stray quotation mark in a title would make the header part of a cell.
    header, separator, taken = by_lines if by_lines[0].fit[:1] > by_rows[0].fit[:1] else by_rows
    separator = separator if len(header.headings) > 1 else _ONE_COLUMN
    feed = _Feed(chain(first[taken:], lines), taken)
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
    """Lines for `csv.reader`. It remembers those of the current row, so that a broken row can give them back."""

    def __init__(self, lines: Iterator[Line], line: int) -> None:
        self._lines = lines
        self._returned: deque[Line] = deque()
        self._returned_count = self._size = 0
        self.taken: list[Line] = []
        self.first_line = line + 1

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        if not isinstance(line, str):
            raise csv.Error
        self._size += len(line)
        if self._size > ARTICLE_BYTES:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.first_line += len(self.taken)
        self.taken, self._size = [], 0

    def give_back(self) -> None:
        """Keep the row's first line; the others are read again as rows of their own."""
        self._returned_count += len(self.taken) - 1
        if self._returned_count > 4 * (self.first_line + len(self.taken)):
            raise InputError(f"Too many quotation marks are never closed, up to line {self.first_line}. Close them.")
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _rows(feed: _Feed, shape: RowShape, header_row: int) -> Iterator[Row]:
    separator, width = shape.separator, shape.width
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(header_row + 1):
        feed.start_row()
        try:
            cells = list(map(str.strip, next(reader)))
            if len(feed.taken) > 1 and (any(cells[width:]) or shape.are_rows(list(map(str, feed.taken)), cells)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            feed.give_back()
            line = feed.taken[0]
            if not isinstance(line, str) or line.count('"') % 2:
                yield Row(number, feed.first_line, [], _OPEN_QUOTE if isinstance(line, str) else str(line))
                continue
            cells = _split(line, separator)
        if len(cells) > width and any(cells[width:]):
            reason = (
                f"It has {len(cells)} cells under {width} headings. Put quotes round text that holds {separator!r}."
            )
            yield Row(number, feed.first_line, [], reason)
        else:
            if number - header_row <= _EXAMPLE_ROWS:
                shape.learn(cells)
            yield Row(number, feed.first_line, restored(cells[:width]))
