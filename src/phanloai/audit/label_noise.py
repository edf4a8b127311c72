"""How probable each label is, given two models' scores for an article that they were not trained on.

    P(topic) = softmax(scale × own scores + bundled model's scores @ weights + bias)
    P(label) = (1 − noise) × P(topic = label) + noise / topics

It is fitted to the labels of the other folds, and `noise` lets the fit ignore the wrong ones. The bundled model has
read far more news than a small corpus holds. Its topics need not be the corpus's: `weights` translates them, and
stays near 0 where they say nothing about the labels.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from phanloai.text.jit import Array

_WEIGHT_PRECISION, _BIAS_PRECISION, _SCALE_PRECISION = 30.0, 1.0, 2.0
_LEAST_NOISE, _USUAL_NOISE = 0.01, 0.05
_SOFTENING = 0.8
"""An article that fits two topics is filed under its less likely one more often than the fit expects."""
_MOST_FITTED, _ITERATIONS = 3_000, 40


class LabelModel(NamedTuple):
    probabilities: Array
    """[article, topic]"""
    wrong: Array
    """For each article, the probability that its label is noise."""
    noise: float
    """The estimated share of wrong labels."""


def fit_label_model(own: Array, bundled: Array, labels: Array, folds: Array) -> LabelModel:
    """From the scores [article, topic] of the corpus's own models, and of the bundled one for its topics."""
    features = bundled - bundled.mean(axis=1, keepdims=True)
    features = np.column_stack([features - features.mean(axis=0), np.ones(len(labels))])
    logits, rows = own.copy(), np.arange(len(labels))
    for fold in np.unique(folds):
        others, held_out = np.flatnonzero(folds != fold)[:_MOST_FITTED], folds == fold
        scale, weights = _fit(own[others], features[others], labels[others])
        logits[held_out] = scale * own[held_out] + features[held_out] @ weights
    chances, noise = softmax(logits, axis=1)[rows, labels], _USUAL_NOISE
    for _ in range(_ITERATIONS):  # expectation-maximisation, with one wrong and twenty right labels as a prior
        noise = (_chance_of_noise(chances, noise, own.shape[1]).sum() + 1) / (len(labels) + 21)
    softened = softmax(_SOFTENING * logits, axis=1)
    noise = max(noise, _LEAST_NOISE)
    return LabelModel(softened, _chance_of_noise(softened[rows, labels], noise, own.shape[1]), noise)


def _chance_of_noise(chances: Array, noise: float, topics: int) -> Array:
    """Bayes' rule, from the probability of each article's own label."""
    return noise / (noise + topics * (1 - noise) * chances)


def _fit(own: Array, features: Array, labels: Array) -> tuple[float, Array]:
    """The most probable scale and weights [feature, topic], under normal priors. The last feature is the bias."""
    rows, topics = np.arange(len(labels)), own.shape[1]
    precisions = np.append(_SCALE_PRECISION, np.full(features.shape[1] * topics, _WEIGHT_PRECISION))
    precisions[-topics:] = _BIAS_PRECISION

    def loss(parameters: Array) -> tuple[float, Array]:
        scale, pull = np.exp(parameters[0]), precisions * parameters
        errors = softmax(scale * own + features @ parameters[1:].reshape(-1, topics), axis=1)
        wrong = _chance_of_noise(errors[rows, labels], _USUAL_NOISE, topics)
        errors[rows, labels] -= 1
        errors *= (1 - wrong)[:, None]
        gradient = np.append(scale * np.vdot(errors, own), features.T @ errors)
        return np.log(wrong).sum() + pull @ parameters / 2, gradient + pull

    best = minimize(loss, np.zeros(len(precisions)), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    return np.exp(best[0]), best[1:].reshape(-1, topics)
