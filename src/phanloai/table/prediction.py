"""Labels for a table's rows, and the working behind each."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from phanloai.output.language import Wording
from phanloai.reasons import Reason, ReasonCode
from phanloai.sources.records import fold
from phanloai.table.added_columns import ADDED
from phanloai.table.columns import Floats, NumericColumn, by_label
from phanloai.table.gaps import FAR_OUTSIDE, gap, reasons, unread_rows
from phanloai.table.naive_bayes import NaiveBayes, posteriors
from phanloai.table.ranges import Range
from phanloai.table.table import Table
from phanloai.table.values import EMPTY

ALL_ZERO = Reason(ReasonCode.ALL_ZERO)


class Predictions:
    """A label for each row of `table`, in order. A row with a number far outside the training range gets none."""

    def __init__(self, model: NaiveBayes, table: Table, extrapolate: bool = False) -> None:
        self.model, self.table = model, table
        self._names = [table.find(name) for name in model.column_names]
        self._prepared = []
        self._left_out = []
        self.is_far = np.zeros(len(table), bool)
        """Which rows have a number far outside the training range."""
        self.missed_ranges: dict[str, Range] = {}
        """The training range of each column that has such a number."""
        for column, name in zip(model.columns, self._names, strict=True):
            cells = column.read(table, name)
            prepared = column.prepare(cells)
            self._left_out += [(name, *found) for found in reasons(cells, column.left_out(prepared))]
            if isinstance(column, NumericColumn) and not extrapolate:
                self._check_range(name, column.range, prepared)
            self._prepared.append(prepared)
        self.codes, self._confidences = model.decide(self._prepared)
        self.codes[self.is_far] = EMPTY
        self.gaps = unread_rows(table) + [gap(table, *found) for found in self._left_out]
        """The rows that were not read, and the cells that were left out, by column and reason."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def labels(self) -> list[str | None]:
        names = [*self.model.labels, None]
        return [names[code] for code in self.codes.tolist()]

    def probabilities(self) -> Floats:
        """(rows, labels), as scikit-learn's `predict_proba`. NaN in a row that has no label."""
        return np.where(self.is_far, np.nan, posteriors(self.model.log_products(self._prepared, slice(None)))).T

    @property
    def column_names(self) -> list[str]:
        """The user's columns, then `label`, `confidence` and `note`. One of theirs with such a name gains `_input`."""
        taken, names = {fold(name) for name in (*ADDED, *self.table.columns)}, []
        for name in self.table.columns:
            if fold(name) in ADDED:
                while fold(name) in taken:
                    name += "_input"
            names.append(name)
        return [*names, *ADDED[:3]]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The cells under `column_names`, a row at a time."""
        return zip(*(cells[:] for cells in self.table.cells.values()), *self.answers(), strict=True)

    def answers(self, language: str = "en") -> tuple[Sequence[Any], ...]:
        """The labels, the confidences and the notes, which are in "en" or "vi"."""
        confidences = np.where(self.codes == EMPTY, np.array(None), self._confidences).tolist()
        return self.labels, confidences, self._notes(Wording(language))

    def records(self, explain: bool = False) -> Iterator[dict[str, Any]]:
        """Each of `rows` as a dict; on request, with its `explanation`."""
        names = self.column_names
        for index, row in enumerate(self.rows()):
            record = dict(zip(names, row, strict=True))
            yield record | {"explanation": self.explain(index)} if explain else record

    def explain(self, index: int) -> dict[str, Any]:
        """One row's calculation, step by step. Each figure is a dict by label; `log_product` is None for zero."""
        model, row = self.model, slice(index, index + 1 or None)
        left_out = {name: reason for name, reason, rows in self._left_out if rows[index]}
        steps = []
        for column, name, cells in zip(model.columns, self._names, self._prepared, strict=True):
            step: dict[str, Any] = {"column": name, "value": self.table.cells[name][index]}
            step |= {"likelihood": None, "working": None, "left_out": left_out.get(name)}
            if name not in left_out:
                step["likelihood"] = by_label(model.labels, np.exp(column.log_likelihoods(cells[row])[:, 0]))
                step["working"] = dict(zip(model.labels, column.working(cells[index], model.smoothing), strict=True))
            steps.append(step)
        logarithms = model.log_products(self._prepared, row)[:, 0] - (np.inf if self.is_far[index] else 0)
        return {
            "row": int(self.table.row_numbers[index]),
            "prior": by_label(model.labels, model.priors),
            "columns": steps,
            "product": by_label(model.labels, np.exp(np.minimum(logarithms, math.log(1e308)))),
            "log_product": by_label(model.labels, np.where(np.isfinite(logarithms), logarithms, np.array(None))),
            "probability": by_label(model.labels, np.nan_to_num(posteriors(logarithms))),
        }

    def _check_range(self, name: str, seen: Range, values: Floats) -> None:
        if (is_far := seen.far_outside(values)).any():
            self._left_out.append((name, FAR_OUTSIDE, is_far))
            self.missed_ranges[name] = seen
            self.is_far |= is_far

    def _notes(self, wording: Wording) -> list[str | None]:
        notes: list[str | None] = [None] * len(self)
        found = [(self._note(name, reason, wording), rows) for name, reason, rows in self._left_out]
        all_zero = wording.say(f"không có nhãn: {ALL_ZERO.vietnamese}", f"no label: {ALL_ZERO}")
        for note, rows in (*found, (all_zero, (self.codes == EMPTY) & ~self.is_far)):
            for row in np.flatnonzero(rows).tolist():
                notes[row] = f"{notes[row]}; {note}" if notes[row] else note
        return notes

    def _note(self, name: str, reason: Reason, wording: Wording) -> str:
        if reason != FAR_OUTSIDE:
            return wording.say(f"không tính {name}: {reason.vietnamese}", f"{name} left out: {reason}")
        seen = self.missed_ranges[name]
        return wording.say(
            f"không có nhãn: {name} {reason.vietnamese}, {seen.vietnamese}", f"no label: {name} is {reason}, {seen}"
        )
