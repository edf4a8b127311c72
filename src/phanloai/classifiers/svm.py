"""A linear support vector machine, fitted by scikit-learn."""

import numpy as np

from phanloai.classifiers.interface import Classifier, TrainingSet, Weights


class LinearSVM(Classifier):
    """One topic against the rest, with the topics balanced."""

    def fit(self, data: TrainingSet) -> Weights:
        from sklearn.svm import LinearSVC

        estimator = LinearSVC(class_weight="balanced", random_state=0).fit(data.matrix, data.labels)
        weights, bias = estimator.coef_, estimator.intercept_
        if len(bias) == 1:
            weights, bias = np.concatenate([-weights, weights]), np.concatenate([-bias, bias])
        return Weights(np.ascontiguousarray(weights.T, np.float32), bias)
