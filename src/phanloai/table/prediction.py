"""Labels for a table's rows, and the working behind each."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from phanloai.sources.records import fold
from phanloai.table.columns import Floats, by_label
from phanloai.table.gaps import gap, reasons
from phanloai.table.kinds import NUMERIC
from phanloai.table.naive_bayes import NaiveBayes, posteriors
from phanloai.table.numbers import numbers, settled
from phanloai.table.table import Table
from phanloai.table.values import EMPTY, categories

ADDED = ("label", "confidence", "note", "explanation")
"""The fields that follow the user's own columns."""

ALL_ZERO = "no label: every product is zero, which smoothing prevents"


class Predictions:
    """A label for each row of `table`, in order."""

    def __init__(self, model: NaiveBayes, table: Table) -> None:
        self.model, self.table = model, table
        self._names = [table.find(name) for name in model.column_names]
        self._prepared = []
        self._left_out = []
        for column, name in zip(model.columns, self._names, strict=True):
            is_numeric = column.kind == NUMERIC
            cells = settled(numbers(table, name), table, name) if is_numeric else categories(table.cells[name])
            self._prepared.append(column.prepare(cells))
            self._left_out += [(name, *found) for found in reasons(cells, column.left_out(self._prepared[-1]))]
        self.codes, self._confidences = model.decide(self._prepared)
        self.gaps = [gap(table, *found) for found in self._left_out]
        """The cells that were left out, by column and reason."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def labels(self) -> list[str | None]:
        names = [*self.model.labels, None]
        return [names[code] for code in self.codes.tolist()]

    def probabilities(self) -> Floats:
        """(rows, labels), as scikit-learn's `predict_proba`."""
        return posteriors(self.model.log_products(self._prepared, slice(None))).T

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
        confidences = np.where(self.codes == EMPTY, np.array(None), self._confidences)
        return zip(
            *(cells[:] for cells in self.table.cells.values()), self.labels, confidences, self._notes(), strict=True
        )

    def records(self, explain: bool = False) -> Iterator[dict[str, Any]]:
        """Each of `rows` as a dict; on request, with its `explanation`."""
        names = self.column_names
        for index, row in enumerate(self.rows()):
            record = dict(zip(names, row, strict=True))
            yield record | {"explanation": self.explain(index)} if explain else record

    def explain(self, index: int) -> dict[str, Any]:
        """One row as it is worked on paper. Each figure is a dict by label; `log_product` is None for zero."""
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
        logarithms = model.log_products(self._prepared, row)[:, 0]
        return {
            "row": int(self.table.row_numbers[index]),
            "prior": by_label(model.labels, model.priors),
            "columns": steps,
            "product": by_label(model.labels, np.exp(np.minimum(logarithms, math.log(1e308)))),
            "log_product": by_label(model.labels, np.where(np.isfinite(logarithms), logarithms, np.array(None))),
            "probability": by_label(model.labels, np.nan_to_num(posteriors(logarithms))),
        }

    def _notes(self) -> list[str | None]:
        notes: list[str | None] = [None] * len(self)
        found = [(f"{name} left out: {reason}", rows) for name, reason, rows in self._left_out]
        for note, rows in (*found, (ALL_ZERO, self.codes == EMPTY)):
            for row in np.flatnonzero(rows).tolist():
                notes[row] = f"{notes[row]}; {note}" if notes[row] else note
        return notes
