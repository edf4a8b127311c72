"""Fitting a model. scikit-learn takes no empty cells, so each column gets an estimator of its own."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from phanloai.errors import InputError, SettingsError
from phanloai.limits import MOST_LABELS
from phanloai.sources.records import fold
from phanloai.strings import some_of
from phanloai.table.columns import CategoricalColumn, Floats, ModelColumn, NumericColumn
from phanloai.table.gaps import Gap, gap, labelled, reasons
from phanloai.table.kinds import Cells, Kind, certain, examine
from phanloai.table.model import TableModel
from phanloai.table.numbers import Numbers
from phanloai.table.table import Table
from phanloai.table.values import EMPTY, Categories

MOST_SMOOTHING = 1e9

VARIANCE_SMOOTHING = 1e-9
"""As in scikit-learn, this share of the widest column's variance is added to every variance…"""

MOST_ADDED_VARIANCE = 1e-3
"""…but never more than this share of the column's own, or incomes in đồng would drown marks out of ten."""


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


def examples(table: Table, target: str, kinds: Mapping[str, str] | None) -> Examples:
    """Raises InputError where there is nothing to learn, or nothing to learn it from."""
    target = table.find(target)
    table, labels, gaps = labelled(table, target)
    _check_labels(table, target, labels)
    examined = examine(table, target, kinds)
    columns = {kind.column: certain(cells, table, kind.column) for kind, cells in examined if cells is not None}
    if not columns:
        ignored = some_of([f"{kind.column}: {kind.reason}" for kind, _ in examined]) or "it has no other"
        raise InputError(f"{table.source} has no column to learn from ({ignored}). Name one with --categorical.")
    for name, cells in columns.items():
        if isinstance(cells, Numbers) and np.isnan(cells.values).all():
            raise InputError(f"{table.place(name, 0)}: neither this cell nor any below is a number. Drop --numeric.")
        gaps += [gap(table, name, *found) for found in reasons(cells)]
    in_order = {name: columns[name] for name in sorted(columns, key=fold)}
    return Examples(target, labels, in_order, [kind for kind, _ in examined], gaps)


def fit(found: Examples, smoothing: float) -> TableModel:
    if not 0 <= smoothing <= MOST_SMOOTHING:
        raise SettingsError(f"The smoothing cannot be {smoothing}. Give a number from 0 (none) up, such as 1.")
    labels = found.labels
    spreads = {name: _variance(cells.values) for name, cells in found.columns.items() if isinstance(cells, Numbers)}
    added = VARIANCE_SMOOTHING * max(spreads.values(), default=0)
    columns: list[ModelColumn] = [
        _fit_numeric(name, cells.values, labels, min(added, MOST_ADDED_VARIANCE * spreads[name]))
        if isinstance(cells, Numbers)
        else _fit_categorical(name, cells, labels, smoothing)
        for name, cells in found.columns.items()
    ]
    return TableModel(found.target, labels.spellings, np.bincount(labels.codes), columns, float(smoothing))


def _check_labels(table: Table, target: str, labels: Categories) -> None:
    count = len(labels.keys)
    if count < 2:
        raise InputError(f"{table.source}: every row has {labels.spellings[0]!r} under {target!r}. Add other labels.")
    if count > MOST_LABELS or (len(table) >= 20 and count > len(table) / 2):
        raise InputError(
            f"{table.source}: {target!r} has {count:,} different values in {len(table):,} rows, too many for labels."
            " Choose a column that sorts the rows into a few groups."
        )


def _fit_categorical(name: str, cells: Categories, labels: Categories, smoothing: float) -> CategoricalColumn:
    """The estimator sees each (label, value) pair once, weighted by its rows. A label without any gets even odds."""
    shape = len(labels.keys), len(cells.keys)
    filled = cells.codes != EMPTY
    pairs = np.ravel_multi_index((labels.codes[filled], cells.codes[filled]), shape) if filled.any() else []
    counts = np.bincount(np.asarray(pairs, np.int64), minlength=shape[0] * shape[1]).reshape(shape)
    probabilities = np.full(shape, 1 / max(shape[1], 1))
    if filled.any():
        label, value = counts.nonzero()
        with np.errstate(divide="ignore"), _quietly():
            estimator = CategoricalNB(alpha=smoothing, force_alpha=True)
            estimator.fit(value[:, None], label, sample_weight=counts[label, value])
        probabilities[estimator.classes_] = np.minimum(np.exp(estimator.feature_log_prob_[0]), 1)
    return CategoricalColumn(name, cells.spellings, counts, probabilities)


def _fit_numeric(name: str, values: Floats, labels: Categories, added_variance: float) -> NumericColumn:
    """A label without any number gets the whole column's curve. A constant column gives all labels the same one."""
    filled = ~np.isnan(values)
    values, count = values[filled], len(labels.keys)
    means = np.full(count, values.mean() if len(values) else 0.0)
    if not added_variance:
        return NumericColumn(name, means, np.ones(count))
    variances = np.full(count, values.var())
    with _quietly():
        estimator = GaussianNB(var_smoothing=0).fit(values[:, None], labels.codes[filled])
    means[estimator.classes_], variances[estimator.classes_] = estimator.theta_[:, 0], estimator.var_[:, 0]
    return NumericColumn(name, means, variances + added_variance)


def _variance(values: Floats) -> float:
    filled = values[~np.isnan(values)]
    return float(filled.var()) if len(filled) and filled.min() < filled.max() else 0.0


def _quietly() -> warnings.catch_warnings:
    """scikit-learn suspects a regression problem when it sees each label only once or twice."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)
