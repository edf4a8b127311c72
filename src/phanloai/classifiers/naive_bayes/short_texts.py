"""Weighted naive Bayes for reviews, comments and tickets, where a topic is as likely as it was in training.

The topics are not balanced, the bias is the log of their shares, and the exponents are fitted with it in the scores.
"""

import numpy as np

from phanloai.classifiers.interface import OldModel, TrainingSet, Weights
from phanloai.classifiers.naive_bayes.dual_ascent import fit_weights
from phanloai.classifiers.naive_bayes.weighted import WeightedNB, leave_one_out_offsets, log_ratios
from phanloai.text.jit import Array

STRENGTH = 3.0
_LEAST_VARIANCE = 0.2
"""Added to each |log-ratio|, so that a word that says little by itself can still correct its neighbours."""
_PRIOR_TEXTS = 20
"""Added to each topic's count, as the shares of a tiny corpus are mostly chance."""
_SETTLED_FREQUENCY = 5
"""In an update, a term of this many old texts has half the variance."""


class ShortTextNB(WeightedNB):
    uses_groups = False

    def fit(self, data: TrainingSet) -> Weights:
        ratios = log_ratios(data.sums, self.smoothing)
        sample_weights, offsets = self._sample_weights_and_offsets(data, ratios, np.ones(0), slice(None))
        start, variances = np.float32(self.prior_exponent) * ratios, _prior_variances(data, ratios)
        return Weights(fit_weights(data, sample_weights, start, variances, offsets), _log_priors(data))

    def update(self, data: TrainingSet, old: OldModel) -> Weights:
        return Weights(super().update(data, old).weights, _log_priors(data))

    def short_text_weights(self, sums: Array) -> Array:
        """The exponents were fitted on short texts, so nothing is added."""
        return sums[:0]

    def _update_variances(self, data: TrainingSet, old: OldModel, ratios: Array) -> Array:
        return _prior_variances(data, ratios) / (1 + old.document_frequency[:, None] / _SETTLED_FREQUENCY)

    def _sample_weights_and_offsets(
        self, data: TrainingSet, ratios: Array, weights: Array, topics: Array | slice
    ) -> tuple[Array, Array]:
        offsets = self.prior_exponent * leave_one_out_offsets(data, self.smoothing) + _log_priors(data)
        return np.full(len(data.labels), STRENGTH), offsets


def _prior_variances(data: TrainingSet, ratios: Array) -> Array:
    """[term, topic]. A small topic, such as "neutral", is often a vague one, so its weights move less freely."""
    return (np.abs(ratios) + _LEAST_VARIANCE) * np.sqrt(data.class_counts / data.class_counts.max(), dtype=np.float32)


def _log_priors(data: TrainingSet) -> Array:
    counts = data.class_counts + _PRIOR_TEXTS
    return np.log(counts / counts.mean())
