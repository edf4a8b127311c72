"""Choosing the features of a training corpus."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.errors import InputError
from phanloai.features import scores
from phanloai.features.counting import TermCounts
from phanloai.features.listed_words import are_listed
from phanloai.features.topic_words import topic_words
from phanloai.settings import Settings
from phanloai.text.jit import Array, kernel

SMALL_CORPUS = 2_000
"""Below this many articles, a word that was seen once is still worth keeping."""
_FORMULAS = {
    "chi2": scores.chi2,
    "ig": scores.information_gain,
    "mi": scores.mutual_information,
    "odds-ratio": scores.odds_ratio,
    "bns": scores.bi_normal_separation,
}


def min_document_frequency(settings: Settings, articles: int) -> int:
    """How many articles must hold a term."""
    return settings.min_articles or (1 if articles < SMALL_CORPUS else 2)


def may_be_features(
    settings: Settings, articles: int, document_frequency: Array, is_private: Array, keys: Array
) -> Array:
    """For each term, whether a model may use it: it is not too rare, and is not private to one text.

    Every feature changes a model's answers, so even a hidden one can be found by guessing. So a term that only one
    text holds is kept only if it is in the public word list, which loses no accuracy. `min_articles=1` keeps them all.
    """
    is_allowed = document_frequency >= min_document_frequency(settings, articles)
    if settings.min_articles != 1 and len(private := np.flatnonzero(is_allowed & is_private)):
        is_allowed[private] = are_listed(keys[private])
    return is_allowed


def allowed_columns(counted: TermCounts, is_allowed: Array) -> Array:
    """The allowed terms, commonest first. InputError if there is none."""
    columns = counted.commonest_first(is_allowed)
    if not len(columns):
        raise no_word_left("Add articles, lower --min-articles, or use --keep all.")
    return columns


def no_word_left(advice: str) -> InputError:
    """The error for a model that would have no feature. The command shows the `advice`."""
    return InputError(
        f"No word is left to learn from. {advice}",
        vietnamese="Không còn từ nào để học. Hãy duyệt thêm bài ở trang “Duyệt”, rồi huấn luyện lại.",
        on_page="No word is left to learn from. Review more articles under “Review”, and retrain.",
    )


class Candidates:
    """The terms that may be features, commonest first, and their scores. Each score is worked out once."""

    def __init__(self, counted: TermCounts, labels: Array, settings: Settings) -> None:
        self.is_allowed = may_be_features(
            settings, len(labels), counted.document_frequency, counted.is_private, counted.keys
        )
        self.columns = allowed_columns(counted, self.is_allowed)
        self.counts = counted.counts[:, self.columns]
        self._labels = labels
        self._rankings: dict[str, Array] = {}

    def choose(self, method: str, features: int | str | None) -> Array:
        """The places in `columns` of the best terms, in order. A tie goes to the commoner term."""
        if isinstance(features, str | None) or features >= len(self.columns):
            return np.arange(len(self.columns))
        return np.sort(self.ranking(method)[:features])

    def ranking(self, method: str) -> Array:
        """Every place in `columns`, best first."""
        if method not in self._rankings:
            self._rankings[method] = np.argsort(-self.score(method), kind="stable")
        return self._rankings[method]

    def score(self, method: str) -> Array:
        """Each candidate's score."""
        table = self.occurrences if method == "tf" else self.document_frequency
        return score_terms(method, table, np.bincount(self._labels).astype(float))

    @cached_property
    def occurrences(self) -> Array:
        """[term, topic]"""
        return sum_by_topic(self.counts, self._labels, self._labels.max() + 1)

    @cached_property
    def document_frequency(self) -> Array:
        """[term, topic]: the articles that hold the term."""
        return sum_by_topic(self.counts, self._labels, self._labels.max() + 1, presence=True)


def score_terms(method: str, table: Array, class_counts: Array) -> Array:
    """Each term's score from `table` [term, topic]: its occurrences for "tf", and otherwise its articles."""
    if method in ("tf", "df"):
        return table.sum(axis=1)
    if method == "topic-words":
        return topic_words(table)
    blocks = np.array_split(table, 1 + table.size // 250_000)  # each formula makes several copies of what it is given
    return np.concatenate([_FORMULAS[method](block, class_counts) for block in blocks])


def sum_by_topic(matrix: csr_matrix, labels: Array, topics: int, *, presence: bool = False) -> Array:
    """[term, topic]: the sum of each topic's rows."""
    sums = np.zeros((matrix.shape[1], topics))
    _add_rows(matrix.indptr, matrix.indices, matrix.data, labels, presence, sums)
    return sums


@kernel
def _add_rows(bounds: Array, columns: Array, values: Array, labels: Array, presence: bool, sums: Array) -> None:
    for row, label in enumerate(labels):
        for place in range(bounds[row], bounds[row + 1]):
            sums[columns[place], label] += 1 if presence else values[place]
