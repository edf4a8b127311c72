"""Multinomial, Bernoulli and complement naive Bayes, fitted by scikit-learn."""

from abc import abstractmethod
from typing import Any

import numpy as np

from phanloai.classifiers.interface import LEAST_SMOOTHING, Classifier, OldModel, TrainingSet, Weights
from phanloai.text.jit import Array


class Textbook(Classifier):
    """These see only `sums`, so an update is a fit, and a topic's mean article can replace all of its articles."""

    def fit(self, data: TrainingSet) -> Weights:
        weights, bias = self._log_probabilities(data)
        return Weights(np.ascontiguousarray((weights - weights.mean(axis=0)).T, np.float32), bias - bias.mean())

    def update(self, data: TrainingSet, old: OldModel) -> Weights:
        return self.fit(data)

    @abstractmethod
    def _log_probabilities(self, data: TrainingSet) -> tuple[Array, Array]:
        """What each term adds to a topic's score, [topic, term], and the score of an empty text."""

    def _fitted(self, estimator: str, data: TrainingSet, **options: Any) -> Any:
        from sklearn import naive_bayes

        means, topics = data.sums.T / data.class_counts[:, None].astype(float), np.arange(len(data.class_counts))
        return getattr(naive_bayes, estimator)(alpha=self.smoothing, **options).fit(means, topics, data.class_counts)


class Multinomial(Textbook):
    """log P(topic) + Σ count × log P(term given topic)"""

    def _log_probabilities(self, data: TrainingSet) -> tuple[Array, Array]:
        fitted = self._fitted("MultinomialNB", data)
        return fitted.feature_log_prob_, fitted.class_log_prior_


class Bernoulli(Textbook):
    """Absent terms count too: the bias has them all absent, and a term's weight is the log-odds of its presence."""

    def _log_probabilities(self, data: TrainingSet) -> tuple[Array, Array]:
        fitted = self._fitted("BernoulliNB", data, binarize=None)
        absent = np.log(-np.expm1(np.minimum(fitted.feature_log_prob_, -LEAST_SMOOTHING)))
        return fitted.feature_log_prob_ - absent, fitted.class_log_prior_ + absent.sum(axis=1)


class Complement(Textbook):
    """−Σ count × log P(term given any other topic), with no prior (Rennie et al., 2003)."""

    def _log_probabilities(self, data: TrainingSet) -> tuple[Array, Array]:
        return self._fitted("ComplementNB", data).feature_log_prob_, np.zeros(len(data.class_counts))
