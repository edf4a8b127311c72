"""Stratified folds, for calibration, for `compare` and for tables."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]


def stratified_folds(labels: Integers, count: int, seed: int | None = None, copies: Integers | None = None) -> Integers:
    """Each row's fold. A label's rows are dealt out in turn: in their own order, or shuffled by `seed`.

    Rows that have one number in `copies`, which runs from 0 without a gap, share a fold.
    """
    if copies is not None:
        return stratified_folds(labels_of_copies(labels, copies), count, seed)[copies]
    folds = np.empty(len(labels), np.int64)
    # RandomState's stream is the same in every numpy.
    order = np.arange(len(labels)) if seed is None else np.random.RandomState(seed).permutation(len(labels))
    folds[order[np.argsort(labels[order], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def labels_of_copies(labels: Integers, copies: Integers) -> Integers:
    """The label under which each set of copies is dealt out: the rarest that any of them has."""
    rarest_first = np.lexsort((labels, np.bincount(labels)[labels]))
    return labels[rarest_first[np.unique(copies[rarest_first], return_index=True)[1]]]
