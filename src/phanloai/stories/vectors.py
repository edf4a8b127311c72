"""Articles as TF-IDF vectors, whose dot product says how alike two of them are."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack

from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import TermCounts
from phanloai.features.filtering import term_rule
from phanloai.settings import Settings
from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array

OPENING_CHARACTERS = 2_500
"""No more of an article is read: the event is told first, and its background later."""

_TEXTS_AT_ONCE = 2_000
_TERMS = Settings(keep="content", bigrams=False, lead=True)
_POSITION_COUNTS = (*[4] * 20, *[2] * 50, 1)
_FEWEST_TEXTS = 1_200
"""IDF assumes at least this many texts, so that a word shared by a handful of articles does not look common."""

_COUNT_POWER, _IDF_POWER = 0.7, 1.5
_UNSEEN_TERMS = 6
"""Every vector's length counts this many more rare terms, so that one shared word does not join two headlines."""


def vectorise(texts: Iterable[str]) -> csr_matrix:
    """[text, term], without the terms that only one text has."""
    vectors = _count_words(text[:OPENING_CHARACTERS] for text in texts)
    frequency = np.bincount(vectors.indices, minlength=vectors.shape[1])
    idf = (np.log(max(vectors.shape[0], _FEWEST_TEXTS) / frequency) ** _IDF_POWER).astype(np.float32)
    vectors.data = vectors.data**_COUNT_POWER * idf[vectors.indices]
    lengths = np.sqrt(vectors.power(2) @ np.ones_like(idf) + _UNSEEN_TERMS * idf.max(initial=1) ** 2)
    vectors = (diags(1 / lengths) @ vectors[:, frequency > 1]).astype(np.float32)
    vectors.sort_indices()
    return vectors


def _count_words(texts: Iterable[str]) -> csr_matrix:
    """A few thousand texts at a time, as their tokens take far more memory than their counts."""
    rule, remaining = term_rule(_TERMS.resolved(), _POSITION_COUNTS), iter(texts)
    keys, blocks = [np.zeros(0, np.uint64)], [csr_matrix((0, 0), dtype=np.float32)]
    while some := list(islice(remaining, _TEXTS_AT_ONCE)):
        terms = TermCounts(segment_corpus(some, with_tags=False), rule)
        keys.append(terms.keys)
        blocks.append(terms.counts.copy())
    columns, firsts, _ = number_keys(np.concatenate(keys))
    for place, own in enumerate(np.split(columns, np.cumsum(list(map(len, keys)))[:-1])):
        block = blocks[place]
        blocks[place] = csr_matrix((block.data, own[block.indices], block.indptr), (block.shape[0], len(firsts)))
    return vstack(blocks, "csr")


def row_products(first: csr_matrix, second: csr_matrix) -> Array:
    """The dot product of each row with the same row of the other."""
    return np.asarray(first.multiply(second).sum(axis=1)).ravel()


def sums_by_group(vectors: csr_matrix, groups: Array, count: int) -> csr_matrix:
    """[group, term], where `groups` numbers each row's group from 0."""
    rows = np.arange(len(groups))
    sums = csr_matrix((np.ones(len(rows), np.float32), (groups, rows)), (count, len(rows))) @ vectors
    sums.sort_indices()
    return sums
