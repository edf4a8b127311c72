"""Telling a quoted cell of several lines from whole rows that lie between two stray quotation marks."""

import re
from collections import Counter
from itertools import islice, zip_longest

_LETTER = re.compile(r"\w")
_LONGEST_CATEGORY = 60
_ENOUGH_ROWS = 8


class RowShape:
    """What the rows of one delimited file look like. In a file that `is_spaced`, a space follows each separator."""

    def __init__(self, separator: str, width: int, is_spaced: bool) -> None:
        self.separator, self.width = separator, width
        mark = re.escape(separator)
        # Prose has a space after a comma, unless that is inside a number. With the mark first, `re` scans for it fast.
        self._boundary = re.compile(mark if is_spaced else rf"{mark}(?! )(?:(?<!\d{mark})|(?!\d))")
        self._values = [Counter[str]() for _ in range(width)]
        self._longest = [0] * width

    def learn(self, cells: list[str]) -> None:
        """Remember the values of a well-formed row."""
        for column, cell in enumerate(cells[: self.width]):
            self._values[column][cell[:_LONGEST_CATEGORY]] += 1
            self._longest[column] = max(self._longest[column], len(cell))

    def are_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether these lines, which parse as the one row `cells`, are nearly all rows by themselves."""
        filled = [line for line in lines if line.strip()]
        if self.width < 2 or len(filled) < 2:
            return False
        if all(map(self._is_plainly_a_row, filled)):
            return True
        if any("\n" not in cell and self._boundary.search(cell) for cell in cells):  # its separators are in quotes
            return False
        # Hasty typing leaves out spaces too. It may fit two lines by chance, but not with a label after the comma.
        needs_known_values = len(filled) == 2
        misfits = (line for line in filled if not self._fits(self._boundary.split(line), cells, needs_known_values))
        return next(islice(misfits, (len(filled) - 1) // 4, None), None) is None  # fewer than a quarter

    def _is_plainly_a_row(self, line: str) -> bool:
        is_numbered = line.partition(self.separator)[0].isdigit()
        return line.count(self.separator) == self.width - 1 and (self.separator == "\t" or is_numbered)

    def _fits(self, row: list[str], cells: list[str], needs_known_values: bool) -> bool:
        """Whether each value is like those of its column, where `cells` has a one-line value to compare it with."""
        if len(row) != self.width or sum(map(bool, map(_LETTER.search, row))) < 2:
            return False
        for column, (value, cell) in enumerate(zip_longest(map(str.strip, row), cells[: self.width])):
            if cell is None or "\n" in cell or value == cell:
                continue
            values = self._values[column]
            is_category = values.total() >= max(_ENOUGH_ROWS, 2 * len(values))
            if needs_known_values and value not in values and (is_category or not value):
                return False
            if len(value) > 2 * max(len(cell), self._longest[column]) + 20:
                return False
        return True
