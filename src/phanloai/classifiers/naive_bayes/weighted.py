"""Attribute-weighted multinomial naive Bayes.

A term's weight for a topic is exponent × log-ratio: the multinomial log-probability, centred over topics, raised to a
power that undoes the double counting of correlated words. With the topics balanced, the exponents maximise

    STRENGTH × Σ log P(topic given article)  −  ½ Σ |log-ratio| × (exponent − prior exponent)²

So the weights are fitted discriminatively, as in logistic regression, with naive Bayes as their prior.
"""

import numpy as np

from phanloai.classifiers.interface import LEAST_SMOOTHING, Classifier, OldModel, TrainingSet, Weights
from phanloai.classifiers.naive_bayes import weighted_update
from phanloai.classifiers.naive_bayes.dual_ascent import as_stored, fit_weights
from phanloai.text.jit import Array, kernel

STRENGTH = 6.0
_OUTLET_PRIOR = 0.5
"""Only half of an outlet's topic prior is corrected for, since that prior helps on the outlet's later articles."""
_LABEL_NOISE_POWER = 0.2
"""Outlets file the same story under different sections. With several outlets, an article counts less if the others
contradict its label. Its weight is multiplied by its label's odds against the likeliest topic, to this power."""


class WeightedNB(Classifier):
    uses_groups = True

    def fit(self, data: TrainingSet) -> Weights:
        ratios = log_ratios(data.sums, self.smoothing)
        balance = (data.class_counts.mean() / data.class_counts)[data.labels]
        sample_weights, offsets = self._sample_weights_and_offsets(data, ratios, balance, slice(None))
        start = np.float32(self.prior_exponent) * ratios
        weights = fit_weights(data, STRENGTH * sample_weights, start, np.abs(ratios, out=ratios), offsets)
        return Weights(weights, np.zeros(len(data.class_counts)))

    def update(self, data: TrainingSet, old: OldModel) -> Weights:
        """Start from the new log-ratios plus what the old fit had added, and fit to the new articles alone."""
        exponent, ratios = np.float32(self.prior_exponent), log_ratios(data.sums, self.smoothing)
        start, kept = exponent * ratios, np.flatnonzero(old.rows >= 0)
        learnt = old.weights - exponent * log_ratios(old.sums, self.smoothing)
        start[np.ix_(kept, old.columns)] += learnt[old.rows[kept]]
        balance = weighted_update.sample_weights(data)
        sample_weights, offsets = self._sample_weights_and_offsets(data, ratios, balance, old.columns)
        variances = self._update_variances(data, old, ratios)
        fitted = fit_weights(data, sample_weights, start.copy(), variances, offsets)
        weights = as_stored(fitted - weighted_update.drift(data, old, start, fitted, variances))
        return Weights(weights, np.zeros(len(data.class_counts)))

    def short_text_weights(self, sums: Array) -> Array:
        """A short text has few words to count twice, so plain naive Bayes suits it better."""
        return log_ratios(sums, self.smoothing)

    def _update_variances(self, data: TrainingSet, old: OldModel, ratios: Array) -> Array:
        return weighted_update.prior_variances(data, old, ratios)

    def _sample_weights_and_offsets(
        self, data: TrainingSet, ratios: Array, weights: Array, topics: Array | slice
    ) -> tuple[Array, Array]:
        """`weights` corrected for the outlets, and what is added to the scores [article, topic] in training.

        Only `topics` are corrected. An update's new topic must be learnt in full, even from one outlet.
        """
        left_out = leave_one_out_offsets(data, self.smoothing)
        offsets = np.float32(self.prior_exponent) * left_out
        if not data.groups.any():
            return weights, offsets
        scores = data.matrix @ ratios + left_out
        is_treated = np.zeros(len(data.class_counts), bool)
        is_treated[topics] = True
        log_odds = (scores[np.arange(len(scores)), data.labels] - scores.max(axis=1)) * is_treated[data.labels]
        weights = weights * (np.exp(_LABEL_NOISE_POWER * log_odds) + 1e-3)
        priors = _OUTLET_PRIOR * outlet_priors(data, weights)[data.groups]
        return weights, offsets + priors * np.outer(is_treated[data.labels], is_treated)


def log_ratios(sums: Array, smoothing: float) -> Array:
    """[term, topic]: the multinomial log P(term given topic), centred over topics.

    Each topic's sums are first scaled to one total, so that smoothing weighs the same in a small topic as in a large.
    """
    totals = np.maximum(np.einsum("ij->j", sums, dtype=np.float64), LEAST_SMOOTHING)
    ratios = sums * (totals.mean() / totals).astype(np.float32)
    ratios += np.float32(smoothing)
    np.log(ratios, out=ratios)
    ratios -= (np.einsum("ij->i", ratios) / np.float32(ratios.shape[1]))[:, None]
    return ratios


def outlet_priors(data: TrainingSet, sample_weights: Array) -> Array:
    """[group, topic]: the log of how much more than evenly each outlet uses each topic.

    With these in the training scores, the weights need not learn that the words of an outlet with no travel section
    count against travel.
    """
    shares = np.zeros((data.groups.max() + 1, len(data.class_counts)))
    np.add.at(shares, (data.groups, data.labels), sample_weights)
    return np.log(shares.shape[1] * shares / shares.sum(axis=1, keepdims=True) + 0.02)


def leave_one_out_offsets(data: TrainingSet, smoothing: float) -> Array:
    """[article, topic]: how each article's score for its topic changes when its own part in `sums` is taken away.

    Naive Bayes is nearly always right on its own training articles. With these offsets, the exponents learn from the
    mistakes that it would make on new ones.
    """
    totals, matrix = np.maximum(data.sums.sum(axis=0, dtype=np.float64), smoothing), data.matrix
    smoothings = smoothing * totals / totals.mean()
    return _leave_one_out(matrix.indptr, matrix.indices, matrix.data, data.labels, data.sums, smoothings)


@kernel
def _leave_one_out(bounds: Array, columns: Array, values: Array, labels: Array, sums: Array, alphas: Array) -> Array:
    offsets = np.zeros((len(labels), len(alphas)))
    for row, label in enumerate(labels):
        for place in range(bounds[row], bounds[row + 1]):
            value, total = values[place], sums[columns[place], label]
            offsets[row, label] -= value * np.log((total + alphas[label]) / (max(total - value, 0) + alphas[label]))
    return offsets
