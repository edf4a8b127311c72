"""Adding the terms and counts of new articles to those that a model stores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phanloai.errors import InputError
from phanloai.features.index import Index
from phanloai.features.selection import fewest_articles, score_terms, sum_by_topic
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.parameters import Counts, Parameters
from phanloai.settings import Settings
from phanloai.text.table import look_up

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

_FEW_FEATURES = 5_000


@dataclass(frozen=True)
class Part:
    """Some terms of an updated model, commonest first, with what the model knew of them before."""

    before: Counts
    """Over the old articles, in the columns of the updated model. `vocabulary` already counts the new articles."""
    stored: Integers
    """Each term's row in the old model's features and then its spare terms; −1 for a new term."""
    found: Integers
    """Each term's column in the index of the new articles; −1 where they lack it."""
    places: Integers
    """The column of each of the old model's topics."""


class Merger:
    """Every term of a model and of new articles. `places` is where each of the model's topics now stands."""

    def __init__(self, old: Parameters, settings: Settings, index: Index, labels: Integers, places: Integers) -> None:
        self._old, self._settings, self._index, self._labels, self._places = old, settings, index, labels, places
        self.sizes = np.bincount(labels, minlength=places.max() + 1)
        self.sizes[places] += old.sizes
        parts = (old.features.vocabulary, old.spare.vocabulary)
        self._lines = [term for part in parts for term in part.terms]
        self._sums = np.concatenate([old.features.sums, old.spare.sums])
        rows = look_up(old.features.vocabulary.table, index.keys, -1).astype(np.int64)
        if len(old.spare.vocabulary):
            spare = look_up(old.spare.vocabulary.table, index.keys, -1)
            rows = np.where(spare < 0, rows, len(old.weights) + spare)
        self._found = np.concatenate([np.full(len(self._sums), -1), np.flatnonzero(rows < 0)])
        self._found[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        unknown = self._found[len(self._sums) :]
        self._keys = np.concatenate([*(part.keys for part in parts), index.keys[unknown]])
        self._fresh = np.append(index.holders, 0)[self._found]
        self._earlier = np.concatenate([*(part.holders for part in parts), np.zeros(len(unknown), np.int64)])

    def split(self) -> tuple[Part, Part]:
        """The features, chosen as training would choose them, and the spare terms."""
        settings, holders = self._settings, self._earlier + self._fresh
        is_frequent = holders >= fewest_articles(settings, int(self.sizes.sum()))
        frequent = np.flatnonzero(is_frequent)
        if not len(frequent):
            raise InputError("No word is left to learn from. Train a new model, on more articles.")
        if isinstance(settings.features, str | None):
            return self._part(frequent), self._part(np.flatnonzero(~is_frequent & (settings.weighting != "tfidf")))
        if len(self._old.weights) >= settings.features:
            self._guess_past(frequent[frequent >= len(self._sums)])
        if len(frequent) > settings.features:
            frequent = frequent[np.lexsort((-holders[frequent], -self._scores(frequent)))[: settings.features]]
        return self._part(frequent), self._part(frequent[:0])

    def _guess_past(self, new: Integers) -> None:
        """A full model has dropped terms, so a term that it lacks may be an old one that told no topic from another.

        Taken as unseen, it would speak for whichever topics the new articles have. So old articles of every topic are
        taken to have held it as often as the new ones do, but no more often than they held the median feature,
        and less in a large model, which dropped little but rare terms.
        """
        holders = self._old.features.vocabulary.holders
        ceiling = np.median(holders) * min(1, _FEW_FEATURES / len(holders))
        guess = (self._fresh[new] - 1) * self._old.sizes.sum() / len(self._labels)
        self._earlier[new] = np.minimum(guess, ceiling)

    def _past(self, terms: Integers) -> Floats:
        """[term, topic]: the sums over the old articles. A guessed holder adds what a rare feature's holders add."""
        old, is_stored = self._old, terms < len(self._sums)
        rare = slice(len(old.weights) // 2, None)
        each = old.features.sums[rare].sum() / old.features.vocabulary.holders[rare].sum()
        sums = np.zeros((len(terms), len(self.sizes)), np.float32)
        sums[np.ix_(is_stored, self._places)] = self._sums[terms[is_stored]]
        guessed = np.outer(each * self._earlier[terms[~is_stored]], old.sizes / old.sizes.sum())
        sums[np.ix_(~is_stored, self._places)] = guessed
        return sums

    def _scores(self, terms: Integers) -> NDArray[np.float64]:
        """The model stores no holders per topic, so a term's holders are shared out as its sums are."""
        past, found = self._past(terms), self._found[terms]
        holders = past * (self._earlier[terms] / np.maximum(past.sum(axis=1), 1e-9))[:, None]
        counts = self._index.counts[:, found[found >= 0]]
        by_occurrence = self._settings.select == "tf" and self._settings.weighting == "counts"
        table = past.astype(np.float64) if by_occurrence else holders
        table[found >= 0] += sum_by_topic(counts, self._labels, len(self.sizes), presence=not by_occurrence)
        table = table if by_occurrence else np.minimum(table, self.sizes)
        return score_terms(self._settings.select, table, self.sizes.astype(float))

    def _part(self, terms: Integers) -> Part:
        holders = self._earlier + self._fresh
        terms = terms[np.lexsort((self._keys[terms], -holders[terms]))]
        stored = np.where(terms < len(self._sums), terms, -1)
        spelt = iter(self._index.vocabulary(self._found[terms[stored < 0]]).terms)
        lines = "".join([(self._lines[row] if row >= 0 else next(spelt)) + "\n" for row in stored.tolist()])
        vocabulary = Vocabulary(lines, holders[terms], int(self.sizes.sum()))
        return Part(Counts(vocabulary, self._past(terms)), stored, self._found[terms], self._places)
