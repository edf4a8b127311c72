"""What a model knows of one column: the likelihood of a cell, given each label."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from phanloai.table.kinds import CATEGORICAL, NUMERIC
from phanloai.table.numbers import Cells, Numbers, as_fractions, has_per_cent_sign, numbers, settled
from phanloai.table.ranges import Range, are_one_curve
from phanloai.table.table import Table
from phanloai.table.ticks import are_ticks, read_ticks, words_among
from phanloai.table.values import EMPTY, Categories, categories, key_of

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class CategoricalColumn:
    """P(value | label) = (count + α) / (the label's filled cells + α × values). Arrays are (labels, values)."""

    kind: ClassVar[str] = CATEGORICAL
    name: str
    values: list[str]
    counts: NDArray[np.int64]
    probabilities: Floats
    digests: list[str] = field(default_factory=list)
    """A digest of each hidden value. Those come last in `values`, as placeholders."""
    holds_ticks: bool = False
    """Whether an empty cell means no."""

    @property
    def spelt_values(self) -> list[str]:
        return self.values[: len(self.values) - len(self.digests)]

    def hiding_single_values(self) -> "CategoricalColumn":
        """The same likelihoods, without the spelling of any value that only one row held, such as a name."""
        if self.holds_ticks and len(self.values) == 2:
            return self
        spelt, rows = self.spelt_values, self.counts.sum(axis=0)
        hidden = {_digest(self.name, key_of(value)): place for place, value in enumerate(spelt) if rows[place] == 1}
        hidden |= {digest: place for place, digest in enumerate(self.digests, len(spelt))}
        shown, digests = [place for place in range(len(spelt)) if rows[place] != 1], sorted(hidden)
        order = shown + [hidden[digest] for digest in digests]  # the alphabet's order would hint at the spellings
        values = [spelt[place] for place in shown] + placeholders(digests)
        return replace(
            self,
            values=values,
            counts=self.counts[:, order],
            probabilities=self.probabilities[:, order],
            digests=digests,
        )

    @cached_property
    def _logarithms(self) -> Floats:
        """With a last column of zeros, which EMPTY picks."""
        with np.errstate(divide="ignore"):
            return np.pad(np.log(self.probabilities), ((0, 0), (0, 1)))

    def read(self, table: Table, name: str) -> Cells:
        """The cells of a table to label. Ticks also suit a column that was learnt from the words yes and no."""
        cells, words = table.cells[name], words_among(self.values)
        found = categories(cells)
        return read_ticks(cells, words) if words and (self.holds_ticks or are_ticks(found, cells)) else found

    def prepare(self, cells: Cells) -> NDArray[Any]:
        """Each cell's place in `values`, or EMPTY."""
        assert isinstance(cells, Categories)
        by_digest = {_digest(self.name, key): key for key in cells.keys} if self.digests else {}
        keys = [*map(key_of, self.spelt_values), *(by_digest.get(digest, "") for digest in self.digests)]
        return cells.places_in(keys)[cells.codes]

    def left_out(self, prepared: NDArray[Any]) -> NDArray[np.bool_]:
        return prepared == EMPTY

    def log_likelihoods(self, prepared: NDArray[Any]) -> Floats:
        """(labels, rows), and 0 for a cell that is left out."""
        return self._logarithms.take(prepared, axis=1)

    def working(self, prepared: Any, smoothing: float) -> list[str]:
        """For each label, the fraction that gives a cell's likelihood."""
        above, below = (f"+{smoothing:g}", f"+{smoothing * len(self.values):g}")
        return [
            f"({count}{above})/({total}{below})"
            if smoothing
            else f"{count}/{total}"
            if total
            else f"1/{len(self.values)}"
            for count, total in zip(self.counts[:, prepared].tolist(), self.counts.sum(axis=1).tolist(), strict=True)
        ]

    def table(self, labels: list[str]) -> dict[str, Any]:
        def by_value(array: NDArray[Any]) -> dict[str, dict[str, Any]]:
            return {value: by_label(labels, row) for value, row in zip(self.values, array.T, strict=True)}

        return {"counts": by_value(self.counts), "probabilities": by_value(self.probabilities)}


@dataclass(frozen=True)
class NumericColumn:
    """A normal density for each label. Arrays are (labels,)."""

    kind: ClassVar[str] = NUMERIC
    name: str
    means: Floats
    variances: Floats
    range: Range
    reads_percentages: bool = False
    """Whether it was learnt from a mix of 95, 95% and 0.95."""

    @cached_property
    def _is_uninformative(self) -> bool:
        """Such a column is skipped: for an extreme number, its huge term would hide the other columns in rounding."""
        return are_one_curve(self.means, self.variances)

    def read(self, table: Table, name: str) -> Cells:
        """The cells of a table to label. 95% is 95 where the training table had its percentages that way."""
        cells, found = table.cells[name], numbers(table, name)
        settled(found, table, name)
        if self.reads_percentages:
            return as_fractions(found, cells)
        if 10 < self.range.mean < 100 and self.range.highest <= 200 and "%" in "".join(cells.texts):
            whole = found.values * 100
            is_nearer = np.abs(whole - self.range.mean) < np.abs(found.values - self.range.mean)
            is_whole = has_per_cent_sign(cells) & is_nearer
            return found._replace(values=np.where(is_whole, whole, found.values))
        return found

    def prepare(self, cells: Cells) -> NDArray[Any]:
        """Each cell's number, or NaN."""
        assert isinstance(cells, Numbers)
        return cells.values

    def left_out(self, prepared: NDArray[Any]) -> NDArray[np.bool_]:
        return np.isnan(prepared)

    def log_likelihoods(self, prepared: NDArray[Any]) -> Floats:
        """(labels, rows), and 0 for a cell that is left out."""
        if self._is_uninformative:
            return np.zeros((len(self.means), len(prepared)))
        means, variances = self.means[:, None], self.variances[:, None]
        with np.errstate(over="ignore"):
            logarithms = -0.5 * (np.log(2 * np.pi * variances) + (prepared - means) ** 2 / variances)
        logarithms[:, np.isnan(prepared)] = 0
        return logarithms

    def working(self, prepared: Any, smoothing: float) -> list[str]:
        """For each label, the normal distribution whose density is a cell's likelihood."""
        if self._is_uninformative:
            return ["alike"] * len(self.means)
        return [f"N({mean:.5g}, {variance:.4g})" for mean, variance in zip(self.means, self.variances, strict=True)]

    def table(self, labels: list[str]) -> dict[str, Any]:
        return {"mean": by_label(labels, self.means), "variance": by_label(labels, self.variances)}


ModelColumn = CategoricalColumn | NumericColumn


def placeholders(digests: list[str]) -> list[str]:
    """What is shown for hidden values."""
    return [f"(hidden {number})" for number in range(1, len(digests) + 1)]


def _digest(column: str, key: str) -> str:
    return hashlib.sha256(f"{column}\0{key}".encode()).hexdigest()[:16]


def by_label(labels: list[str], figures: NDArray[Any]) -> dict[str, Any]:
    return dict(zip(labels, figures.tolist(), strict=True))
