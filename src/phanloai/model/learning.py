"""From the chosen features of a corpus to a classifier's weights."""

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.features.selection import sum_by_topic
from phanloai.model import weighted
from phanloai.model.parameters import LEAST_SMOOTHING, log_ratios
from phanloai.settings import Settings
from phanloai.text.kernels import Array

_DOUBT = 0.2
"""Outlets file the same story under different sections. Among several, an article whose label the other articles
contradict counts less: by its label's odds against the likeliest topic, to this power."""


def learn(matrix: csr_matrix, labels: Array, groups: Array, settings: Settings) -> tuple[Array, Array, Array]:
    """The sums [term, topic], weights [term, topic] and biases, from weighted articles, their topics and groups."""
    sizes = np.bincount(labels)
    sums = sum_by_topic(matrix, labels, len(sizes)).astype(np.float32)
    if settings.classifier == "weighted-nb":
        return sums, _weighted(matrix, labels, groups, sizes, sums, settings), np.zeros(len(sizes))
    from phanloai.model import plain  # scikit-learn takes a second to import

    if settings.classifier == "linear-svm":
        return sums, *plain.fit_svm(matrix, labels)
    return sums, *plain.fit_plain(sums, sizes, settings)


def _weighted(matrix: csr_matrix, labels: Array, groups: Array, sizes: Array, sums: Array, settings: Settings) -> Array:
    ratios, rows = log_ratios(sums, settings.smoothing), np.arange(len(labels))
    exponent = np.float32(weighted.SHARED_EXPONENT)
    offsets = np.zeros((len(labels), len(sizes)))
    offsets[rows, labels] = -weighted.own_votes(matrix, labels, sums, max(settings.smoothing or 0, LEAST_SMOOTHING))
    strengths, habits = (sizes.mean() / sizes)[labels], np.zeros(offsets.shape)
    if groups.any():
        scores = matrix @ ratios + offsets
        strengths *= np.exp(_DOUBT * (scores[rows, labels] - scores.max(axis=1))) + 1e-3
        habits = _outlet_habits(groups, labels, strengths, len(sizes))[groups]
    strengths *= weighted.STRENGTH
    return weighted.fit_weights(matrix, labels, strengths, exponent * ratios, ratios, exponent * offsets + habits)


def _outlet_habits(groups: Array, labels: Array, strengths: Array, topics: int) -> Array:
    """[group, topic]: the log of how much more than evenly each outlet uses each topic.

    Added to the scores in training only, it spares the weights from learning that the words of an outlet with no
    travel section speak against travel.
    """
    shares = np.zeros((groups.max() + 1, topics))
    np.add.at(shares, (groups, labels), strengths)
    return np.log(topics * shares / shares.sum(axis=1, keepdims=True) + 0.02)
