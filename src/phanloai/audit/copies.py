"""The copies and reprints in a corpus, each with the article that is kept in its place."""

from typing import NamedTuple

import numpy as np

from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.reprints import SHORT, SIMILARITY, similarities
from phanloai.features.shingles import shingles
from phanloai.text.jit import Array


class Copy(NamedTuple):
    row: int
    original: int
    similarity: float
    is_exact: bool
    is_redundant: bool
    """Whether it is safe to drop. A short text is safe only as an exact copy, since one word may change its meaning.
    A shortened reprint is never safe, since the article that is kept may be the shorter of the two."""


def find_copies(corpus: SegmentedCorpus, groups: Array, plausibility: Array, places: Array) -> list[Copy]:
    """A group's original is the first, by `places`, of the articles whose label has the highest `plausibility`."""
    rows = np.flatnonzero(np.bincount(groups)[groups] > 1)
    rows = rows[np.lexsort((places[rows], -plausibility[rows], groups[rows]))]
    _, firsts, numbers = np.unique(groups[rows], return_index=True, return_inverse=True)
    pairs = np.stack([np.arange(len(rows)), firsts[numbers]], axis=1)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    members = corpus.take(rows)
    sets, is_exact = shingles(members), np.equal(*members.digests[pairs].T)
    similarity = np.where(is_exact, 1.0, similarities(sets, pairs))
    is_redundant = is_exact | ((similarity >= SIMILARITY) & (sets.sizes[pairs].min(axis=1) >= SHORT))
    columns = *rows[pairs].T, similarity, is_exact, is_redundant
    return list(map(Copy._make, zip(*(column.tolist() for column in columns), strict=True)))
