"""Articles as TF-IDF vectors, whose dot product says how alike two of them are."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack

from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import TermCounts
from phanloai.features.filtering import term_rule
from phanloai.settings import Settings
from phanloai.text.jit import Array

OPENING_CHARACTERS = 2_500
"""No more of an article is read: the event is told first, and its background later."""

_TEXTS_AT_ONCE = 2_000
_TERMS = Settings(keep="all", bigrams=False, lead=True)
_POSITION_COUNTS = (*[4] * 20, *[2] * 50, 1)
_UNSEEN_ARTICLES = 300
"""Added to their number, so that in a handful of articles a shared word is not taken for a common one."""

_COUNT_POWER, _IDF_POWER = 0.7, 1.5
_UNSEEN_TERMS = 6
"""Every vector's length counts this many more rare terms, so that one shared word does not join two headlines."""


def vectorise(texts: Iterable[str]) -> csr_matrix:
    """[text, term], without the terms that only one text has."""
    vectors = _count_words(text[:OPENING_CHARACTERS] for text in texts)
    frequency = np.bincount(vectors.indices, minlength=vectors.shape[1])
    idf = (np.log((vectors.shape[0] + _UNSEEN_ARTICLES) / frequency) ** _IDF_POWER).astype(np.float32)
    vectors.data = vectors.data**_COUNT_POWER * idf[vectors.indices]
    lengths = np.sqrt(vectors.power(2) @ np.ones_like(idf) + _UNSEEN_TERMS * idf.max(initial=1) ** 2)
    vectors = (diags(1 / lengths) @ vectors[:, frequency > 1]).astype(np.float32)
    vectors.sort_indices()
    return vectors


def _count_words(texts: Iterable[str]) -> csr_matrix:
    """A few thousand texts at a time, as their tokens take far more memory than their counts."""
    rule, columns = term_rule(_TERMS.resolved(), _POSITION_COUNTS), dict[int, int]()
    parts, remaining = [], iter(texts)
    while some := list(islice(remaining, _TEXTS_AT_ONCE)):
        terms = TermCounts(segment_corpus(some, with_tags=False), rule)
        places = np.array([columns.setdefault(key, len(columns)) for key in terms.keys.tolist()], np.int32)
        parts.append((terms.counts.data.copy(), places[terms.counts.indices], terms.counts.indptr))
    blocks = [csr_matrix(part, (len(part[2]) - 1, len(columns))) for part in parts]
    return vstack([csr_matrix((0, len(columns)), dtype=np.float32), *blocks], "csr")


def row_products(first: csr_matrix, second: csr_matrix) -> Array:
    """The dot product of each row with the same row of the other."""
    return np.asarray(first.multiply(second).sum(axis=1)).ravel()


def sums_by_group(vectors: csr_matrix, groups: Array, count: int) -> csr_matrix:
    """[group, term], where `groups` numbers each row's group from 0."""
    rows = np.arange(len(groups))
    sums = csr_matrix((np.ones(len(rows), np.float32), (groups, rows)), (count, len(rows))) @ vectors
    sums.sort_indices()
    return sums
