"""The pairs of articles that are worth comparing. Their number grows in step with the articles'."""

import numpy as np
from scipy.sparse import csr_matrix, triu

from phanloai.text.jit import Array

_KEY_TERMS = 20
_ROWS_AT_ONCE = 2_000
_REACH = 8
_LEAST_SHARED_WEIGHT = 0.02


def candidate_pairs(vectors: csr_matrix, days: Array, is_new: Array) -> Array:
    """[2, pair]: articles that share some of their heaviest terms. One of each pair `is_new`.

    The articles that have a term are put in order of their `days`, and each is paired with the next few only.
    """
    count = vectors.shape[0]
    starts = range(0, max(count, 1), _ROWS_AT_ONCE)
    parts = [_key_terms(vectors[start : start + _ROWS_AT_ONCE], start) for start in starts]
    rows, terms, weights = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((days[rows], terms))
    rows, terms, weights = rows[order], terms[order], weights[order]
    shared = csr_matrix((count, count), dtype=np.float32)
    for step in range(1, _REACH + 1):
        at = np.flatnonzero((terms[:-step] == terms[step:]) & (is_new[rows[:-step]] | is_new[rows[step:]]))
        shared += csr_matrix((weights[at] * weights[at + step], (rows[at], rows[at + step])), shared.shape)
    return np.array(triu((shared + shared.T) >= _LEAST_SHARED_WEIGHT).nonzero(), np.int64)


def _key_terms(vectors: csr_matrix, first_row: int) -> tuple[Array, Array, Array]:
    """The row, the column and the weight of each row's heaviest terms."""
    rows = np.repeat(np.arange(vectors.shape[0], dtype=np.int32), np.diff(vectors.indptr))
    heaviest_first = np.argsort(rows - vectors.data.astype(np.float64) / 2)  # a weight is at most 1
    kept = heaviest_first[np.arange(len(rows)) - vectors.indptr[rows] < _KEY_TERMS]
    return rows[kept] + first_row, vectors.indices[kept], vectors.data[kept]
