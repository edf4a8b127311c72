"""Fitting how sharp a model's probabilities should be, for texts of each length, on articles that it has not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from phanloai.model.scorer import KNOTS
from phanloai.text.kernels import Array

CROPS = (6, 12, 25, 60, 1 << 30)
"""Held-out articles are also judged by their first so many tokens."""
_SMOOTHNESS = 2.0
_MOST_HELD_OUT = 3_000


def held_out_parts(digests: Array, labels: Array, groups: Array) -> list[Array]:
    """Masks of the articles to hold out in turn: each group, or else fifths of each topic until there are enough.

    Copies of an article, which have one digest, stay together.
    """
    if groups.any():
        return [groups % 5 == fold for fold in range(min(groups.max() + 1, 5))]
    _, firsts, copies = np.unique(digests, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    folds[np.argsort(labels[firsts], kind="stable")] = np.arange(len(firsts)) % 5
    return [folds[copies] == fold for fold in range(min(5, 1 + _MOST_HELD_OUT // len(labels)))]


def fit_sharpness(scores: Array, known: Array, truths: Array) -> Array:
    """The log-sharpness at each knot that best predicts `truths` from scores [text, topic] and counts of known terms.

    As in Platt scaling the truth is softened a little, so that a few texts, all judged right, do not give certainty.
    """
    scores = scores - scores.max(axis=1, keepdims=True)
    places = np.minimum(np.log2(known) / 2, KNOTS - 1)
    blend = np.maximum(0, 1 - np.abs(places[:, None] - np.arange(KNOTS)))
    doubt = 1 / (2 + len(truths) / len(CROPS))
    targets = np.full(scores.shape, doubt / scores.shape[1])
    targets[np.arange(len(truths)), truths] += 1 - doubt
    bends = np.diff(np.eye(KNOTS), axis=0)

    def loss(log_sharpness: Array) -> tuple[float, Array]:
        logits = np.exp(blend @ log_sharpness)[:, None] * scores
        logs, steps = log_softmax(logits, axis=1), bends @ log_sharpness
        gradient = ((np.exp(logs) - targets) * logits).sum(axis=1) @ blend + 2 * _SMOOTHNESS * steps @ bends
        return _SMOOTHNESS * steps @ steps - (targets * logs).sum(), gradient

    start = np.full(KNOTS, -np.log(max(scores.std(), 1e-6)))
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-15, 15)] * KNOTS).x.round(3)
