"""A table once it is read: named columns of text, and the row of the file that each record came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.reasons import Reason
from phanloai.sources.records import fold
from phanloai.sources.sheet import Tab
from phanloai.strings import some_of, some_of_in_vietnamese
from phanloai.table.advice import Advice, TableError

UNNAMED = "(column {})"
"""The name of a column that has cells and no heading."""
_UNNAMED_START = UNNAMED.partition("{")[0]


def is_unnamed(column: str) -> bool:
    return column.startswith(_UNNAMED_START)


def column_in_vietnamese(column: str) -> str:
    """`(cột 3)` for `(column 3)`, for display only. A user's own heading is not changed."""
    return column.replace(_UNNAMED_START, "(cột ", 1) if is_unnamed(column) else column


@dataclass(frozen=True)
class TextColumn:
    """A column's distinct texts, and each row's place among them. So each text is examined only once."""

    texts: NDArray[np.object_]
    codes: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: int | slice | NDArray[Any]) -> Any:
        """A row's text, or an array of those of several."""
        return self.texts[self.codes[rows]]

    def matches(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each row, whether its text passes."""
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]

    def take(self, rows: NDArray[Any]) -> "TextColumn":
        """These rows alone, with only the texts that they hold."""
        is_held = np.bincount(self.codes[rows], minlength=len(self.texts)) > 0
        return TextColumn(self.texts[is_held], (np.cumsum(is_held, dtype=np.int32) - 1)[self.codes[rows]])


class LeftOut(NamedTuple):
    """Rows below the header that were not read, for one reason."""

    reason: Reason
    rows: list[int]
    texts: list[str]
    """What the first of those hold."""


@dataclass(frozen=True)
class Table:
    """Every cell is trimmed text, and an empty one is "". Empty rows are gone, and so are those in `left_out`."""

    source: str
    """What messages call it."""
    cells: dict[str, TextColumn]
    row_numbers: NDArray[np.int64]
    """As a spreadsheet numbers them."""
    header_rows: Sequence[int] = ()
    """Empty for records, which have no header."""
    separator: str = ""
    decimal_marks: dict[str, str] = field(default_factory=dict)
    """The decimal mark of each column where it is known beforehand."""
    own_headings: dict[str, str] = field(default_factory=dict)
    """Where a column's name starts with its group's heading, the rest of it."""
    left_out: Sequence[LeftOut] = ()
    sheet: str = ""
    sheets: Sequence[Tab] = ()
    workbook: bytes = field(default=b"", repr=False)
    """The file, if it is a workbook, so that results can be added to a copy of it."""

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def header_row(self) -> int:
        """The header's last row, or 0."""
        return max(self.header_rows, default=0)

    @property
    def columns(self) -> list[str]:
        return list(self.cells)

    def head(self, count: int = 10) -> list[list[str]]:
        """The cells of the first rows."""
        return [list(row) for row in zip(*(cells[:count] for cells in self.cells.values()), strict=True)]

    def find(self, name: str) -> str:
        """This table's spelling of a column's name, or InputError."""
        own = {fold(column): column for column in self.cells}
        if fold(name) in own:
            return own[fold(name)]
        alike = [column for key, column in own.items() if key.replace("_", "") == fold(name).replace("_", "")]
        alike = alike or [column for column, heading in self.own_headings.items() if fold(heading) == fold(name)]
        if len(alike) == 1:
            return alike[0]
        close = [own[key] for key in get_close_matches(fold(name), own, n=1)]
        hint = f"Is it {close[0]!r}?" if close else f"It has: {some_of(self.columns)}."
        vietnamese_hint = f"Có phải {close[0]!r}?" if close else f"Các cột: {some_of_in_vietnamese(self.columns)}."
        sheet, vietnamese_sheet = (f", {word} {self.sheet!r}" if self.sheet else "" for word in ("sheet", "trang tính"))
        where = f"row {self.header_row}, the header," if self.header_row else "it"
        raise TableError(
            f"{self.source}{sheet}: {where} has no column {name!r}. {hint} Add the column, or fix the name.",
            f"{self.source}{vietnamese_sheet}: dòng tiêu đề (dòng {self.header_row}) không có cột {name!r}."
            f" {vietnamese_hint} Hãy thêm cột, hoặc sửa tên cột.",
            Advice.HEADER if self.header_row and not close else None,
        )

    def place(self, column: str, index: int) -> tuple[str, str]:
        """Where a cell is, for a message in English and in Vietnamese."""
        row = self.row_numbers[index]
        if not self.header_rows:
            return f"{self.source}, row {row}, column {column!r}", f"Trường hợp {row}, cột {column!r}"
        return f"{self.source}, row {row}, column {column!r}", f"{self.source}, dòng {row}, cột {column!r}"

    def take(self, wanted: NDArray[np.bool_]) -> "Table":
        """The table with only these rows."""
        if wanted.all():
            return self
        cells = {name: column.take(wanted) for name, column in self.cells.items()}
        return replace(self, cells=cells, row_numbers=self.row_numbers[wanted])
