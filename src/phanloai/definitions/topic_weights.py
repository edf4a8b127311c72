"""Fitting the weights of some of a model's topics, while the others' stay as they are. It maximises

Σ sample weight × target × log P(topic given article)  −  ½ Σ (weight − its start)² / its prior variance
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, vstack
from scipy.special import log_softmax

from phanloai.classifiers.naive_bayes.dual_ascent import as_stored
from phanloai.definitions.threads import on_one_thread
from phanloai.model.model import Model
from phanloai.text.batch import batches
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel

_VARIANCE = 20.0
_LEAST_RATIO = 0.05
_MEAN_ARTICLE_WEIGHT = 4.0
_ITERATIONS = 40


class _Scored(NamedTuple):
    """Articles as the model reads and scores them, both multiplied by each one's inverse temperature."""

    matrix: csr_matrix
    scores: Array


@on_one_thread
def fit_topic_weights(model: Model, columns: Array, texts: Sequence[str], targets: Array, weights: Array) -> Model:
    """The model whose topics in `columns` are fitted to `targets` [text, topic], with a sample weight for each text.

    The mean training article of each other topic keeps that topic, as the texts may hold none like it.
    """
    parts = list(in_parallel(partial(_score, model), batches(texts)))
    matrix = vstack([part.matrix for part in parts], "csr")
    terms = np.flatnonzero(np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1)
    deviations = _prior_deviations(matrix[:, terms], targets[:, columns])
    others = np.setdiff1d(np.arange(len(model.topics)), columns)
    means = _mean_articles(model, others)
    scores = np.concatenate([part.scores for part in (*parts, means)])
    targets = np.vstack([targets * weights[:, None], _MEAN_ARTICLE_WEIGHT * np.eye(len(model.topics))[others]])
    scored = _Scored(vstack([matrix, means.matrix], "csr")[:, terms], scores)
    fitted = model.parameters.weights.copy()
    fitted[np.ix_(terms, columns)] += _fit(scored, targets, columns, deviations)
    fitted[:, columns] = as_stored(fitted[:, columns])
    return Model(model.settings, replace(model.parameters, weights=fitted))


def _score(model: Model, texts: list[str]) -> _Scored:
    batch = model.predictor.score(texts, keep_terms=True)
    bounds = np.append(0, batch.known.cumsum())
    values = batch.values[: bounds[-1]] * batch.inverse_temperatures.repeat(batch.known).astype(np.float32)
    matrix = csr_matrix((values, batch.columns[: bounds[-1]], bounds), (len(texts), len(model.parameters.weights)))
    return _Scored(matrix, batch.scores * batch.inverse_temperatures[:, None])


def _mean_articles(model: Model, topics: Array) -> _Scored:
    parameters = model.parameters
    means = (parameters.features.sums[:, topics] / parameters.class_counts[topics]).T.astype(np.float32)
    inverse_temperature = float(np.exp(parameters.log_inverse_temperatures[-2]))
    scores = means @ parameters.weights + parameters.bias
    return _Scored(csr_matrix(means * inverse_temperature), scores * inverse_temperature)


def _prior_deviations(matrix: csr_matrix, targets: Array) -> Array:
    """[term, topic]: a weight moves most freely where naive Bayes finds that the term tells the topic from the rest."""
    smoothing = matrix.data.mean()
    inside, outside = (matrix.T @ share.astype(np.float32) + smoothing for share in (targets, 1 - targets))
    ratios = np.log(inside / inside.sum(axis=0)) - np.log(outside / outside.sum(axis=0))
    mean_square = np.square(matrix.data).sum() / matrix.shape[0]
    return np.sqrt(_VARIANCE * (np.abs(ratios) + _LEAST_RATIO) / mean_square).astype(np.float32)


def _fit(scored: _Scored, targets: Array, columns: Array, deviations: Array) -> Array:
    """[term, topic]: what to add to the weights. Each row of `targets` sums to its sample weight."""
    totals, transposed = targets.sum(axis=1, keepdims=True), scored.matrix.T.tocsr()

    def loss(steps: Array) -> tuple[float, Array]:
        scores = scored.scores.copy()
        scores[:, columns] += scored.matrix @ (steps.reshape(deviations.shape).astype(np.float32) * deviations)
        logs = log_softmax(scores, axis=1)
        errors = (totals * np.exp(logs) - targets)[:, columns].astype(np.float32)
        return steps @ steps / 2 - (targets * logs).sum(), steps + (deviations * (transposed @ errors)).ravel()

    best = minimize(loss, np.zeros(deviations.size), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    return best.x.reshape(deviations.shape) * deviations
