"""scikit-learn's classifiers, to compare against. Each is set up to cope with tens of thousands of sparse articles."""

import math
import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier

from phanloai.features.selection import sum_by_topic
from phanloai.text.batch import in_parallel
from phanloai.text.kernels import Array

Scoring = Callable[[csr_matrix], Array]
"""From weighted articles to scores [article, topic]."""

NEIGHBOURS = 15
HIDDEN_UNITS = 64
_DISTANCES_AT_ONCE = 10_000_000
_BATCH, _UPDATES = 256, 300


def fit_baseline(name: str, matrix: csr_matrix, labels: Array, seed: int) -> Scoring:
    """Train one of the baselines on weighted articles."""
    if name == "knn":
        return _neighbours(matrix, labels)
    if name == "rocchio":
        return _rocchio(matrix, labels)
    if name == "mlp":
        return _perceptron(matrix, labels, seed)
    return DecisionTreeClassifier(random_state=seed).fit(matrix, labels).predict_proba


def _neighbours(matrix: csr_matrix, labels: Array) -> Scoring:
    """The nearest articles by cosine vote, each with its similarity."""
    count = min(NEIGHBOURS, len(labels))
    estimator = KNeighborsClassifier(count, metric="cosine", weights=lambda distances: 1 + 1e-6 - distances)
    estimator.fit(matrix, labels)
    rows = max(1, _DISTANCES_AT_ONCE // len(labels))

    def scores(articles: csr_matrix) -> Array:
        blocks = (articles[start : start + rows] for start in range(0, articles.shape[0], rows))
        return np.concatenate(list(in_parallel(estimator.predict_proba, blocks)))

    return scores


def _rocchio(matrix: csr_matrix, labels: Array) -> Scoring:
    """The cosine to each topic's centroid. `NearestCentroid` has no cosine, and makes the whole matrix dense."""
    centroids = sum_by_topic(normalize(matrix), labels, labels.max() + 1).T
    return lambda articles: cosine_similarity(articles, centroids)


def _perceptron(matrix: csr_matrix, labels: Array, seed: int) -> Scoring:
    """One hidden layer. It stops after a few hundred updates, since each one touches every weight."""
    batch = min(_BATCH, len(labels))
    passes = max(2, round(_UPDATES / math.ceil(len(labels) / batch)))
    estimator = MLPClassifier(
        (HIDDEN_UNITS,), batch_size=batch, learning_rate_init=0.005, max_iter=passes, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("error", "Training interrupted")
        try:
            return estimator.fit(matrix, labels).predict_proba
        except UserWarning:  # scikit-learn swallows Ctrl-C, and would have a half-trained network scored
            raise KeyboardInterrupt from None
