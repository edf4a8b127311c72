"""Fitting how sharp a model's probabilities should be, for texts of each length, on articles that it has not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from phanloai.features.corpus import Segmented
from phanloai.model.judge import HEADLINE_TOKENS
from phanloai.model.scorer import KNOTS
from phanloai.text.kernels import Array
from phanloai.text.tokens import LEXICAL, LINE_BREAK

MOST_HELD_OUT = 3_000
"""So many articles of a held-out part are judged."""
_VIEWS = 4
_SMOOTHNESS = 2.0


def held_out_parts(digests: Array, labels: Array, groups: Array) -> list[Array]:
    """Masks of the articles to hold out in turn: each group, and fifths of each topic until there are enough.

    Copies of an article, which have one digest, stay in one fifth.
    """
    _, firsts, copies = np.unique(digests, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    folds[np.argsort(labels[firsts], kind="stable")] = np.arange(len(firsts)) % 5
    fifths = [folds[copies] == fold for fold in range(min(5, 1 + MOST_HELD_OUT // len(labels)))]
    return fifths + [groups % 5 == fold for fold in range(min(groups.max() + 1, 5)) if groups.any()]


def view_lengths(corpus: Segmented) -> Array:
    """[view, text]: the tokens of each text that are judged: all, its lead, its headline, and half of that.

    A headline says more than as many words of a first sentence, so those stand in only where headlines are scarce.
    """
    places = np.minimum(corpus.starts[:, None] + np.arange(HEADLINE_TOKENS + 1), corpus.stops[:, None] - 1)
    flags = corpus.flags[places]
    headlines = (flags & LINE_BREAK != 0).argmax(axis=1)
    headlines[flags[np.arange(len(flags)), headlines - 1] & LEXICAL == 0] = 0  # a sentence or a caption ends in a mark
    if np.count_nonzero(headlines) < len(corpus) / 10:
        headlines[:] = 16
    return np.stack([corpus.stops - corpus.starts, np.full(len(corpus), 60), headlines, headlines // 2])


def fit_sharpness(scores: Array, known: Array, truths: Array) -> Array:
    """The log-sharpness at each knot that best predicts `truths` from scores [text, topic] and counts of known terms.

    As in Platt scaling the truth is softened a little, so that a few texts, all judged right, do not give certainty.
    """
    scores = scores - scores.max(axis=1, keepdims=True)
    places = np.minimum(np.log2(known) / 2, KNOTS - 1)
    blend = np.maximum(0, 1 - np.abs(places[:, None] - np.arange(KNOTS)))
    doubt = 1 / (2 + len(truths) / _VIEWS)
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
