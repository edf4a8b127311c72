"""Naive Bayes over a table's columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phanloai.table.columns import Floats, ModelColumn, by_label
from phanloai.table.gaps import Gap
from phanloai.table.kinds import Kind
from phanloai.table.values import EMPTY

_FIGURES_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class NaiveBayes:
    """What a table model has learnt, from categorical and numeric columns."""

    target: str
    labels: list[str]
    label_counts: NDArray[np.int64]
    """The training rows of each label."""
    columns: list[ModelColumn]
    """Those that count as evidence, sorted by name."""
    smoothing: float
    kinds: list[Kind] = field(default_factory=list)
    """Of every column of the training table but the target."""
    gaps: list[Gap] = field(default_factory=list)
    """What training left out. It is not saved."""

    @property
    def priors(self) -> Floats:
        return self.label_counts / self.label_counts.sum()

    @property
    def column_names(self) -> list[str]:
        """The columns that a table needs for `predict`."""
        return [column.name for column in self.columns]

    def probability_tables(self) -> dict[str, Any]:
        """Everything that the model knows, as plain data. Each figure is a dict by label."""
        return {
            "target": self.target,
            "labels": list(self.labels),
            "smoothing": self.smoothing,
            "rows": by_label(self.labels, self.label_counts),
            "prior": by_label(self.labels, self.priors),
            "columns": [{"column": one.name, "kind": one.kind, **one.table(self.labels)} for one in self.columns],
        }

    def log_products(self, prepared: Sequence[NDArray[Any]], rows: slice) -> Floats:
        """log(prior × likelihoods), as (labels, rows). `prepared` holds each column's prepared cells."""
        total = np.repeat(np.log(self.priors)[:, None], len(prepared[0][rows]), axis=1)
        for column, cells in zip(self.columns, prepared, strict=True):
            total += column.log_likelihoods(cells[rows])
        return total

    def decide(self, prepared: Sequence[NDArray[Any]]) -> tuple[NDArray[np.int64], Floats]:
        """Each row's place in `labels` and its probability; EMPTY and NaN where every product is zero."""
        count, step = len(prepared[0]), max(1, _FIGURES_AT_ONCE // len(self.labels))
        best, confidence = np.empty(count, np.int64), np.empty(count)
        for start in range(0, count, step):
            rows = slice(start, start + step)
            shares = posteriors(self.log_products(prepared, rows))
            best[rows], confidence[rows] = shares.argmax(axis=0), shares.max(axis=0)
        best[np.isnan(confidence)] = EMPTY
        return best, confidence


def posteriors(log_products: Floats) -> Floats:
    """Each label's share of the products, or NaN where all are zero."""
    with np.errstate(invalid="ignore"):
        scaled = np.exp(log_products - log_products.max(axis=0))
    return scaled / scaled.sum(axis=0)
