"""The bag of words: a segmented corpus as a sparse matrix."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.filtering import TermRule, Terms, context_keys, find_terms, make_terms, most_terms
from phanloai.features.numbering import count_every_term
from phanloai.features.term_frequency import Tally, count_columns, count_known
from phanloai.features.vocabulary import Vocabulary
from phanloai.features.weighting import weigh_rows
from phanloai.settings import CHOICES
from phanloai.text.batch import to_string
from phanloai.text.dictionary import phrase_table
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, kernel, step
from phanloai.text.keys import NOTHING, extend
from phanloai.text.ties import ABSENT, BEGINNING
from phanloai.text.tokens import COMMONPLACE, TextArrays


class TermCounts:
    """Every term of a corpus, however rare. `counts` is [article, term], and `document_frequency` is per term."""

    def __init__(self, corpus: SegmentedCorpus, rule: TermRule) -> None:
        self._corpus, self._rule = corpus, rule
        self.keys, self._spans, parts = count_every_term(corpus, rule)
        self.counts = _matrix(parts, len(self.keys))

    @cached_property
    def document_frequency(self) -> Array:
        return _document_frequency(self.counts.indices, len(self.keys))

    def vocabulary(self, columns: Array) -> Vocabulary:
        """Some of the terms, spelt out."""
        corpus, terms, spans = self._corpus, self.keys[columns], self._spans[columns]
        lines = _spell(terms, spans, corpus.keys, corpus.flags, self._rule, corpus.spellings.arrays)
        return Vocabulary(to_string(lines), self.document_frequency[columns], len(corpus))

    def model_vocabulary(self, columns: Array) -> Vocabulary:
        """Some of the terms as a model keeps them, with the private ones hidden."""
        return self.vocabulary(columns).hiding(self.is_private[columns], self.keys[columns])

    @cached_property
    def digests(self) -> Array:
        """As `SegmentedCorpus.digests`."""
        return self._corpus.digests

    @cached_property
    def is_private(self) -> Array:
        """For each term, whether only one text holds it, however many copies of that text there are.

        In short texts a lone emoji, mark or score is never private, as a text may hold nothing else.
        """
        is_private = _held_by_one(self.counts.indptr, self.counts.indices, self.digests, len(self.keys))
        if self._corpus.kind == "short":
            firsts = self._spans[:, 0]
            is_private &= (self._corpus.keys[firsts] != self.keys) | (self._corpus.flags[firsts] & COMMONPLACE == 0)
        return is_private

    def commonest_first(self, is_chosen: Array) -> Array:
        """The columns of the chosen terms, in an order that does not depend on the order of the articles."""
        columns = np.flatnonzero(is_chosen)
        return columns[np.lexsort((self.keys[columns], -self.document_frequency[columns]))]


def count_terms(texts: TextArrays, rule: TermRule, vocabulary: Vocabulary) -> csr_matrix:
    """[article, term] for the terms of a vocabulary."""
    lengths, seen = texts.stops - texts.starts, Tally(len(vocabulary)).counts
    terms, room = make_terms(most_terms(int(lengths.max(initial=0)), rule)), most_terms(int(lengths.sum()), rule)
    return _matrix(_count_known(texts, rule, vocabulary.table, terms, seen, room), len(vocabulary))


def count_phrases(corpus: SegmentedCorpus, rule: TermRule, phrases: Sequence[str]) -> csr_matrix:
    """[article, phrase]. A phrase is a run of tokens, however the segmenter groups them. Punctuation ends a run."""
    table, columns = phrase_table(phrases)
    terms = make_terms(2 * corpus.longest + 2)
    counts = _count_phrases(corpus.keys, corpus.starts, corpus.stops, rule, table, terms, len(phrases))
    return _matrix(counts, len(phrases))[:, columns]


def weigh(counts: csr_matrix, weighting: str | None, idf: Array) -> csr_matrix:
    """The same matrix, its counts replaced by presence, counts or TF-IDF."""
    weigh_rows(counts.indptr, counts.indices, counts.data, CHOICES["weighting"].index(str(weighting)), idf)
    return counts


def _matrix(parts: tuple[Array, Array, Array], columns: int) -> csr_matrix:
    return csr_matrix(parts, shape=(len(parts[2]) - 1, columns))


@kernel
def _count_known(
    texts: TextArrays, rule: TermRule, table: Array, terms: Terms, seen: Array, room: int
) -> tuple[Array, Array, Array]:
    keys, flags, starts, stops, languages = texts
    values, columns, rows = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(starts) + 1, np.int64)
    for text in range(len(starts)):
        start, stop, done = starts[text], stops[text], rows[text]
        count = find_terms(keys[start:stop], flags[start:stop], languages[text], rule, terms)
        rows[text + 1] = done + count_known(terms, count, rule, table, seen, columns[done:], values[done:])
    return values[: rows[-1]], columns[: rows[-1]], rows


@kernel
def _count_phrases(
    keys: Array, starts: Array, stops: Array, rule: TermRule, table: Array, terms: Terms, width: int
) -> tuple[Array, Array, Array]:
    room = min(len(terms.column), width) * len(starts) + 1
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    rows, seen = np.zeros(len(starts) + 1, np.int64), np.zeros(width + 1, np.int32)
    for text in range(len(starts)):
        count, done = _find_phrases(keys[starts[text] : stops[text]], table, terms), rows[text]
        rows[text + 1] = done + count_columns(terms, count, rule, seen, columns[done:], values[done:])
    return values[: rows[-1]].copy(), columns[: rows[-1]].copy(), rows


@step
def _find_phrases(keys: Array, table: Array, terms: Terms) -> int:
    """Fill in the start and the column of each phrase in a text's tokens, and give their count."""
    count = 0
    for start in range(len(keys)):
        key = NOTHING
        for place in range(start, len(keys)):
            key = extend(key, keys[place])
            column = find(table, key, ABSENT)
            if column == ABSENT:
                break
            if column != BEGINNING and count < len(terms.column):
                terms.start[count], terms.column[count] = start, column
                count += 1
    return count


@kernel
def _document_frequency(columns: Array, width: int) -> Array:
    """`np.bincount` would first copy the columns as larger numbers."""
    frequency = np.zeros(width, np.int64)
    for column in columns:
        frequency[column] += 1
    return frequency


@kernel
def _held_by_one(bounds: Array, columns: Array, digests: Array, width: int) -> Array:
    distinct_texts, last_digest = np.zeros(width, np.int8), np.zeros(width, np.uint64)
    for text, digest in enumerate(digests):
        for column in columns[bounds[text] : bounds[text + 1]]:
            if distinct_texts[column] == 0 or (distinct_texts[column] == 1 and last_digest[column] != digest):
                distinct_texts[column], last_digest[column] = distinct_texts[column] + 1, digest
    is_private = np.empty(width, np.bool_)
    for column in range(width):
        is_private[column] = distinct_texts[column] < 2
    return is_private


@kernel
def _spell(
    terms: Array, spans: Array, keys: Array, flags: Array, rule: TermRule, spellings: tuple[Array, Array, Array]
) -> Array:
    (table, letters, bounds), room, length = spellings, np.empty(3, np.uint64), 0
    for term, key in enumerate(terms):
        covered = keys[spans[term, 0] : spans[term, 1]]
        count = context_keys(key, covered, rule, room)
        for part in room[:count] if count else covered:
            syllable = find(table, part, 0)
            length += bounds[syllable + 1] - bounds[syllable]
    lines, length = np.empty(length, np.uint32), 0
    for term, key in enumerate(terms):
        start, covered = spans[term, 0], keys[spans[term, 0] : spans[term, 1]]
        count = context_keys(key, covered, rule, room)
        for place, part in enumerate(room[:count] if count else covered):
            if place:
                lines[length - 1] = ord("_") if not count and flags[start + place] & rule.joined else ord(" ")
            syllable = find(table, part, 0)
            for letter in letters[bounds[syllable] : bounds[syllable + 1]]:
                lines[length] = letter
                length += 1
        lines[length - 1] = ord("\n")
    return lines
