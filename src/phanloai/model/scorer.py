"""The one scorer: every classifier here is a weight per term and topic, summed over a text's terms."""

from typing import NamedTuple

import numpy as np

from phanloai.features.weighting import weigh_row
from phanloai.text.kernels import Array, step, unsigned

ARTICLE_TERMS = 128
"""A text of so many known terms gets no share of `plain`."""
KNOTS = 6
"""Confidence is calibrated at 1, 4, 16, 64, 256 and 1,024 known terms, and interpolated between."""


class Scorer(NamedTuple):
    """score = sharpness(n) × (bias + Σ value × (weights + share(n) × plain)), for a text of n known terms."""

    weighting: int
    idf: Array
    weights: Array
    """[term, topic]"""
    bias: Array
    plain: Array
    """[term, topic]: plain naive Bayes, which judges short texts better. No rows where the classifier is plain."""
    log_sharpness: Array
    """At each knot."""


@step
def plain_share(terms: int) -> float:
    """How much of `plain` a text of so many known terms gets: about 3 for a headline, and 0.6 for a lead."""
    return min(4.0, max(0.0, 24 * (1 / terms - 1 / ARTICLE_TERMS)))


@step
def sharpness(log_sharpness: Array, terms: int) -> float:
    """What a text's scores are multiplied by, so that their softmax is calibrated."""
    place = min(np.log2(terms) / 2, KNOTS - 1.0)
    knot = min(int(place), KNOTS - 2)
    return np.exp(log_sharpness[knot] + (place - knot) * (log_sharpness[knot + 1] - log_sharpness[knot]))


@step
def score_row(scorer: Scorer, columns: Array, values: Array, scores: Array) -> None:
    """Weigh a text's counts in place, and write its score for each topic, before calibration."""
    weigh_row(columns, values, scorer.weighting, scorer.idf)
    for topic in range(len(scores)):
        scores[topic] = scorer.bias[topic]
    _accumulate(scorer.weights, columns, values, 1.0, scores)
    if len(scorer.plain) and 0 < len(columns) < ARTICLE_TERMS:
        _accumulate(scorer.plain, columns, values, plain_share(len(columns)), scores)


@step
def _accumulate(weights: Array, columns: Array, values: Array, share: float, scores: Array) -> None:
    """Five topics at a time, so that the sums stay in registers. Past the last topic, that one is summed again."""
    last = len(scores) - 1
    for topic in range(0, len(scores), 5):
        topics = (topic, min(topic + 1, last), min(topic + 2, last), min(topic + 3, last), min(topic + 4, last))
        first = second = third = fourth = fifth = np.float32(0)
        for place in range(len(columns)):
            row, value = weights[unsigned(columns[place])], values[place]
            first += value * row[unsigned(topics[0])]
            second += value * row[unsigned(topics[1])]
            third += value * row[unsigned(topics[2])]
            fourth += value * row[unsigned(topics[3])]
            fifth += value * row[unsigned(topics[4])]
        for offset, total in enumerate((first, second, third, fourth, fifth)):
            if topic + offset <= last:
                scores[topic + offset] += share * total


@step
def rank(scores: Array, factor: float, topics: Array, probabilities: Array) -> None:
    """Write the likeliest topics and their probabilities, the softmax of factor × scores."""
    total = 0.0
    for place in range(len(topics)):
        best, highest = 0, -np.inf
        for topic in range(len(scores)):
            taken = False
            for earlier in range(place):
                taken |= topics[earlier] == topic
            if scores[topic] > highest and not taken:
                best, highest = topic, scores[topic]
        topics[place] = best
    for score in scores:
        total += np.exp(factor * (score - scores[topics[0]]))
    for place in range(len(topics)):
        probabilities[place] = np.exp(factor * (scores[topics[place]] - scores[topics[0]])) / total
