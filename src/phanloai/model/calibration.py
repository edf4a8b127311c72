"""Temperature scaling: fitting how sure a model may be of texts of each length, on articles that it has not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from phanloai.features.corpus import SegmentedCorpus
from phanloai.model.folds import labels_of_copies, stratified_folds
from phanloai.model.parameters import Constants
from phanloai.model.predictor import interpolate
from phanloai.text.jit import Array
from phanloai.text.tokens import LEXICAL, LINE_BREAK

MOST_HELD_OUT = 3_000
"""This many articles of a held-out part are scored."""
_VIEWS = 4
_SMOOTHNESS = 2.0
_SPREAD_PRIOR = 2.0


def held_out_parts(copies: Array, labels: Array, groups: Array) -> list[Array]:
    """Masks of the articles to hold out in turn: each group, and fifths of each topic until there are enough.

    An article and its reprints, which have one number in `copies`, are held out together.
    """
    folds = stratified_folds(labels, 5, copies=copies)
    fifths = [folds == fold for fold in range(min(5, 1 + MOST_HELD_OUT // len(labels)))]
    outlets = labels_of_copies(groups, copies)[copies]
    return fifths + [outlets % 5 == fold for fold in range(min(groups.max() + 1, 5)) if groups.any()]


def view_lengths(corpus: SegmentedCorpus, headline_tokens: int) -> Array:
    """[view, text]: the tokens of each text that are scored: all, its lead, its headline, and half of that.

    A headline says more than the start of a sentence, so the first 16 tokens are used only if few texts have one.
    """
    places = np.minimum(corpus.starts[:, None] + np.arange(headline_tokens + 1), corpus.stops[:, None] - 1)
    flags = corpus.flags[places]
    headlines = (flags & LINE_BREAK != 0).argmax(axis=1)
    headlines[flags[np.arange(len(flags)), headlines - 1] & LEXICAL == 0] = 0  # a sentence or a caption ends in a mark
    if np.count_nonzero(headlines) < len(corpus) / 10:
        headlines[:] = 16
    return np.stack([corpus.lengths, np.full(len(corpus), 60), headlines, headlines // 2])


def fit_log_inverse_temperatures(scores: Array, known: Array, truths: Array, constants: Constants) -> Array:
    """The log inverse temperature at each of `calibration_terms` that best predicts `truths` from the `scores`.

    `scores` is [text, topic], and `known` counts each text's known terms. As in Platt scaling the labels are smoothed,
    so that a few texts, all predicted correctly, do not give certainty. A prior resists shrinking the scores' spread
    below 1, so that a few wrong ones do not make all topics equally likely.
    """
    scores = scores - scores.max(axis=1, keepdims=True)
    knots = len(constants.calibration_terms)
    blend = np.stack([interpolate(known, constants, one) for one in np.eye(knots)], axis=1)
    label_smoothing = 1 / (2 + len(truths) / _VIEWS)
    targets = np.full(scores.shape, label_smoothing / scores.shape[1])
    targets[np.arange(len(truths)), truths] += 1 - label_smoothing
    differences, unit_spread = np.diff(np.eye(knots), axis=0), -np.log(max(scores.std(), 1e-6))

    def loss(at_knots: Array) -> tuple[float, Array]:
        logits = np.exp(blend @ at_knots)[:, None] * scores
        logs, steps = log_softmax(logits, axis=1), differences @ at_knots
        gradient = ((np.exp(logs) - targets) * logits).sum(axis=1) @ blend + 2 * _SMOOTHNESS * steps @ differences
        shortfall = max(unit_spread - at_knots.mean(), 0)
        gradient -= 2 * _SPREAD_PRIOR * shortfall / knots
        return _SMOOTHNESS * steps @ steps + _SPREAD_PRIOR * shortfall**2 - (targets * logs).sum(), gradient

    start = np.full(knots, unit_spread)
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-15, 15)] * knots).x.round(3)
