"""A table model in the project's model file."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phanloai.model import container
from phanloai.model.container import require
from phanloai.table.columns import CategoricalColumn, ModelColumn, NumericColumn, placeholders
from phanloai.table.kinds import CATEGORICAL, KINDS, NUMERIC, Kind
from phanloai.table.naive_bayes import NaiveBayes
from phanloai.table.numbers import LARGEST
from phanloai.table.ranges import Range, range_of_curves

FORMAT = 2
_MOST_ROWS = 1 << 40


def write_model(path: str | os.PathLike[str], model: NaiveBayes) -> None:
    arrays: dict[str, NDArray[Any]] = {"label_counts": model.label_counts.astype("<i8")}
    columns: list[dict[str, Any]] = []
    for place, column in enumerate(model.columns):
        columns.append({"name": column.name, "kind": column.kind})
        if isinstance(column, CategoricalColumn):
            stored = column.hiding_single_values()
            columns[-1] |= {"values": stored.spelt_values, "hidden": stored.digests, "ticks": column.holds_ticks}
            own = {"counts": stored.counts.astype("<i8"), "probabilities": stored.probabilities}
        else:
            columns[-1]["percentages"] = column.reads_percentages
            own = {"means": column.means, "variances": column.variances, "range": np.array(column.range, "<f8")}
        arrays |= {f"{place}.{name}": array for name, array in own.items()}
    header = {"target": model.target, "labels": model.labels, "smoothing": model.smoothing, "columns": columns}
    container.write(path, "table", FORMAT, header | {"kinds": [kind._asdict() for kind in sorted(model.kinds)]}, arrays)


def read_model(path: str | os.PathLike[str]) -> NaiveBayes:
    with container.reading(path, "table", FORMAT) as (header, arrays):
        labels, smoothing = _distinct(header["labels"]), float(header["smoothing"])
        require(len(labels) > 1 and 0 <= smoothing <= LARGEST)
        counts = _within(arrays["label_counts"], "i", (len(labels),), 1, _MOST_ROWS)
        columns = [_column(place, one, arrays, counts) for place, one in enumerate(header["columns"])]
        kinds = [Kind(*_texts([one["column"], one["kind"], one["reason"]])) for one in header["kinds"]]
        target, *names = _texts([header["target"], *(column.name for column in columns)])
        require(columns and len(set(names)) == len(names) and all(kind.kind in KINDS for kind in kinds))
        return NaiveBayes(target, labels, counts, columns, smoothing, kinds)


def _column(place: int, column: dict[str, Any], arrays: dict[str, NDArray[Any]], rows: NDArray[Any]) -> ModelColumn:
    labels = len(rows)
    if column["kind"] == NUMERIC:
        means = _within(arrays[f"{place}.means"], "f", (labels,), -2 * LARGEST, 2 * LARGEST)
        variances = _within(arrays[f"{place}.variances"], "f", (labels,), 5e-324, 2 * LARGEST**2)
        if f"{place}.range" in arrays:
            seen = Range(*_within(arrays[f"{place}.range"], "f", (4,), -1e10 * LARGEST, 1e10 * LARGEST).tolist())
        else:  # format 1
            seen = range_of_curves(means, variances, rows)
        return NumericColumn(column["name"], means, variances, seen, bool(column.get("percentages")))
    require(column["kind"] == CATEGORICAL)
    digests = _distinct(column.get("hidden", []))  # format 1 hid no value
    values = _distinct(column["values"]) + placeholders(digests)
    counts = _within(arrays[f"{place}.counts"], "i", (labels, len(values)), 0, _MOST_ROWS)
    probabilities = _within(arrays[f"{place}.probabilities"], "f", counts.shape, 0, 1)
    require(not values or np.allclose(probabilities.sum(axis=1), 1))
    return CategoricalColumn(column["name"], values, counts, probabilities, digests, bool(column.get("ticks")))


def _within(array: NDArray[Any], kind: str, shape: tuple[int, ...], least: float, most: float) -> NDArray[Any]:
    require(array.dtype.str == f"<{kind}8" and array.shape == shape and ((least <= array) & (array <= most)).all())
    return array


def _texts(items: Any) -> list[str]:
    require(isinstance(items, list))
    "".join(items).encode()  # fails unless each is well-formed text
    return items


def _distinct(items: Any) -> list[str]:
    require(len(set(_texts(items))) == len(items))
    return items
