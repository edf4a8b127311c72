"""CSV and TSV as people save them, as a stream of rows under a header."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, HEADER_ROWS
from phanloai.sources.decoding import decode
from phanloai.sources.files import too_large
from phanloai.sources.lines import Stream
from phanloai.sources.records import fold

SEPARATORS = ",;\t|"
ONE_COLUMN = "\x1f"
"""The separator of a table with one column, where a comma is only a comma."""

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*$', re.IGNORECASE)
_OPEN_QUOTE = 'A quotation mark in this row is never closed. Close it, or write it twice ("") inside a quoted cell.'

Line = str | InputError


class Row(NamedTuple):
    """A row's trimmed cells, never more than the header's, or the reason why it cannot be read."""

    line: int
    cells: list[str]
    error: str | None = None


class Table(NamedTuple):
    header: list[str]
    """Empty where the file is."""
    rows: Iterator[Row]
    """Without empty rows and repeats of the header."""


def read_table(stream: Stream, names: Collection[str] = ()) -> Table:
    """Find the separator and the header, and stream the rows below it.

    The header is the row that holds most of `names`; failing that, the first one of the table's usual width.
    """
    lines = map(_text_line, stream.lines())
    top = list(islice(lines, HEADER_ROWS))
    index, separator, header = find_header([line if isinstance(line, str) else "" for line in top], names)
    feed = _Feed(chain(top[index + 1 :], lines), index + 1)
    return Table(header, _rows(feed, separator, header))


def find_header(lines: list[str], names: Collection[str] = ()) -> tuple[int, str, list[str]]:
    """The header among a table's first lines: its index, its separator and its cells."""
    declared = _DECLARED.match(lines[0]) if lines else None
    wanted = {fold(name) for name in names}
    best_rank, best = (0, False, 0, 0, 0), (-1, ONE_COLUMN, list[str]())
    for separator in declared[1] if declared else SEPARATORS:
        rows = {index: _split(line[:100_000], separator) for index, line in enumerate(lines) if index or not declared}
        rows = {index: cells for index, cells in rows.items() if any(cells)}
        widths = Counter(map(len, rows.values()))
        for index, cells in rows.items():
            named = len(wanted.intersection(fold(cell) for cell in cells if len(cell) < 200))
            rank = (named, sum(map(bool, cells)) > 1, widths[len(cells)], -index, len(cells))
            if rank > best_rank:
                best_rank, best = rank, (index, separator if len(cells) > 1 else ONE_COLUMN, cells)
    return best


def _text_line(line: bytes | None) -> Line:
    """Each line is decoded alone, so that a damaged one costs only itself."""
    if line is None:
        return too_large(ARTICLE_BYTES)
    try:
        return line.decode()
    except UnicodeDecodeError:
        try:
            return decode(line)
        except InputError as error:
            return error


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


def _rows(feed: _Feed, separator: str, header: list[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_BYTES))
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    width = len(header)
    while True:
        feed.start_row()
        try:
            cells = [cell.strip() for cell in next(reader)]
            if len(feed.taken) > 1 and (any(cells[width:]) or _swallowed_rows(feed.taken, separator, width)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            feed.give_back()
            line = feed.taken[0]
            if not isinstance(line, str) or line.count('"') % 2:
                yield Row(feed.first_line, [], _OPEN_QUOTE if isinstance(line, str) else str(line))
                continue
            cells = _split(line, separator)
        if len(cells) > width and any(cells[width:]):
            reason = (
                f"It has {len(cells)} cells under {width} headings. Put quotes round text that holds {separator!r}."
            )
            yield Row(feed.first_line, [], reason)
        elif any(cells) and cells != header:
            yield Row(feed.first_line, cells[:width])


def _swallowed_rows(lines: list[Line], separator: str, width: int) -> bool:
    """Whether a cell of several lines is really whole rows between two stray quotation marks.

    Prose has commas anywhere, so there the rows must also be numbered.
    """
    return width > 1 and all(
        isinstance(line, str)
        and line.count(separator) == width - 1
        and (separator == "\t" or line.partition(separator)[0].isdigit())
        for line in lines
    )
