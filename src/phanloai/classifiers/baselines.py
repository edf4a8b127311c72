"""scikit-learn's classifiers, to compare against. Each is set up to cope with tens of thousands of sparse articles."""

import math
import warnings

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier

from phanloai.classifiers.interface import Scoring, TrainingSet
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel

NEIGHBOURS = 15
HIDDEN_UNITS = 64
_DISTANCES_AT_ONCE = 10_000_000
_BATCH, _UPDATES = 256, 300


def decision_tree(data: TrainingSet, seed: int) -> Scoring:
    return DecisionTreeClassifier(random_state=seed).fit(data.matrix, data.labels).predict_proba


def nearest_neighbours(data: TrainingSet, seed: int) -> Scoring:
    """The nearest articles by cosine vote, each with its similarity."""
    count = min(NEIGHBOURS, len(data.labels))
    estimator = KNeighborsClassifier(count, metric="cosine", weights=lambda distances: 1 + 1e-6 - distances)
    estimator.fit(data.matrix, data.labels)
    rows = max(1, _DISTANCES_AT_ONCE // len(data.labels))

    def scores(articles: csr_matrix) -> Array:
        blocks = (articles[start : start + rows] for start in range(0, articles.shape[0], rows))
        return np.concatenate(list(in_parallel(estimator.predict_proba, blocks)))

    return scores


def rocchio(data: TrainingSet, seed: int) -> Scoring:
    """The cosine to each topic's centroid. `NearestCentroid` has no cosine, and makes the whole matrix dense."""
    members = csr_matrix((np.ones(len(data.labels)), (data.labels, np.arange(len(data.labels)))))
    centroids = (members @ normalize(data.matrix)).toarray()
    return lambda articles: cosine_similarity(articles, centroids)


def perceptron(data: TrainingSet, seed: int) -> Scoring:
    """One hidden layer. It stops after a few hundred updates, since each one touches every weight."""
    batch = min(_BATCH, len(data.labels))
    passes = max(2, round(_UPDATES / math.ceil(len(data.labels) / batch)))
    estimator = MLPClassifier(
        (HIDDEN_UNITS,), batch_size=batch, learning_rate_init=0.005, max_iter=passes, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("error", "Training interrupted")
        try:
            return estimator.fit(data.matrix, data.labels).predict_proba
        except UserWarning:  # scikit-learn swallows Ctrl-C, and would have a half-trained network scored
            raise KeyboardInterrupt from None
