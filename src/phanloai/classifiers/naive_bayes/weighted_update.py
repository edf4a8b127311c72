"""What keeps an update of weighted naive Bayes from forgetting the old articles, which it no longer has.

Their stored counts say how firmly each term's weights are held, and give the mean old article, whose scores the fit may
not move.
"""

import numpy as np

from phanloai.classifiers.interface import LEAST_SMOOTHING, OldModel, TrainingSet
from phanloai.text.jit import Array

_STRENGTH = 10.0
_MOST_BALANCING = 3.0
"""An article of a small topic counts for at most this many."""
_UNOPPOSED_ARTICLES = 30
"""An update of only one topic can have this many articles before each counts less."""
_LEAST_VARIANCE = 2.0
"""Added to each |log-ratio|, so that a word that has been uninformative so far can still gain weight."""
_SETTLED_FREQUENCY = 500
"""A term of this many old articles has half the variance."""
_NOVELTY_POWER = 6
_NEW_TOPIC_LIFT = 0.5
_ARTICLE_TERMS = 300
"""A new topic whose articles hold this many terms gets half of its lift."""


def sample_weights(data: TrainingSet) -> Array:
    """How much each new article's likelihood counts. A topic that outnumbers all the others together is held back."""
    added = np.bincount(data.labels)[data.labels]
    balance = np.minimum(data.class_counts.mean() / data.class_counts[data.labels], _MOST_BALANCING)
    return _STRENGTH * balance * np.minimum(1, (len(data.labels) - added + _UNOPPOSED_ARTICLES) / added)


def prior_variances(data: TrainingSet, old: OldModel, ratios: Array) -> Array:
    """[term, topic]: how freely each weight moves; most where the new articles use the term and the old ones did not.

    What is learnt through such terms, such as an outlet's own turns of phrase, leaves other news as it was.
    """
    now = np.bincount(data.matrix.indices, minlength=len(ratios)) / len(data.labels)
    before = (old.document_frequency + 1) / old.class_counts.sum()
    novelty = (2 * now / (now + before)) ** _NOVELTY_POWER / (1 + old.document_frequency / _SETTLED_FREQUENCY)
    return np.multiply(np.abs(ratios) + _LEAST_VARIANCE, novelty.astype(np.float32)[:, None], dtype=np.float32)


def drift(data: TrainingSet, old: OldModel, start: Array, fitted: Array, variances: Array) -> Array:
    """The smallest correction that restores each topic's score on the mean old article of the other topics.

    Articles of one topic would otherwise teach that every common word counts for it.
    """
    others = np.zeros_like(start)
    others[:, old.columns] = old.aligned_sums[:, old.columns] / old.class_counts
    others = np.maximum(others.sum(axis=1, keepdims=True) - others, 0)
    change, direction = fitted - start - _new_topic_lift(data, old, start, others), others * variances
    moved, reach = ((others * each).sum(axis=0, dtype=np.float64) for each in (change, direction))
    return direction * (moved / np.maximum(reach, LEAST_SMOOTHING)).astype(np.float32)


def _new_topic_lift(data: TrainingSet, old: OldModel, start: Array, others: Array) -> Array:
    """How far each topic's mean weight on `others`, the mean old article of the other topics, should rise.

    A new topic of a few articles has not seen most words, so it starts far below the old topics on every text.
    """
    levels = (others * start).sum(axis=0) / np.maximum(others.sum(axis=0), LEAST_SMOOTHING)
    lift = np.maximum(levels[old.columns].mean() - levels, 0)
    lift[old.columns] = 0
    met = np.count_nonzero(data.sums, axis=0)
    return (_NEW_TOPIC_LIFT * lift * met / (met + _ARTICLE_TERMS)).astype(np.float32)
