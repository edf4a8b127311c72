"""The textbook classifiers, fitted by scikit-learn and turned into a weight per term and topic."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from phanloai.model.parameters import LEAST_SMOOTHING
from phanloai.settings import Settings
from phanloai.text.kernels import Array


def fit_plain(sums: Array, sizes: Array, settings: Settings) -> tuple[Array, Array]:
    """Weights [term, topic] and biases. Naive Bayes sees only sums, so a topic's mean article stands for all."""
    alpha = max(settings.smoothing or 0, LEAST_SMOOTHING)
    estimator = {
        "multinomial-nb": MultinomialNB(alpha=alpha),
        "bernoulli-nb": BernoulliNB(alpha=alpha, binarize=None),
        "complement-nb": ComplementNB(alpha=alpha),
    }[settings.classifier].fit(sums.T / sizes[:, None].astype(float), np.arange(len(sizes)), sample_weight=sizes)
    weights, bias = estimator.feature_log_prob_, estimator.class_log_prior_
    if settings.classifier == "bernoulli-nb":
        absent = np.log(-np.expm1(np.minimum(weights, -LEAST_SMOOTHING)))
        weights, bias = weights - absent, bias + absent.sum(axis=1)
    elif settings.classifier == "complement-nb":
        bias = np.zeros(len(sizes))
    return np.ascontiguousarray((weights - weights.mean(axis=0)).T, np.float32), bias - bias.mean()


def fit_svm(matrix: csr_matrix, labels: Array) -> tuple[Array, Array]:
    """Weights [term, topic] and biases of a linear SVM, one topic against the rest, with the topics balanced."""
    estimator = LinearSVC(class_weight="balanced", random_state=0).fit(matrix, labels)
    weights, bias = estimator.coef_, estimator.intercept_
    if len(bias) == 1:
        weights, bias = np.concatenate([-weights, weights]), np.concatenate([-bias, bias])
    return np.ascontiguousarray(weights.T, np.float32), bias
