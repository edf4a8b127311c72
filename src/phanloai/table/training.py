"""Fitting a model, by the formulas of scikit-learn's CategoricalNB and GaussianNB, which take no empty cells."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import SettingsError
from phanloai.limits import MOST_LABELS
from phanloai.sources.records import fold
from phanloai.strings import some_of
from phanloai.table.advice import Advice, TableError
from phanloai.table.columns import CategoricalColumn, Floats, ModelColumn, NumericColumn
from phanloai.table.gaps import Gap, gap, labelled, reasons
from phanloai.table.kinds import Kind, examine
from phanloai.table.model import TableModel
from phanloai.table.numbers import Cells, Numbers, settled
from phanloai.table.ranges import range_of
from phanloai.table.table import Table
from phanloai.table.values import EMPTY, Categories

MOST_SMOOTHING = 1e9
_BAD_SMOOTHING = "Ô “Làm trơn Laplace” phải là một số từ 0 (không làm trơn) trở lên, chẳng hạn 1."

VARIANCE_SMOOTHING = 1e-9
"""As in scikit-learn, this share of the widest column's variance is added to every variance…"""

MOST_ADDED_VARIANCE = 1e-3
"""…but never more than this share of the column's own, or incomes in đồng would outweigh marks out of ten."""


class Examples(NamedTuple):
    """The labelled rows of a table, read as their kinds."""

    target: str
    labels: Categories
    columns: dict[str, Cells]
    kinds: list[Kind]
    gaps: list[Gap]

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return self._replace(labels=self.labels.take(rows), columns=columns)


def train(table: Table, target: str, kinds: Mapping[str, str] | None = None, smoothing: float = 1.0) -> TableModel:
    """Learn `target` from the other columns. `kinds` is as for `infer_kinds`; `smoothing` is Laplace's α."""
    found = examples(table, target, kinds)
    return replace(fit(found, smoothing), kinds=found.kinds, gaps=found.gaps)


def parse_smoothing(typed: str) -> float:
    try:
        return float(str(typed).replace(",", "."))
    except ValueError:
        raise SettingsError(
            "The smoothing must be a number, such as 1, or 0 for none.", vietnamese=_BAD_SMOOTHING
        ) from None


def examples(table: Table, target: str, kinds: Mapping[str, str] | None) -> Examples:
    """Raises InputError where there is nothing to learn, or nothing to learn it from."""
    target = table.find(target)
    table, labels, gaps = labelled(table, target)
    _check_labels(table, target, labels)
    examined = examine(table, target, kinds)
    columns = {kind.column: settled(cells, table, kind.column) for kind, cells in examined if cells is not None}
    if not columns:
        ignored = some_of([f"{kind.column}: {kind.reason}" for kind, _ in examined]) or "it has no other"
        raise TableError(
            f"{table.source} has no column to learn from ({ignored}).",
            f"{table.source} không có cột nào để học.",
            Advice.CATEGORICAL,
        )
    for name, cells in columns.items():
        if isinstance(cells, Numbers) and np.isnan(cells.values).all():
            place, vietnamese_place = table.place(name, 0)
            raise TableError(
                f"{place}: neither this cell nor any below is a number.",
                f"{vietnamese_place}: ô này và các ô bên dưới đều không phải số.",
                Advice.NOT_NUMERIC,
            )
        gaps += [gap(table, name, *found) for found in reasons(cells)]
    in_order = {name: columns[name] for name in sorted(columns, key=fold)}
    return Examples(target, labels, in_order, [kind for kind, _ in examined], gaps)


def fit(found: Examples, smoothing: float) -> TableModel:
    if not 0 <= smoothing <= MOST_SMOOTHING:
        raise SettingsError(
            f"The smoothing cannot be {smoothing}. Give a number from 0 (none) up, such as 1.",
            vietnamese=_BAD_SMOOTHING,
        )
    labels = found.labels
    spreads = {name: _variance(cells.values) for name, cells in found.columns.items() if isinstance(cells, Numbers)}
    added = VARIANCE_SMOOTHING * max(spreads.values(), default=0)
    columns: list[ModelColumn] = [
        _fit_numeric(name, cells, labels, min(added, MOST_ADDED_VARIANCE * spreads[name]))
        if isinstance(cells, Numbers)
        else _fit_categorical(name, cells, labels, smoothing)
        for name, cells in found.columns.items()
    ]
    return TableModel(found.target, labels.spellings, np.bincount(labels.codes), columns, float(smoothing))


def _check_labels(table: Table, target: str, labels: Categories) -> None:
    count = len(labels.keys)
    if count < 2:
        raise TableError(
            f"{table.source}: every row has {labels.spellings[0]!r} under {target!r}. Add other labels.",
            f"{table.source}: mọi dòng đều là {labels.spellings[0]!r} ở cột {target!r}. Hãy thêm dòng có nhãn khác.",
        )
    if count > MOST_LABELS or (len(table) >= 20 and count > len(table) / 2):
        raise TableError(
            f"{table.source}: {target!r} has {count:,} different values in {len(table):,} rows, too many for labels."
            " Choose a column that sorts the rows into a few groups.",
            f"{table.source}: cột {target!r} có {count} giá trị khác nhau trong {len(table)} dòng, quá nhiều để làm"
            " nhãn. Hãy chọn một cột chia các dòng thành vài nhóm.",
        )


def _fit_categorical(name: str, cells: Categories, labels: Categories, smoothing: float) -> CategoricalColumn:
    """(count + α) / (the label's filled cells + α × values). A label without any gets a uniform distribution."""
    counts, filled = np.zeros((len(labels.keys), len(cells.keys)), np.int64), cells.codes != EMPTY
    np.add.at(counts, (labels.codes[filled], cells.codes[filled]), 1)
    smoothed = np.where(counts.any(axis=1, keepdims=True), counts + float(smoothing), 1)
    probabilities = smoothed / smoothed.sum(axis=1, keepdims=True)
    return CategoricalColumn(name, cells.spellings, counts, probabilities, holds_ticks=cells.are_ticks)


def _fit_numeric(name: str, cells: Numbers, labels: Categories, added_variance: float) -> NumericColumn:
    """A label without any number gets the whole column's curve. A constant column gives all labels the same one."""
    filled = ~np.isnan(cells.values)
    values, codes, count = cells.values[filled], labels.codes[filled], len(labels.keys)
    seen = range_of(values)
    if not added_variance:
        return NumericColumn(name, np.full(count, seen.mean), np.ones(count), seen, cells.is_mixed)
    groups = np.split(values[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes, minlength=count))[:-1])
    means, variances = np.array([(one.mean(), one.var()) for one in (one if len(one) else values for one in groups)]).T
    return NumericColumn(name, means, variances + added_variance, seen, cells.is_mixed)


def _variance(values: Floats) -> float:
    filled = values[~np.isnan(values)]
    return float(filled.var()) if len(filled) and filled.min() < filled.max() else 0.0
