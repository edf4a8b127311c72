"""The unlabelled articles that definitions are learnt from, in the forms that learning reads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_matrix, csr_matrix, hstack
from sklearn.preprocessing import normalize

from phanloai.definitions.file import Definition
from phanloai.definitions.latent import embed, soft_clusters
from phanloai.errors import InputError
from phanloai.features.corpus import SegmentedCorpus, segment_corpus
from phanloai.features.counting import TermCounts, count_phrases, count_terms, weigh
from phanloai.features.filtering import term_rule
from phanloai.features.query_matching import QueryMatcher
from phanloai.features.vocabulary import Vocabulary
from phanloai.features.weighting import inverse_frequency, weigh_rows_by_length
from phanloai.model.subject_scoring import LEAD_COUNTS, TERM_SETTINGS
from phanloai.query import parse_queries
from phanloai.text.batch import batches
from phanloai.text.hash_table import look_up
from phanloai.text.jit import Array
from phanloai.text.keys import NO_WORD, keys_of
from phanloai.text.lexicon import Lexicon, load_alphabet
from phanloai.text.pyvi_files import is_word
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import CAPITALS, JOINED

_HEADLINE_TOKENS = 20
_INSIDE_A_WORD = 0.3
"""What a syllable counts for inside a longer word, as "tranh" (painting) is in "cạnh tranh" (to compete)."""
_FEWEST_EXACT = 3
"""If fewer articles hold a word that has no diacritics, the user probably left its diacritics out."""


class Seeds(NamedTuple):
    """What a definition matches in one pool: where learning starts."""

    matches: Array
    """For each article, from 0 to 1: how strongly it holds the definition's words."""
    examples: Array
    counterexamples: Array
    """Rows of the pool."""
    absent_words: tuple[str, ...]
    word_count: int

    @property
    def has_articles(self) -> bool:
        return bool(len(self.examples) or self.matches.any())


class Pool:
    """A row for each distinct text among the `texts` and the `definitions`' examples. It never changes.

    A text that is not Vietnamese has a row, but no terms.
    """

    def __init__(
        self,
        texts: Iterable[str],
        definitions: Iterable[Definition] = (),
        with_tags: bool = False,
        lexicon: Lexicon | None = None,
    ) -> None:
        examples = [text for one in definitions for text in (*one.examples, *one.counterexamples)]
        self.texts = list(dict.fromkeys([*texts, *examples]))
        self.row_of = {text: row for row, text in enumerate(self.texts)}
        self.corpus = segment_corpus(self.texts, with_tags=with_tags, unaccented=None, lexicon=lexicon)
        self.lengths = self.corpus.lengths * self.corpus.is_vietnamese
        self._usable = self.corpus.openings(self.lengths)
        settings = replace(TERM_SETTINGS, keep="content").resolved()
        self._rule, self._stopwords = term_rule(settings, LEAD_COUNTS), settings.stopwords or ()

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def _counted(self) -> tuple[csr_matrix, Vocabulary]:
        counted = TermCounts(self._usable, self._rule)
        fewest = min(5, 2 + len(self) // 2_000)
        columns = counted.commonest_first((counted.document_frequency >= fewest) & ~counted.is_private)
        if len(columns) < 2:
            raise InputError(
                "There are too few articles in Vietnamese to learn from. Give some hundreds or more.",
                vietnamese="Có quá ít bài tiếng Việt để học. Hãy đợi đến khi kho có vài trăm bài.",
                on_page="There are too few articles in Vietnamese to learn from. Wait until the archive has some"
                " hundreds.",
            )
        return counted.counts[:, columns], counted.vocabulary(columns)

    @property
    def vocabulary(self) -> Vocabulary:
        return self._counted[1]

    @cached_property
    def tfidf(self) -> csr_matrix:
        return weigh(self._counted[0].copy(), "tfidf", self.vocabulary.idf)

    @cached_property
    def _acronyms(self) -> list[str]:
        """The stop words that some articles write in capitals. "ai" (who) says nothing, but "AI" does."""
        words = [word.upper() for word in self._stopwords if len(word) > 1 and word.isascii() and is_word(word)]
        document_frequency = self._count_capitals(self._usable, words).getnnz(axis=0)
        return [word for word, count in zip(words, document_frequency, strict=True) if count >= _FEWEST_EXACT]

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Those that a subject may have: the vocabulary's, and acronyms."""
        return (*self.vocabulary.terms, *self._acronyms)

    @cached_property
    def values(self) -> csr_matrix:
        """[article, term] for `terms`, as a subject's weights read them."""
        return self._values(self._usable, self._counted[0])

    @cached_property
    def headline_values(self) -> csr_matrix:
        """The same for each article's first few words."""
        headlines = self.corpus.openings(np.minimum(self.lengths, _HEADLINE_TOKENS))
        return self._values(headlines, count_terms(headlines.arrays, self._rule, self.vocabulary))

    @cached_property
    def document_frequency(self) -> Array:
        """Of each of `terms`."""
        return self.values.getnnz(axis=0)

    @cached_property
    def idf(self) -> Array:
        return inverse_frequency(self.document_frequency, len(self))

    @cached_property
    def unit_values(self) -> csr_matrix:
        """`values` as TF-IDF, each row of length 1."""
        return normalize(self.values.multiply(self.idf).tocsr())

    @cached_property
    def term_norms(self) -> Array:
        """The length of each column of `values`."""
        return np.sqrt(np.bincount(self.values.indices, self.values.data**2, len(self.terms)))

    @cached_property
    def embedding(self) -> Array:
        return embed(self.tfidf[:, np.array([" " not in term for term in self.vocabulary.terms])])

    @cached_property
    def clusters(self) -> csr_matrix:
        return soft_clusters(self.embedding)

    def seeds(self, definitions: Sequence[Definition]) -> list[Seeds]:
        """The definitions' examples must be among the pool's texts."""
        words = list(dict.fromkeys(word for one in definitions for word in one.words))
        counts, column_of = self.count_words(words), {word: column for column, word in enumerate(words)}
        document_frequency = np.diff(counts.indptr)
        whole = self._as_whole_words(words, counts)
        weights = _INSIDE_A_WORD * _sublinear(counts) + (1 - _INSIDE_A_WORD) * _sublinear(whole)
        idf = np.log((1 + len(self)) / (1 + document_frequency)) + 1
        found = []
        for one in definitions:
            columns = [column_of[word] for word in one.words]
            different = counts[:, columns].getnnz(axis=1)  # two of the words say more than one of them twice
            strength = different * (weights[:, columns] @ idf[columns]) / np.sqrt(self.lengths + 50)
            absent = (
                *(word for word in one.words if not document_frequency[column_of[word]]),
                *self._unmatched(one.phrases),
            )
            examples, counterexamples = self._rows(one.examples), self._rows(one.counterexamples)
            found.append(
                Seeds(
                    _against_best(strength), examples, counterexamples, absent, len(set(one.words).difference(absent))
                )
            )
        return found

    def _values(self, corpus: SegmentedCorpus, counts: csr_matrix) -> csr_matrix:
        values = hstack([counts, self._count_capitals(corpus, self._acronyms)], format="csr")
        weigh_rows_by_length(values.indptr, values.data, corpus.lengths)
        return values

    def _count_capitals(self, corpus: SegmentedCorpus, words: list[str]) -> csr_matrix:
        return count_phrases(replace(corpus, keys=self._capital_keys), self._rule, words)

    def _unmatched(self, phrases: Sequence[str]) -> list[str]:
        if not (queries := parse_queries(phrases)):
            return []
        matcher = QueryMatcher(list(queries.values()))
        matched = {place for batch in batches(self.texts) for own in matcher.matches(batch).values() for place in own}
        return [phrase for place, phrase in enumerate(queries) if place not in matched]

    def _rows(self, texts: Iterable[str]) -> Array:
        rows = np.unique(np.array([self.row_of[text] for text in texts], np.int64))
        return rows[self.lengths[rows] > 0]

    def count_words(self, words: list[str]) -> csc_matrix:
        """[article, word]. An acronym is matched in capitals, or "AI" would be "ai"."""
        corpus = self._usable
        words = [strip_diacritics(word) for word in words] if corpus.unaccented else words
        counts = count_phrases(corpus, self._rule, words).tocsc()
        if not words:
            return counts
        is_plain = np.array([word == strip_diacritics(word) for word in words])
        is_rare = is_plain & (np.diff(counts.indptr) < _FEWEST_EXACT)
        is_acronym = np.array([word.isupper() and word.isalpha() for word in words]) & is_plain & ~is_rare
        for chosen, keys in ((is_rare, self._unaccented_keys), (is_acronym, lambda: self._capital_keys)):
            if chosen.any():
                other = count_phrases(replace(corpus, keys=keys()), self._rule, words)
                counts = (counts.multiply(~chosen) + other.multiply(chosen)).tocsc()
                counts.eliminate_zeros()
        return counts

    def _as_whole_words(self, words: list[str], counts: csc_matrix) -> csc_matrix:
        """The `counts` of a single syllable, without those inside a longer word."""
        whole = count_phrases(replace(self._usable, keys=self._lone_keys), self._rule, words)
        is_run = np.array([not word.isalnum() for word in words], bool)
        return counts.minimum(whole + counts.multiply(is_run)).tocsc() if words else counts

    @cached_property
    def _lone_keys(self) -> Array:
        is_joined = self.corpus.flags & JOINED != 0
        return np.where(is_joined | np.roll(is_joined, -1), NO_WORD, self.corpus.keys)

    @cached_property
    def _capital_keys(self) -> Array:
        return np.where(self.corpus.flags & CAPITALS, self.corpus.keys, NO_WORD)

    def _unaccented_keys(self) -> Array:
        spellings, keys = self.corpus.spellings, self.corpus.keys
        numbers = look_up(spellings.arrays[0], keys, -1)
        return np.where(numbers < 0, keys, keys_of([*spellings.values(), ""], load_alphabet("unaccented"))[numbers])


def _sublinear(counts: csc_matrix) -> csc_matrix:
    return csc_matrix((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)


def _against_best(strength: Array) -> Array:
    """As a share of the mean of the strongest few, and at most 1."""
    best = np.sort(strength[strength > 0])[-max(3, min(30, len(strength) // 100)) :]
    return np.minimum(strength / best.mean(), 1) if len(best) else strength
