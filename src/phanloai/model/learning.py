"""From the chosen features of a corpus to a classifier's weights."""

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.features.selection import sum_by_topic
from phanloai.model import weighted
from phanloai.model.parameters import LEAST_SMOOTHING, log_ratios
from phanloai.settings import Settings
from phanloai.text.kernels import Array


def learn(matrix: csr_matrix, labels: Array, sizes: Array, settings: Settings) -> tuple[Array, Array, Array]:
    """The sums [term, topic], weights [term, topic] and biases, from weighted articles."""
    sums = sum_by_topic(matrix, labels, len(sizes)).astype(np.float32)
    if settings.classifier == "weighted-nb":
        return sums, _weighted(matrix, labels, sizes, sums, settings), np.zeros(len(sizes))
    from phanloai.model import plain  # scikit-learn takes a second to import

    if settings.classifier == "linear-svm":
        return sums, *plain.fit_svm(matrix, labels)
    return sums, *plain.fit_plain(sums, sizes, settings)


def _weighted(matrix: csr_matrix, labels: Array, sizes: Array, sums: Array, settings: Settings) -> Array:
    ratios = log_ratios(sums, settings.smoothing)
    exponent = np.float32(weighted.SHARED_EXPONENT)
    offsets = np.zeros((len(labels), len(sizes)))
    votes = weighted.own_votes(matrix, labels, sums, max(settings.smoothing or 0, LEAST_SMOOTHING))
    offsets[np.arange(len(labels)), labels] = -exponent * votes
    strengths = weighted.STRENGTH * (sizes.mean() / sizes)[labels]
    return weighted.fit_weights(matrix, labels, strengths, exponent * ratios, ratios, offsets)
