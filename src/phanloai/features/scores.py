"""How well each term tells topics apart (Yang and Pedersen, 1997).

`frequency` is the document frequency [term, topic], and `class_counts` the articles of each topic.
"""

import numpy as np
from scipy.special import ndtri, xlogy

from phanloai.text.jit import Array

_SMALLEST_RATE = 0.0005


def chi2(frequency: Array, class_counts: Array) -> Array:
    """Pearson's χ² of the 2×2 table of term against topic, the largest over topics."""
    total, anywhere = class_counts.sum(), frequency.sum(axis=1, keepdims=True)
    spread = anywhere * (total - anywhere) * class_counts * (total - class_counts)
    return (total * (frequency * total - anywhere * class_counts) ** 2 / np.maximum(spread, 1)).max(axis=1)


def information_gain(frequency: Array, class_counts: Array) -> Array:
    """H(topic) − H(topic given the term's presence or absence), in nats."""
    return (_entropy(class_counts) - _entropy(frequency) - _entropy(class_counts - frequency)) / class_counts.sum()


def mutual_information(frequency: Array, class_counts: Array) -> Array:
    """log P(term given topic) / P(term), the largest over topics.

    P(term given topic) is smoothed by one article that holds the term with probability P(term).
    """
    overall = frequency.sum(axis=1, keepdims=True) / class_counts.sum()
    return np.log((frequency + overall) / (class_counts + 1) / overall).max(axis=1)


def odds_ratio(frequency: Array, class_counts: Array) -> Array:
    """The log of the term's odds in a topic over its odds outside it, the largest over topics.

    From Mladenić and Grobelnik (1999). Half an article is added to each cell of the 2×2 table, so that it is finite.
    """
    inside, size, outside, rest = _against_the_rest(frequency, class_counts)
    return np.log((inside + 0.5) / (size - inside + 0.5) * (rest - outside + 0.5) / (outside + 0.5)).max(axis=1)


def bi_normal_separation(frequency: Array, class_counts: Array) -> Array:
    """|Φ⁻¹(P(term given topic)) − Φ⁻¹(P(term given another topic))|, the largest over topics (Forman, 2003).

    Φ is the standard normal distribution function. As in the paper, both rates stay 0.0005 away from 0 and 1.
    """
    inside, size, outside, rest = _against_the_rest(frequency, class_counts)
    rates = np.clip([inside / size, outside / np.maximum(rest, 1)], _SMALLEST_RATE, 1 - _SMALLEST_RATE)
    return np.abs(ndtri(rates[0]) - ndtri(rates[1])).max(axis=1)


def _against_the_rest(frequency: Array, class_counts: Array) -> tuple[Array, Array, Array, Array]:
    """For each topic that has articles: those that hold the term, and all of them; then the same outside the topic."""
    inside, size = frequency[:, class_counts > 0], class_counts[class_counts > 0]
    return inside, size, inside.sum(axis=1, keepdims=True) - inside, size.sum() - size


def _entropy(counts: Array) -> Array:
    """The entropy of the counts along the last axis, times their sum."""
    total = counts.sum(axis=-1)
    return xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)
