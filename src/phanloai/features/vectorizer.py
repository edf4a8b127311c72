"""The bag of words as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import TermCounts, count_terms, weigh
from phanloai.features.filtering import term_rule
from phanloai.features.selection import allowed_columns, min_document_frequency
from phanloai.settings import Settings
from phanloai.text.analysis import analyse
from phanloai.text.batch import batches, code_points, many
from phanloai.text.dictionary import lexicon_with
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel


class TakesText(BaseEstimator):
    """An estimator whose input is a list of raw texts, and whose parameters are named as in `Settings`."""

    def _settings(self, *others: str) -> Settings:
        return Settings(**{name: value for name, value in self.get_params().items() if name not in others})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


@dataclass(kw_only=True, repr=False, eq=False)
class VietnameseVectorizer(TransformerMixin, TakesText):
    """Raw Vietnamese texts → a sparse matrix [text, term]. The parameters mean what they do in `Settings`."""

    keep: str = "content"
    weighting: str = "tfidf"
    bigrams: bool = False
    lead: bool = False
    unit: str = "words"
    min_articles: int | None = None
    stopwords: Sequence[str] | None = None
    dictionary: Sequence[str] = ()

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the terms, and how many texts hold each."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> csr_matrix:
        """`fit` and `transform`, segmenting once."""
        self.settings_ = settings = self._settings().resolved()
        corpus = segment_corpus(X, with_tags=settings.keep == "nouns", lexicon=lexicon_with(settings.dictionary))
        counted = TermCounts(corpus, term_rule(settings))
        columns = allowed_columns(counted, counted.document_frequency >= min_document_frequency(settings, len(corpus)))
        self.terms_ = counted.vocabulary(columns)
        return self._finish(counted.counts[:, columns])

    def transform(self, X: Iterable[str]) -> csr_matrix:
        """A row per text. Terms that `fit` did not keep are ignored."""
        check_is_fitted(self)
        rule, lexicon = term_rule(self.settings_), lexicon_with(self.settings_.dictionary)

        def rows(texts: list[str]) -> csr_matrix:
            tokens = analyse(*code_points(texts), lexicon, with_tags=self.settings_.keep == "nouns")
            return self._finish(count_terms(tokens.arrays, rule, self.terms_))

        return vstack([rows([]), *in_parallel(rows, batches(many(X)))], "csr")

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column's term, commonest first."""
        check_is_fitted(self)
        return np.array(self.terms_.terms, object)

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Term → column."""
        return {term: column for column, term in enumerate(self.terms_.terms)}

    def _finish(self, counts: csr_matrix) -> csr_matrix:
        matrix = weigh(counts, self.settings_.weighting, self.terms_.idf)
        return matrix.tocsc().tocsr()  # sorts each row's columns, in linear time
