"""Text and tables for people to read. Nothing in users' text can move the cursor or break the alignment."""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO, Literal, NamedTuple

from phanloai.output.blocks import in_blocks
from phanloai.strings import well_formed

GAP = "  "
INDENT = "    "
NARROWEST_CUT = 14
NARROWEST_OPTIONAL = 24

# Control characters, line separators, and the marks that reverse the direction of writing.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
# Latin letters, composed Vietnamese and common punctuation: harmless, and one terminal cell each.
_is_plain = re.compile("[ -~\xa0-\xac\xae-\u02ff\u1e00-\u1eff\u2010-\u2027]*").fullmatch


class Column(NamedTuple):
    """A column of a table. One with `cut` loses that end of its text when the terminal is too narrow."""

    heading: str
    right: bool = False
    cut: Literal["start", "end"] | None = None
    optional: bool = False
    """A last column that is left out, rather than cut too short to read."""
    folds: bool = False
    """On a terminal that has no room for it, this column becomes a note under each row."""


def printable(text: str) -> str:
    """`text` on one line, composed (NFC), with a space for each line break or tab and U+FFFD for other controls."""
    if _is_plain(text):
        return text
    harmless = _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", well_formed(text))
    return unicodedata.normalize("NFC", harmless)


def display_width(text: str) -> int:
    """How many terminal cells printable `text` takes."""
    return len(text) if _is_plain(text) else sum(map(_character_width, text))


def write_table(
    stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Sequence[str]], width: int | None = None
) -> None:
    """Write rows as they come, in columns as wide as the first block of rows needs.

    Cells beyond the last column are notes, each on an indented line under its row. Text is cut, and notes are
    wrapped, only to fit `width`, which is the terminal's when `stream` is one.
    """
    if width is None and stream.isatty():
        width = shutil.get_terminal_size().columns
    layout, rows = None, iter(rows)
    for block in in_blocks(rows):
        if layout is None:
            block.insert(0, [column.heading for column in columns])
            layout = _Layout(columns, block, width)
            if layout.is_cramped and any(column.folds for column in columns):
                kept = [column for column in columns if not column.folds]
                write_table(stream, kept, (_folded(row, columns) for row in chain(block[1:], rows)), width)
                return
        stream.write("\n".join([*map(layout.lines, block), ""]).encode())
        stream.flush()


def _folded(row: Sequence[str], columns: Sequence[Column]) -> list[str]:
    cells = list(zip(columns, row, strict=False))
    notes = [f"{column.heading.lower()}: {cell}" for column, cell in cells if column.folds and cell]
    return [*(cell for column, cell in cells if not column.folds), *notes, *row[len(columns) :]]


class _Layout:
    """The widths of a table's columns."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[Sequence[str]], width: int | None) -> None:
        self.columns, self.count = columns, len(columns)
        needed = [max(display_width(printable(row[index])) for row in rows) for index in range(self.count)]
        self.widths = needed.copy()
        self.cutting = width is not None
        self.note_width = width and max(width - len(INDENT), NARROWEST_CUT)
        if width is not None:
            self._narrow_to(width)
            if columns[-1].optional and self.widths[-1] < min(needed[-1], NARROWEST_OPTIONAL):
                self.columns, self.widths = columns[:-1], needed[:-1]
                self._narrow_to(width)
        self.is_cramped = len(self.columns) < self.count or any(
            column.folds and size < need for column, size, need in zip(columns, self.widths, needed, strict=True)
        )
        self.template = GAP.join(
            f"%{size if column.right else -size}s" for column, size in zip(self.columns, self.widths, strict=True)
        )

    def _narrow_to(self, width: int) -> None:
        """Take from the widest column that may be cut, or give spare room to the last column."""
        excess = sum(self.widths) + len(GAP) * (len(self.widths) - 1) - width
        shrinkable = [index for index, column in enumerate(self.columns) if column.cut]
        if excess < 0 and self.columns[-1].cut:
            self.widths[-1] -= excess
        for _ in range(excess if shrinkable else 0):
            widest = max(shrinkable, key=self.widths.__getitem__)
            if self.widths[widest] <= NARROWEST_CUT:
                break
            self.widths[widest] -= 1

    def lines(self, row: Sequence[str]) -> str:
        cells = tuple(row[: self.count])
        if not self.cutting and _is_plain("".join(cells)):
            line = (self.template % cells).rstrip()
        else:
            line = GAP.join(map(self._fit, cells, self.columns, self.widths)).rstrip()
        for note in map(printable, row[self.count :]):
            for part in textwrap.wrap(note, self.note_width, break_on_hyphens=False) if self.note_width else [note]:
                line += f"\n{INDENT}{part}"
        return line

    def _fit(self, cell: str, column: Column, size: int) -> str:
        text = printable(cell)
        if self.cutting and column.cut and display_width(text) > size:
            text = _head(text, size - 1) + "…" if column.cut == "end" else "…" + _head(text[::-1], size - 1)[::-1]
        padding = " " * (size - display_width(text))
        return padding + text if column.right else text + padding


def _head(text: str, size: int) -> str:
    head = text[:size]
    while display_width(head) > size:
        head = head[:-1]
    return head


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
