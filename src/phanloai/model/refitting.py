"""The weights of weighted naive Bayes after an update.

They start from the new log-ratios, plus what the old exponents had added to the old ones. They are then fitted to the
new articles alone, with a pull towards that start. The stored counts speak for the old articles in two ways: they say
how firmly each term is held, and they give the mean old article, whose scores the fit may not move.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from phanloai.model import weighted
from phanloai.model.merging import Floats, Integers, Part
from phanloai.model.model import Model
from phanloai.model.parameters import LEAST_SMOOTHING, log_ratios

_STRENGTH = 10.0
_MOST_BALANCING = 3.0
"""An article of a small topic counts for at most so many."""
_UNOPPOSED = 30
"""So many articles of one topic count in full with none of another beside them."""
_LEAST_FREEDOM = 2.0
"""Added to each |log-ratio|, so that a word that told nothing so far can come to."""
_SETTLED = 500
"""A term that so many old articles held moves half as freely."""
_NOVELTY = 6
_CATCHING_UP = 0.5
_ONE_ARTICLE = 300
"""A new topic that has met so many terms gets half of that."""


def refit(model: Model, part: Part, sums: Floats, sizes: Integers, matrix: csr_matrix, labels: Integers) -> Floats:
    """The weights [term, topic]. `sums` and `sizes` count all articles; `matrix` and `labels` are the new ones."""
    old, smoothing = model.parameters, max(model.settings.smoothing or 0, LEAST_SMOOTHING)
    exponent, ratios = np.float32(weighted.SHARED_EXPONENT), log_ratios(sums, smoothing)
    learnt = old.weights - exponent * log_ratios(old.features.sums, smoothing)
    start: Floats = exponent * ratios
    kept = np.flatnonzero((part.stored >= 0) & (part.stored < len(learnt)))
    start[np.ix_(kept, part.places)] += learnt[part.stored[kept]]
    offsets = np.zeros((len(labels), len(sizes)))
    offsets[np.arange(len(labels)), labels] = -exponent * weighted.own_votes(matrix, labels, sums, smoothing)
    strengths = _strengths(sizes, labels)
    freedom = np.multiply(np.abs(ratios) + _LEAST_FREEDOM, _freedom(part, matrix)[:, None], dtype=np.float32)
    fitted = weighted.fit_weights(matrix, labels, strengths, start, freedom, offsets)
    others = np.zeros_like(start)
    others[:, part.places] = part.before.sums[:, part.places] / old.sizes
    others = np.maximum(others.sum(axis=1, keepdims=True) - others, 0)
    weights = fitted - _drift(fitted - start - _leeway(start, others, sums, part.places), freedom, others)
    return weighted.as_stored(weights)


def _strengths(sizes: Integers, labels: Integers) -> NDArray[np.float64]:
    """How much each new article's likelihood counts. A topic that outnumbers all the others together is held back."""
    added = np.bincount(labels)[labels]
    balance = np.minimum(sizes.mean() / sizes[labels], _MOST_BALANCING)
    return _STRENGTH * balance * np.minimum(1, (len(labels) - added + _UNOPPOSED) / added)


def _freedom(part: Part, matrix: csr_matrix) -> Floats:
    """How freely each term's weights move: most where the new articles use the term and the old ones did not.

    What is learnt through such terms, an outlet's own turns of phrase for one, leaves other news as it was.
    """
    vocabulary, articles = part.before.vocabulary, matrix.shape[0]
    fresh = np.bincount(matrix.indices, minlength=len(vocabulary))
    earlier = vocabulary.holders - fresh
    now, before = fresh / articles, (earlier + 1) / (vocabulary.articles - articles)
    return ((2 * now / (now + before)) ** _NOVELTY / (1 + earlier / _SETTLED)).astype(np.float32)


def _leeway(start: Floats, others: Floats, sums: Floats, places: Integers) -> Floats:
    """How far each topic's mean weight on `others`, the mean old article of the other topics, should rise.

    A new topic of a few articles has not met most words, so it starts far below the old topics on every text.
    """
    levels = (others * start).sum(axis=0) / np.maximum(others.sum(axis=0), LEAST_SMOOTHING)
    leeway = np.maximum(levels[places].mean() - levels, 0)
    leeway[places] = 0
    met = np.count_nonzero(sums, axis=0)
    return (_CATCHING_UP * leeway * met / (met + _ONE_ARTICLE)).astype(np.float32)


def _drift(change: Floats, freedom: Floats, others: Floats) -> Floats:
    """The least that undoes the change in each topic's score on the mean old article of the other topics.

    Articles of one topic would otherwise teach that every common word speaks for it.
    """
    direction = others * freedom
    drift, reach = ((others * each).sum(axis=0, dtype=np.float64) for each in (change, direction))
    return direction * (drift / np.maximum(reach, LEAST_SMOOTHING)).astype(np.float32)
