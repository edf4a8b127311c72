"""The rows that were not read and the cells that were left out of a product, for reporting."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.reasons import Reason, ReasonCode
from phanloai.strings import short, some_of
from phanloai.table.advice import TableError
from phanloai.table.kinds import values_of
from phanloai.table.numbers import Cells, Numbers
from phanloai.table.row_ranges import write_ranges
from phanloai.table.table import Table
from phanloai.table.values import EMPTY, Categories

IS_EMPTY, UNSEEN = Reason(ReasonCode.EMPTY), Reason(ReasonCode.UNSEEN)
NOT_A_NUMBER, NO_LABEL = Reason(ReasonCode.NOT_A_NUMBER), Reason(ReasonCode.NO_LABEL)
FAR_OUTSIDE = Reason(ReasonCode.FAR_OUTSIDE)
_SHOWN = 5


class Gap(NamedTuple):
    """The cells of one column that were left out for one reason. `str()` gives a sentence, `_asdict()` JSON."""

    column: str
    """Empty for whole rows that were not read, such as totals."""
    reason: str
    cells: int
    rows: list[int]
    """The first few; of whole rows, all."""
    values: list[str]
    """What those hold."""

    @property
    def is_far(self) -> bool:
        """Whether these rows got no label, for a number far outside the training range."""
        return self.reason == FAR_OUTSIDE

    def __str__(self) -> str:
        more = f" and {self.cells - len(self.rows):,} more" if self.cells > len(self.rows) else ""
        numbers = ", ".join(map(str, self.rows)) if self.column else write_ranges(self.rows)
        rows = f"{'row' if self.cells == 1 else 'rows'} {numbers}{more}"
        if self.reason == NO_LABEL:
            return f"Left out {rows}: nothing under {self.column!r}."
        values = f" ({some_of([repr(value) for value in self.values])})" if self.values else ""
        if not self.column:
            return f"Left out {rows}: {self.reason}{values}."
        if self.is_far:
            return f"No label for {rows}: {self.column!r} is {self.reason}{values}."
        return f"Left out {self.column!r} in {rows}: {self.reason}{values}."


def reasons(cells: Cells, left_out: NDArray[np.bool_] | None = None) -> Iterator[tuple[Reason, NDArray[np.bool_]]]:
    """Each reason that applies to a column, with its rows. `left_out` is the rows that a model left out."""
    if isinstance(cells, Numbers):
        found = {IS_EMPTY: np.isnan(cells.values) & ~cells.unreadable, NOT_A_NUMBER: cells.unreadable}
    else:
        found = {IS_EMPTY: cells.codes == EMPTY}
        if left_out is not None:
            found[UNSEEN] = left_out & ~found[IS_EMPTY]
    return ((reason, rows) for reason, rows in found.items() if rows.any())


def gap(table: Table, column: str, reason: str, rows: NDArray[np.bool_]) -> Gap:
    first = np.flatnonzero(rows)[:_SHOWN]
    values = dict.fromkeys(short(cell) for cell in table.cells[column][first] if cell)
    return Gap(column, reason, int(rows.sum()), table.row_numbers[first].tolist(), list(values))


def unread_rows(table: Table) -> list[Gap]:
    return [
        Gap("", reason, len(rows), rows, list(map(short, texts[:_SHOWN]))) for reason, rows, texts in table.left_out
    ]


def labelled(table: Table, target: str) -> tuple[Table, Categories, list[Gap]]:
    """The rows that have a label, their labels, and gaps for the rest."""
    labels = values_of(table, target)
    known = labels.codes != EMPTY
    if not known.any():
        raise TableError(
            f"{table.source}: the column {target!r} is empty. Fill in the rows' labels.",
            f"{table.source}: cột {target!r} trống. Hãy điền nhãn cho các dòng, hoặc chọn cột khác.",
        )
    unlabelled = [] if known.all() else [gap(table, target, NO_LABEL, ~known)]
    return table.take(known), labels.take(known), unread_rows(table) + unlabelled
