"""Labels for a table's rows, and the working behind each."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from phanloai.sources.records import fold
from phanloai.table.columns import Floats, by_label
from phanloai.table.gaps import gap, reasons
from phanloai.table.kinds import NUMERIC
from phanloai.table.model import TableModel, posteriors
from phanloai.table.numbers import numbers, settled
from phanloai.table.reading import from_records
from phanloai.table.sheet import Table, numbered
from phanloai.table.values import EMPTY, categories

ADDED = ("label", "confidence", "note", "explanation")
"""The fields that follow the user's own columns."""

ALL_ZERO = "no label: every product is zero, which smoothing prevents"


class Predictions:
    """A label for each row of `table`, in order."""

    def __init__(self, model: TableModel, table: Table) -> None:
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

    def columns(self) -> dict[str, pl.Series]:
        """The user's columns, then `label`, `confidence` and `note`. One of theirs with such a name gains `_input`."""
        taken = {fold(name) for name in (*ADDED, *self.table.columns)}
        columns = {}
        for name, cells in self.table.cells.items():
            if fold(name) in ADDED:
                while fold(name) in taken:
                    name += "_input"
            columns[name] = cells
        columns["label"] = pl.Series([*self.model.labels, None]).gather(self.codes % (len(self.model.labels) + 1))
        columns["confidence"] = pl.Series(self._confidences, nan_to_null=True)
        return columns | {"note": self._notes()}

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The cells of `columns`, a row at a time."""
        return numbered(self.columns().values()).iter_rows()

    def records(self, explain: bool = False) -> Iterator[dict[str, Any]]:
        """Each row of `columns` as a dict; on request, with its `explanation`."""
        columns = self.columns()
        for index, row in enumerate(numbered(columns.values()).iter_rows()):
            record = dict(zip(columns, row, strict=True))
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

    def _notes(self) -> pl.Series:
        found = [(f"{name} left out: {reason}", rows) for name, reason, rows in self._left_out]
        found.append((ALL_ZERO, self.codes == EMPTY))
        parts = [pl.when(pl.Series(rows)).then(pl.lit(note)) for note, rows in found]
        return pl.select(pl.concat_str(parts, separator="; ", ignore_nulls=True).replace("", None)).to_series()


def predict(model: TableModel, cases: Table | Iterable[Mapping[str, Any]]) -> Predictions:
    """Label a table, or dicts of column and value. InputError for a missing column or an ambiguous number."""
    return Predictions(model, cases if isinstance(cases, Table) else from_records(cases))
