"""Adding the terms and counts of new articles to those that a model stores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phanloai.features.counting import TermCounts
from phanloai.features.selection import may_be_features, no_word_left, score_terms, sum_by_topic
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.parameters import Counts, Parameters
from phanloai.model.training_hashes import has_seen
from phanloai.settings import Settings
from phanloai.text.hash_table import look_up
from phanloai.text.keys import keys_of
from phanloai.text.lexicon import load_alphabet
from phanloai.text.negation import NEGATIONS
from phanloai.text.word_lists import bundled_stopwords

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

_FEW_FEATURES = 5_000


@dataclass(frozen=True)
class MergedTerms:
    """Some terms of an updated model, commonest first, with what the model knew of them before."""

    before: Counts
    """Over the old articles, in the columns of the updated model. `vocabulary` already counts the new articles."""
    stored: Integers
    """Each term's row in the old model's features and then its rare terms; −1 for a new term."""
    found: Integers
    """Each term's column in the counts of the new articles; −1 where they lack it."""
    old_frequency: Integers
    """Each term's document frequency among the old articles."""


class Merger:
    """Every term of a model and of new articles. `places` is where each of the model's topics is now."""

    def __init__(
        self, old: Parameters, settings: Settings, counted: TermCounts, labels: Integers, places: Integers
    ) -> None:
        self._old, self._settings, self._counted, self._labels, self._places = old, settings, counted, labels, places
        self.class_counts = np.bincount(labels, minlength=places.max() + 1)
        self.class_counts[places] += old.class_counts
        parts = (old.features.vocabulary, old.rare_terms.vocabulary)
        self._lines = [term for part in parts for term in part.terms]
        self._sums = np.concatenate([old.features.sums, old.rare_terms.sums])
        rows = look_up(old.features.vocabulary.table, counted.keys, -1).astype(np.int64)
        if len(old.rare_terms.vocabulary):
            rare = look_up(old.rare_terms.vocabulary.table, counted.keys, -1)
            rows = np.where(rare < 0, rows, len(old.weights) + rare)
        self._found = np.concatenate([np.full(len(self._sums), -1), np.flatnonzero(rows < 0)])
        self._found[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        unknown = self._found[len(self._sums) :]
        self._keys = np.concatenate([*(part.keys for part in parts), counted.keys[unknown]])
        self._new_frequency = np.append(counted.document_frequency, 0)[self._found]
        self._old_frequency = np.concatenate(
            [*(part.document_frequency for part in parts), np.zeros(len(unknown), np.int64)]
        )
        # Format 1 hid nothing. A private term stays so until a text that the model has not seen holds it too.
        may_be_old = settings.kind == "articles"  # a model of short texts shows an emoji that one text held
        was_private = np.concatenate([part.is_hidden | (part.document_frequency == 1) & may_be_old for part in parts])
        unseen = counted.counts[~has_seen(old, counted.digests)]
        still_private = was_private & ~np.isin(self._found[: len(self._sums)], unseen.indices)
        self._is_private = np.concatenate([still_private, counted.is_private[unknown]])

    def split(self) -> tuple[MergedTerms, MergedTerms]:
        """The features, chosen as training would choose them, and the rare terms."""
        settings, document_frequency = self._settings, self._old_frequency + self._new_frequency
        articles = int(self.class_counts.sum())
        is_frequent = may_be_features(settings, articles, document_frequency, self._is_private, self._keys)
        frequent = np.flatnonzero(is_frequent)
        if not len(frequent):
            raise no_word_left("Train a new model, on more articles.")
        if isinstance(settings.features, str | None):
            return self._part(frequent), self._part(np.flatnonzero(~is_frequent & (settings.weighting != "tfidf")))
        if len(self._old.weights) >= settings.features:
            self._guess_old_frequency(frequent[frequent >= len(self._sums)])
        if len(frequent) > settings.features:
            frequent = frequent[
                np.lexsort((-document_frequency[frequent], -self._scores(frequent)))[: settings.features]
            ]
        return self._part(frequent), self._part(frequent[:0])

    def _guess_old_frequency(self, new: Integers) -> None:
        """Estimate how many old articles held each `new` term. Feature selection may have dropped it as useless.

        If it counted as unseen, it would favour the topics of the new articles. So the estimate is that old articles
        of every topic held it at the same rate as the new ones. The upper limit is the median feature's document
        frequency, or less in a large model, which dropped mostly rare terms. For stop words and negations, which are
        common everywhere, the number of old articles replaces that median.
        """
        document_frequency = self._old.features.vocabulary.document_frequency
        is_common = np.isin(self._keys[new], keys_of([*bundled_stopwords(), *NEGATIONS], load_alphabet("folded"), "_"))
        ceiling = np.where(is_common, self._old.class_counts.sum(), np.median(document_frequency))
        ceiling *= min(1, _FEW_FEATURES / len(document_frequency))
        guess = (self._new_frequency[new] - 1) * self._old.class_counts.sum() / len(self._labels)
        self._old_frequency[new] = np.minimum(guess, ceiling)

    def _old_sums(self, terms: Integers) -> Floats:
        """[term, topic]: the old articles' sums. An estimated term gets a rare feature's mean value per article."""
        old, is_stored = self._old, terms < len(self._sums)
        rare = slice(len(old.weights) // 2, None)
        each = old.features.sums[rare].sum() / old.features.vocabulary.document_frequency[rare].sum()
        sums = np.zeros((len(terms), len(self.class_counts)), np.float32)
        sums[np.ix_(is_stored, self._places)] = self._sums[terms[is_stored]]
        guessed = np.outer(each * self._old_frequency[terms[~is_stored]], old.class_counts / old.class_counts.sum())
        sums[np.ix_(~is_stored, self._places)] = guessed
        return sums

    def _scores(self, terms: Integers) -> NDArray[np.float64]:
        """The model stores no document frequency per topic, so a term's is split in proportion to its sums."""
        past, found = self._old_sums(terms), self._found[terms]
        document_frequency = past * (self._old_frequency[terms] / np.maximum(past.sum(axis=1), 1e-9))[:, None]
        counts = self._counted.counts[:, found[found >= 0]]
        by_occurrence = self._settings.select == "tf" and self._settings.weighting == "counts"
        table = past.astype(np.float64) if by_occurrence else document_frequency
        table[found >= 0] += sum_by_topic(counts, self._labels, len(self.class_counts), presence=not by_occurrence)
        table = table if by_occurrence else np.minimum(table, self.class_counts)
        return score_terms(self._settings.select, table, self.class_counts.astype(float))

    def _part(self, terms: Integers) -> MergedTerms:
        document_frequency = self._old_frequency + self._new_frequency
        terms = terms[np.lexsort((self._keys[terms], -document_frequency[terms]))]
        stored = np.where(terms < len(self._sums), terms, -1)
        known = [self._lines[row] if row >= 0 else "" for row in stored.tolist()]
        found = self._found[terms]
        is_spelt_anew = np.array([not term for term in known], bool) & (found >= 0)
        spelt = iter(self._counted.vocabulary(found[is_spelt_anew]).terms)
        lines = "".join([f"{next(spelt) if anew else term}\n" for term, anew in zip(known, is_spelt_anew, strict=True)])
        vocabulary = Vocabulary(lines, document_frequency[terms], int(self.class_counts.sum()))
        vocabulary = vocabulary.hiding(self._is_private[terms], self._keys[terms])
        return MergedTerms(Counts(vocabulary, self._old_sums(terms)), stored, found, self._old_frequency[terms])
